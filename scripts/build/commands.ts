import { chmodSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join, sep } from 'node:path';
import { packageFile } from '../../src/files/package.js';
import { writeAtomically } from '../../src/files/write.js';
import { bundle, rstParserAlone } from './bundle.js';

const COMMANDS = ['spec-matrix', 'extract-requirements'];

async function writeCommands(dir: string): Promise<void> {
  for (const name of COMMANDS) {
    const file = join(dir, `${name}.cjs`);
    const footer = `launch(require('node:path').dirname(__dirname), '${name}');`;
    const output = { file, banner: '#!/usr/bin/env node', footer };
    await bundle({ input: packageFile('src/cli/launch.ts'), output });
    chmodSync(file, 0o755);
  }
}

/** The library is an ES module, which passes on what its bundle exports. */
function writeLibraryEntry(out: string): void {
  const names = Object.keys(createRequire(import.meta.url)(join(out, 'bin', 'library.cjs')) as object);
  const code = `import library from '../bin/library.cjs';\n\nexport const { ${names.join(', ')} } = library;\n`;
  writeAtomically(join(out, 'lib', 'index.js'), code);
}

/** Libraries that most runs never call. Each gets a chunk of its own. */
const SELDOM_USED = ['json5', '@humanwhocodes/momoa', 'diff'];

/** A chunk requires another when it first uses it, since loading code is a third of a short run. */
function requireOnFirstUse(code: string): string {
  let result = code;
  for (const [line, name, call] of code.matchAll(/^const (require_[\w$]+) = (require\("\.[^"]+"\));$/gm))
    result = result.replace(line, () => `let ${name};`).replaceAll(`${name}.`, () => `(${name} ??= ${call}).`);
  return result;
}

/**
 * Writes `bin/`: the commands and the library, with every dependency. They share their chunks, and each `import()`
 * becomes one that is required on demand. Returns the inlined files.
 */
export async function bundleCommands(out: string): Promise<string[]> {
  const dir = join(out, 'bin');
  const modules = await bundle({
    cwd: packageFile(),
    input: { main: 'src/cli/main.ts', library: 'src/index.ts' },
    // A CommonJS module would run as soon as the chunk that imports it loads.
    resolve: { alias: { json5: 'json5/dist/index.mjs' } },
    plugins: [rstParserAlone, { name: 'require-on-first-use', renderChunk: requireOnFirstUse }],
    output: {
      codeSplitting: {
        groups: SELDOM_USED.map((name) => ({
          name: basename(name),
          test: (id) => id.includes(join('node_modules', name, sep)),
        })),
      },
      dir,
      entryFileNames: '[name].cjs',
      chunkFileNames: 'chunks/[name].cjs',
      comments: false,
      // A program that uses the library sees the names of its classes.
      minify: !process.env.SPEC_MATRIX_DEBUG && { mangle: { keepNames: { class: true, function: false } } },
    },
  });
  await writeCommands(dir);
  writeLibraryEntry(out);
  return modules;
}
