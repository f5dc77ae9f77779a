import { copyFile, mkdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { COPIED_GRAMMARS, installedGrammar } from '../../src/tests/grammar-file.js';

/** Writes `grammars/`: those that no dependency brings along, each with its licence. */
export async function copyGrammars(out: string): Promise<void> {
  const folder = join(out, 'grammars');
  await mkdir(folder);
  for (const file of COPIED_GRAMMARS.map(installedGrammar)) {
    await copyFile(file, join(folder, basename(file)));
    await copyFile(join(dirname(file), 'LICENSE'), join(folder, `${basename(file, '.wasm')}.LICENSE`));
  }
}
