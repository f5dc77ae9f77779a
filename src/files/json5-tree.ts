import { parse, type MemberNode, type Node, type ValueNode } from '@humanwhocodes/momoa';
import { InputError } from '../model/input-error.js';
import { isStackOverflow, MAX_NESTING, tooDeep } from './limits.js';
import { parsePlainJson5 } from './plain-json5.js';
import { LINE_END } from './read.js';

/** The baseline, the requirements files and the locks of a project. */
const GENERATED = /^(?:requirements\/[^/]+|spec-sources\/[^/]+\.lock)\.json$/;

/** The error for a JSON or JSON5 file that does not parse. A merge conflict is named as the cause that it is. */
export function syntaxError(text: string, file: string, problem: string, line?: number, column?: number): InputError {
  const conflict = text.split(LINE_END).findIndex((row) => /^(<{7}|={7}|>{7})(\s|$)/.test(row));
  if (conflict !== -1) {
    const remedy = GENERATED.test(file)
      ? 'Run `spec-matrix sync`, which resolves it.'
      : 'Resolve the conflict, and remove the lines with <<<<<<<, ======= and >>>>>>>.';
    return new InputError('This file holds the marks of a merge conflict.', { file, line: conflict + 1, remedy });
  }
  if (text.trim() === '') {
    return new InputError('This file is empty.', { file, line: 1, remedy: 'Restore it from version control.' });
  }
  if (text.trimStart().startsWith('```')) {
    const remedy = 'Remove the lines with ``` at its start and its end.';
    return new InputError('This file is wrapped in a Markdown code fence.', { file, line, remedy });
  }
  const curly = /[‘’“”]/.test(text.split(LINE_END)[(line ?? 0) - 1]?.charAt((column ?? 0) - 1) ?? '');
  const remedy = curly
    ? `Replace the curly quotation mark with ' or ".`
    : 'Look for a missing comma, quotation mark or bracket here or just before.';
  return new InputError(`This file does not parse: ${problem}.`, { file, line, column, remedy });
}

/** The parsers count lines by LF. Offsets stay as they are. */
export const withoutLoneCr = (text: string): string => text.replace(/\r(?!\n)/g, '\n');

/** A string, or a comment. Each turn of a loop takes a run of characters, so that a long one needs no stack. */
const STRING_OR_COMMENT = /("[^"\\]*(?:\\[^][^"\\]*)*"|'[^'\\]*(?:\\[^][^'\\]*)*')|\/\/.*|\/\*[^]*?\*\//g;

function parseJson5(text: string): ValueNode {
  try {
    return parse(text, { mode: 'json5' }).body;
  } catch (error) {
    if (!isStackOverflow(error)) throw error;
    // The parser also recurses for each comment in a row, as where thousands of entries are commented out.
    const blanked = text.replace(STRING_OR_COMMENT, (all, string?: string) => string ?? all.replace(/./g, ' '));
    return parse(blanked, { mode: 'json5' }).body;
  }
}

function parseBody(text: string, file: string): ValueNode {
  try {
    return parseJson5(withoutLoneCr(text));
  } catch (error) {
    if (isStackOverflow(error)) throw tooDeep({ file });
    const { message, line, column } = error as Error & { line?: number; column?: number };
    const problem = message.replace(/\.? \(\d+:\d+\)$/, '').replace(/^./, (first) => first.toLowerCase());
    throw syntaxError(text, file, problem, line, column);
  }
}

function checkDepth(value: ValueNode, depth: number, file: string): void {
  if (value.type !== 'Object' && value.type !== 'Array') return;
  if (depth > MAX_NESTING) throw tooDeep({ file, line: value.loc.start.line });
  (value.type === 'Object' ? value.members : value.elements).forEach((child) =>
    checkDepth(child.value, depth + 1, file),
  );
}

/** The syntax tree of a JSON5 file: it has positions, and keeps duplicate keys. */
export function parseTree(text: string, file: string): ValueNode {
  const plain = parsePlainJson5(withoutLoneCr(text));
  if (plain) return plain;
  const body = parseBody(text, file);
  checkDepth(body, 1, file);
  return body;
}

export function keyOf(member: MemberNode): string {
  return member.name.type === 'Identifier' ? member.name.name : member.name.value;
}

/** The first key that an object has twice, where a plain parser would keep only the last value. */
export function repeatedKey(value: ValueNode): MemberNode | undefined {
  const members = value.type === 'Object' ? value.members : [];
  const keys = new Set<string>();
  const repeated = members.find((member) => keys.size === keys.add(keyOf(member)).size);
  const children = value.type === 'Array' ? value.elements : members;
  return repeated ?? children.map((child) => repeatedKey(child.value)).find(Boolean);
}

/** Where the value at `path` is written, or else the nearest value that encloses it. */
export function locate(text: string, path: (string | number)[], file = ''): { line: number; column: number } {
  let value = parseTree(text, file);
  let found: Node = value;
  for (const key of path) {
    const child =
      value.type === 'Object'
        ? value.members.findLast((member) => keyOf(member) === key)
        : value.type === 'Array'
          ? value.elements[Number(key)]
          : undefined;
    if (!child) break;
    [found, value] = [child, child.value];
  }
  return { line: found.loc.start.line, column: found.loc.start.column };
}
