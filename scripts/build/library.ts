import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { packageFile } from '../../src/files/package.js';

/** Writes `lib/`: the library as ES modules, with declarations. Checking the types is left to `npm run types`. */
export async function emitLibrary(out: string): Promise<void> {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  const args = [tsc, '--project', packageFile('tsconfig.lib.json'), '--outDir', join(out, 'lib')];
  const [status] = (await once(spawn(process.execPath, args, { stdio: 'inherit' }), 'close')) as [number | null];
  if (status !== 0) throw new Error('tsc could not emit the library.');
}
