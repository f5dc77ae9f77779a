import { InputError } from '../model/input-error.js';

/** Levels of lists, quotes, tags or brackets. Code that walks a tree may recurse this deep. */
export const MAX_NESTING = 200;

/** Characters in a test reference or a glob, which are matched in more than linear time. */
export const MAX_PATTERN = 2000;

const SIZES = {
  page: { megabytes: 16, remedy: 'Split it into several pages, or exclude it.' },
  'mapping file': { megabytes: 32, remedy: 'Split it into several files in the mapping folder.' },
  'test file': { megabytes: 8, remedy: 'Move its data to another file, or split it.' },
  'JSON report': { megabytes: 256, remedy: 'Write JUnit XML, which may have any size, or run the tests in shards.' },
  file: { megabytes: 256, remedy: 'Check that it is the right file.' },
};

export type FileKind = keyof typeof SIZES;

export function checkSize(bytes: number, kind: FileKind, file: string): void {
  const { megabytes, remedy } = SIZES[kind];
  if (bytes > megabytes * 2 ** 20)
    throw new InputError(`This ${kind} is larger than ${megabytes} MB.`, { file, remedy });
}

/** Memory goes by the number of a file's parts more than by its size, and these characters start or end one. */
const PARTS = {
  page: { most: 500_000, signs: /[\n.*_`[<|]/g, name: 'line ends, full stops and marks' },
  'mapping file': { most: 1_000_000, signs: /,/g, name: 'commas' },
};

export function checkParts(text: string, kind: keyof typeof PARTS, file: string): void {
  const { most, signs, name } = PARTS[kind];
  if (text.length <= most || text.length - text.replace(signs, '').length <= most) return;
  throw new InputError(`This ${kind} has more than ${most} ${name}.`, { file, remedy: SIZES[kind].remedy });
}

export function tooDeep(place: { file?: string; line?: number }): InputError {
  const remedy = 'Close what was left open, or flatten it.';
  return new InputError(`This is nested more than ${MAX_NESTING} levels deep.`, { ...place, remedy });
}

/** A library that recurses may run out of stack before there is a tree to measure. */
export const isStackOverflow = (error: unknown): boolean =>
  error instanceof RangeError && error.message.includes('call stack');
