// The start of each built command. It is the one file that is compiled on every run, so it stays small.
import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { requireBuilt } from '../files/built-code.js';
import type * as Main from './main.js';
import type { Executable } from './program.js';

/** V8 complains of a flag that it does not know, so each is set only on versions that were tried. */
function tuneEngine(): void {
  const version = parseInt(process.versions.v8);
  if (version > 13) return;
  // Once a flag is set, V8 refuses the compiled code that Node ships of its own modules. So the large ones come first.
  createRequire(import.meta.url)('node:child_process');
  // Astro needs Node's HTTP client and Web Crypto, which NODE_OPTIONS may have turned off.
  if (process.argv[2] === 'site' && 'Response' in globalThis) new Response(globalThis.crypto?.randomUUID());
  // Otherwise the heap may grow to four times what is in use before it is collected.
  setFlagsFromString('--heap-growing-percent=50');
  // A run calls few of a grammar's functions.
  setFlagsFromString('--wasm-lazy-validation');
  // Reading tests sets this too, which would make V8 refuse the compiled code of all that loads afterwards.
  setFlagsFromString('--no-wasm-tier-up');
  if (version !== 11) return;
  // Node 20 optimises so early and so thoroughly that a run of a second or two loses more by it than it gains.
  setFlagsFromString('--no-turbo-inlining');
  setFlagsFromString('--interrupt-budget=200000');
}

export function launch(dist: string, executable: Executable): void {
  tuneEngine();
  (requireBuilt(dist, 'bin/main.cjs') as typeof Main).main(executable);
}
