import type { MemberNode, Node, ValueNode } from '@humanwhocodes/momoa';
import { laterVersion } from '../files/data-file.js';
import { keyOf, parseTree, withoutLoneCr } from '../files/json5-tree.js';
import { checkParts } from '../files/limits.js';
import { parsePlainJson5 } from '../files/plain-json5.js';
import type { Candidate, Mapping } from '../model/entry.js';
import type { Finding } from '../model/finding.js';
import { InputError } from '../model/input-error.js';
import { didYouMean } from '../model/phrases.js';
import { fieldReader, placeOf, type Fault } from './field-reader.js';
import { parseEntry, parseRule } from './parse-entry.js';
import { CANDIDATE_FIELDS, FILE_FIELDS } from './schema.js';

/** A mapping, and an `invalid-entry` finding for each fault inside its entries and rules. */
export interface ParsedMapping extends Mapping {
  findings: Finding[];
}

function refusal(file: string, node: Node, message: string, remedy: string): InputError {
  return new InputError(message, { ...placeOf(file, node), remedy });
}

/** The file's own fields. A fault here could hide every entry, so it stops the run. */
function membersOf(tree: ValueNode, file: string): MemberNode[] {
  if (tree.type !== 'Object') {
    throw refusal(file, tree, 'A mapping is an object.', 'Write it as { version: 1, requirements: { … } }.');
  }
  const version = tree.members.findLast((member) => keyOf(member) === 'version')?.value;
  const number = version?.type === 'Number' ? version.value : 0;
  if (version && number > 1) throw laterVersion(number, placeOf(file, version));
  const unknown = tree.members.find((member) => !FILE_FIELDS.includes(keyOf(member)));
  if (unknown) {
    const name = keyOf(unknown);
    const remedy = `${didYouMean(name, FILE_FIELDS)}A mapping has version, rules and requirements; entries go inside requirements.`;
    throw refusal(file, unknown, `Unknown field "${name}".`, remedy);
  }
  if (number !== 1) throw refusal(file, version ?? tree, 'This mapping does not have version 1.', 'Write version: 1.');
  return tree.members;
}

function invalidEntry({ place, problem, remedy }: Fault, id?: string, kind = 'rule'): Finding {
  const subject = id === undefined ? `This ${kind}` : `The entry for ${id}`;
  return { code: 'invalid-entry', severity: 'error', message: `${subject} ${problem}.`, remedy, id, ...place };
}

function parseCandidate(node: ValueNode, file: string): { candidate?: Candidate; faults: Fault[] } {
  const place = placeOf(file, node);
  const remedy = `Write it like { page: 'server/tools', section: 'Errors', tests: ['…'] }.`;
  if (node.type !== 'Object') return { faults: [{ place, problem: 'is not an object', remedy }] };
  const reader = fieldReader(node, place, CANDIDATE_FIELDS);
  const [page, section, note] = [reader.text('page'), reader.text('section'), reader.text('note', { blank: true })];
  const tests = reader.list('tests')?.map(({ text }) => text);
  const { faults } = reader;
  if (faults.length === 0 && !(page && tests)) reader.fault('', `has no ${page ? 'tests' : 'page'}`, remedy);
  return page && tests && faults.length === 0
    ? { candidate: { place, page, section, tests, note }, faults }
    : { faults };
}

/** Reads the files of one spec as one mapping. Where a file repeats `requirements` or `rules`, each is read. */
export function parseMapping(sources: { file: string; text: string }[]): ParsedMapping {
  const mapping: ParsedMapping = { files: sources.map(({ file }) => file), rules: [], entries: [], findings: [] };
  for (const { file, text } of sources) {
    checkParts(text, 'mapping file', file);
    const streamed: ReturnType<typeof parseEntry>[] = [];
    const take = (member: MemberNode): void => void streamed.push(parseEntry(member, file));
    const plain = parsePlainJson5(withoutLoneCr(text), { field: 'requirements', take });
    for (const field of membersOf(plain ?? parseTree(text, file), file)) {
      const { value } = field;
      if (keyOf(field) === 'requirements') {
        if (value.type !== 'Object') {
          throw refusal(file, value, '"requirements" is not an object.', `Write it as { 'id': { … } }.`);
        }
        const entries = plain ? streamed.splice(0) : value.members.map((member) => parseEntry(member, file));
        entries.forEach(({ entry, faults }) => {
          mapping.entries.push(entry);
          faults.forEach((fault) => mapping.findings.push(invalidEntry(fault, entry.id)));
        });
      } else if (keyOf(field) === 'rules') {
        if (value.type !== 'Array') throw refusal(file, value, '"rules" is not a list.', 'Write it as [{ … }].');
        for (const element of value.elements) {
          const { rule, faults } = parseRule(element.value, file);
          if (rule) mapping.rules.push(rule);
          else mapping.rulesIncomplete = true;
          for (const fault of faults) mapping.findings.push(invalidEntry(fault));
        }
      } else if (keyOf(field) === 'candidates') {
        if (value.type !== 'Array') throw refusal(file, value, '"candidates" is not a list.', 'Write it as [{ … }].');
        for (const element of value.elements) {
          const { candidate, faults } = parseCandidate(element.value, file);
          if (candidate) (mapping.candidates ??= []).push(candidate);
          for (const fault of faults) mapping.findings.push(invalidEntry(fault, undefined, 'candidate'));
        }
      }
    }
  }
  return mapping;
}
