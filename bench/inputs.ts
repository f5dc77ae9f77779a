import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { writeAtomically } from '../src/files/write.js';

/** A path in the corpus of real specifications, which is kept outside this repository. */
export function corpus(path: string): string {
  const found = resolve(process.env.SPEC_MATRIX_CORPUS ?? '../shared', 'specs', path);
  if (!existsSync(found)) throw new Error(`${found} is missing. Set SPEC_MATRIX_CORPUS to the corpus's folder.`);
  return found;
}

/** One page with the body of RFC 9000 this many times. */
export function longPage(folder: string, copies: number): string {
  const source = readFileSync(corpus('quic-markdown/rfc9000.md'), 'utf8');
  const start = source.indexOf('--- middle');
  const file = join(folder, `quic-${copies}.md`);
  writeAtomically(file, source.slice(0, start) + source.slice(start).repeat(copies));
  return file;
}
