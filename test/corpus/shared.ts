import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** A path in the corpus of other people's specifications and reports, which is kept outside this repository. */
export function corpus(path) {
  const found = resolve(process.env.SPEC_MATRIX_CORPUS ?? '../shared', path);
  if (!existsSync(found)) throw new Error(`${found} is missing. Set SPEC_MATRIX_CORPUS to the corpus's folder.`);
  return found;
}
