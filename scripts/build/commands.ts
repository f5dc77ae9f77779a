import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'rolldown';
import { packageFile } from '../../src/files/package.js';
import { bundle } from './bundle.js';

const COMMANDS = ['spec-matrix', 'extract-requirements'];

/** One finds its `.wasm` files beside itself; the other is large, and needed only for a user's own template. */
const EXTERNAL = [/^@vscode\/tree-sitter-wasm/, /^handlebars$/];

/** Commander loads `child_process`, and all of Node's networking with it, for a feature that is not used here. */
const lazyChildProcess: Plugin = {
  name: 'lazy-child-process',
  transform: {
    filter: { id: /commander[\\/]lib[\\/]command\.js$/ },
    handler: (code) =>
      code
        .replace("const childProcess = require('node:child_process');", '')
        .replaceAll('childProcess.spawn(', "require('node:child_process').spawn(")
        .replace("const process = require('node:process');", ''),
  },
};

/** Writes `bin/`, where each `import()` becomes a file that is required on demand. Returns the inlined files. */
export async function bundleCommands(out: string): Promise<string[]> {
  const dir = join(out, 'bin');
  const modules = await bundle({
    cwd: packageFile(),
    input: {
      ...Object.fromEntries(COMMANDS.map((name) => [name, `scripts/${name}.ts`])),
      'prose-thread': 'src/report/site/prose/thread.ts',
    },
    external: EXTERNAL,
    plugins: [lazyChildProcess],
    output: {
      dir,
      entryFileNames: '[name].cjs',
      chunkFileNames: 'chunks/[name].cjs',
      comments: false,
      minify: !process.env.SPEC_MATRIX_DEBUG,
    },
  });
  for (const name of COMMANDS) chmodSync(join(dir, `${name}.cjs`), 0o755);
  return modules;
}
