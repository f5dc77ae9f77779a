import type { MemberNode, ValueNode } from '@humanwhocodes/momoa';
import { keyOf } from '../files/json5-tree.js';
import type { Exception } from '../model/cell.js';
import { ENTRY_STATUSES, SELECTORS, type Entry, type EntryStatus, type Rule } from '../model/entry.js';
import { didYouMean } from '../model/phrases.js';
import { LEVELS, type Level } from '../model/requirement.js';
import { levelNamed } from '../project/level-names.js';
import { fieldReader, placeOf, type Fault, type FieldReader } from './field-reader.js';
import { ENTRY_FIELDS, RULE_FIELDS, statusNamed } from './schema.js';

function parseLevels(reader: FieldReader): Level[] | undefined {
  return reader.list('level', { single: true })?.flatMap(({ text, place }) => {
    const level = levelNamed(text);
    if (level) return level;
    const remedy = `${didYouMean(text, LEVELS)}The levels are ${LEVELS.join(', ')}.`;
    reader.faults.push({ place, problem: `has the unknown level "${text}"`, remedy });
    return [];
  });
}

/** A rule with a fault is left out: with a misspelt selector it would take far more than was meant. */
export function parseRule(node: ValueNode, file: string): { rule?: Rule; faults: Fault[] } {
  const place = placeOf(file, node);
  if (node.type !== 'Object') {
    const remedy = `Write it like { party: 'client', status: 'n/a', reason: '…' }.`;
    return { faults: [{ place, problem: 'is not an object', remedy }] };
  }

  const reader = fieldReader(node, place, RULE_FIELDS);
  const misspelt = reader.faults.length > 0;
  const texts = (name: string): string[] | undefined => reader.list(name, { single: true })?.map(({ text }) => text);
  const selectors = {
    page: texts('page'),
    section: texts('section'),
    party: texts('party'),
    level: parseLevels(reader),
    role: texts('role'),
    transport: texts('transport'),
    feature: texts('feature'),
    application: reader.flag('application'),
  };
  const { status, reason, ...rest } = parseClaim(reader);

  const onlyExcepts = reader.has('except') && !reader.has('reason') && !reader.has('tests');

  if (status === 'tested') {
    reader.fault('status', 'gives the status tested, which no rule can', 'Give each tested requirement its own entry.');
  }
  if (!misspelt) {
    if (!SELECTORS.some((name) => reader.has(name))) {
      reader.fault(
        'page',
        'has no selector',
        `Add page, section, party or level, or a fact of the guide such as feature. To select all, write page: '**'.`,
      );
    }
    if (!reader.has('status') && !onlyExcepts)
      reader.fault('status', 'has no status', 'Add one of inspected, n/a, app, deviation, gap, partial.');
    else if (status && status !== 'tested') requireFieldsOf(status, reader);
  }

  const { faults } = reader;
  if (faults.length > 0 || status === 'tested') return { faults };
  return { rule: { place, ...selectors, status, reason, ...rest }, faults };
}

/** The fields that entries and rules share. */
type Claim = Pick<Entry, 'status' | 'tests' | 'reason' | 'note' | 'issue' | 'except'>;

const REASON_SAYS: Record<Exclude<EntryStatus, 'tested'>, string> = {
  partial: 'names the part that no test checks',
  inspected: 'says why it holds without a test',
  'n/a': 'says why it does not apply',
  app: 'says what the application has to do',
  deviation: 'says why it is not followed',
  gap: 'says what is missing',
};

function parseStatus(reader: FieldReader): EntryStatus | undefined {
  const word = reader.text('status');
  if (word === undefined) return undefined;
  const status = statusNamed(word);
  if (!status) {
    // The names are so short that "gpa" is as near to n/a as to gap.
    const alike = ENTRY_STATUSES.filter((name) => name[0] === word[0]?.toLowerCase());
    const remedy = `${didYouMean(word, alike)}The statuses are ${ENTRY_STATUSES.join(', ')}.`;
    reader.fault('status', `has the unknown status "${word}"`, remedy);
  }
  return status;
}

function parseExceptions(reader: FieldReader): Exception[] | undefined {
  return reader.objects('except')?.flatMap((one) => {
    const axes = one.names.filter((name) => name !== 'reason');
    const cell = Object.fromEntries(
      axes.map((axis) => [axis, one.list(axis, { single: true })?.map(({ text }) => text) ?? []]),
    );
    const reason = one.text('reason');
    const remedy = `Write it like { transport: 'sse', reason: '…' }.`;
    if (axes.length === 0) one.fault('', 'has an exception that names no cell', remedy);
    else if (!one.has('reason')) one.fault('', 'has an exception with no reason', remedy);
    return reason === undefined ? [] : { cell, reason, place: one.place };
  });
}

function parseClaim(reader: FieldReader): Claim {
  return {
    status: parseStatus(reader),
    tests: reader.list('tests')?.map(({ text, place }) => ({ ref: text, place })),
    reason: reader.text('reason'),
    note: reader.text('note', { blank: true }),
    issue: reader.text('issue', { blank: true, number: true }),
    except: parseExceptions(reader),
  };
}

/** Adds a fault for each field that `status` needs and that is not there. */
function requireFieldsOf(status: EntryStatus, reader: FieldReader): void {
  if ((status === 'tested' || status === 'partial') && !reader.has('tests')) {
    const remedy = `Add tests: ['file > group > name'], or choose another status, such as gap.`;
    reader.fault('status', `is ${status}, but names no tests`, remedy);
  }
  if (status !== 'tested' && !reader.has('reason')) {
    reader.fault('status', `is ${status}, but gives no reason`, `Add a reason that ${REASON_SAYS[status]}.`);
  }
}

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
  const { status, tests, reason, note, issue, except } = parseClaim(reader);
  const entry: Entry = { id, place, status, tests, reason, note, issue, except, sameAs: reader.text('sameAs') };

  if (reader.has('reviewedFor'))
    entry.reviewedFor = reader.list('reviewedFor', { single: true })?.map(({ text }) => text);
  if (reader.has('reviewedAs')) entry.reviewedAs = reader.list('reviewedAs', { single: true })?.map(({ text }) => text);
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
