import type { MemberNode } from '@humanwhocodes/momoa';
import { keyOf } from '../files/json5-tree.js';
import type { Entry } from '../model/entry.js';
import { fieldReader, placeOf, type Fault } from './field-reader.js';
import { parseClaim, requireFieldsOf } from './parse-claim.js';
import { ENTRY_FIELDS } from './schema.js';

export function parseEntry(member: MemberNode, file: string): { entry: Entry; faults: Fault[] } {
  const id = keyOf(member).trim();
  const place = placeOf(file, member);
  if (member.value.type !== 'Object') {
    const remedy = `Write { tests: ['file > group > name'] }, { status: '…', reason: '…' }, or {} for a stub.`;
    return { entry: { id, place, invalid: true }, faults: [{ place, problem: 'is not an object', remedy }] };
  }

  const reader = fieldReader(member.value, place, ENTRY_FIELDS);
  // A misspelt field is also a missing one, and the misspelling is the better hint.
  const misspelt = reader.faults.length > 0;
  const entry: Entry = { id, place, ...parseClaim(reader), sameAs: reader.text('sameAs') };

  const generation = reader.text('generation', { number: true });
  if (generation !== undefined) {
    if (/^[1-9]\d*$/.test(generation)) entry.generation = Number(generation);
    else reader.fault('generation', 'has a generation that is no count', 'Remove it, and run `spec-matrix accept`.');
  }

  if (reader.has('sameAs')) {
    if (reader.has('status')) {
      reader.fault('status', 'has both a status and sameAs', 'Remove one: sameAs takes on the status of its target.');
    }
  } else if (entry.status) {
    if (!misspelt) requireFieldsOf(entry.status, reader);
  } else if (!reader.has('status')) {
    if (reader.has('tests')) entry.status = 'tested';
    else if (reader.has('reason') && !misspelt) {
      const remedy = 'Add a status such as n/a, app or gap, or add tests. For a remark on a stub, use note.';
      reader.fault('reason', 'has a reason, but no status and no tests', remedy);
    }
  }

  if (reader.faults.length > 0) entry.invalid = true;
  return { entry, faults: reader.faults };
}
