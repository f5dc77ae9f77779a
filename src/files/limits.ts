import { InputError } from '../model/input-error.js';

/** Levels of lists, quotes, tags or brackets. Code that walks a tree may recurse this deep. */
export const MAX_NESTING = 200;

const SIZES = {
  page: { megabytes: 16, remedy: 'Split it into several pages, or exclude it.' },
  'mapping file': { megabytes: 64, remedy: 'Split it into several files in the mapping folder.' },
  'JSON report': { megabytes: 256, remedy: 'Write JUnit XML, which may have any size, or run the tests in shards.' },
  file: { megabytes: 256, remedy: 'Check that it is the right file.' },
};

export type FileKind = keyof typeof SIZES;

export function checkSize(bytes: number, kind: FileKind, file: string): void {
  const { megabytes, remedy } = SIZES[kind];
  if (bytes > megabytes * 2 ** 20)
    throw new InputError(`This ${kind} is larger than ${megabytes} MB.`, { file, remedy });
}

export function tooDeep(place: { file?: string; line?: number }): InputError {
  const remedy = 'Close what was left open, or flatten it.';
  return new InputError(`This is nested more than ${MAX_NESTING} levels deep.`, { ...place, remedy });
}

/** A library that recurses may run out of stack before there is a tree to measure. */
export const isStackOverflow = (error: unknown): boolean =>
  error instanceof RangeError && error.message.includes('call stack');
