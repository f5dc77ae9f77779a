// Compiling is a fifth of a short run, and Node 20 has no compile cache of its own. So the build stores what V8 compiled.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, posix } from 'node:path';
import { Script } from 'node:vm';

/** Compiled code fits only the Node that made it. Any other finds none, and compiles the source. */
export const COMPILED_SUFFIX = `.${process.version}-${process.platform}-${process.arch}.bin`;

const modules = new Map<string, { exports: unknown }>();
const requireBuiltIn = createRequire(import.meta.url);

/** As `require`, for a CommonJS file of the build. `file` starts at `dist`, and is all that the compiled code is named. */
export function requireBuilt(dist: string, file: string): unknown {
  let module = modules.get(file);
  if (module) return module.exports;
  const path = join(dist, file);
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(path, 'utf8')}\n})`;
  const cachedData = existsSync(path + COMPILED_SUFFIX) ? readFileSync(path + COMPILED_SUFFIX) : undefined;
  const run = new Script(source, { filename: file, cachedData }).runInThisContext() as (...given: unknown[]) => void;
  const require = (id: string): unknown =>
    id.startsWith('.') ? requireBuilt(dist, posix.join(posix.dirname(file), id)) : requireBuiltIn(id);
  modules.set(file, (module = { exports: {} }));
  try {
    run(module.exports, require, module, path, dirname(path));
  } catch (error) {
    modules.delete(file);
    throw error;
  }
  return module.exports;
}
