// Compiling is a fifth of a short run, and Node 20 has no compile cache of its own. So the build stores what V8 compiled.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, posix } from 'node:path';
import { Script } from 'node:vm';

/** Compiled code fits only the Node that made it. Any other finds none, and compiles the source. */
export const COMPILED_SUFFIX = `.${process.version}-${process.platform}-${process.arch}.bin`;

/**
 * The stored code follows a SHA-256 of the source and of itself. V8 compares only their lengths: it would run the old
 * code of a patched file, and crash on damaged code.
 */
function compiledCode(path: string, source: Buffer): Buffer | undefined {
  if (!existsSync(path)) return undefined;
  const stored = readFileSync(path);
  const code = stored.subarray(32);
  return createHash('sha256').update(source).update(code).digest().equals(stored.subarray(0, 32)) ? code : undefined;
}

const modules = new Map<string, { exports: unknown }>();
const requireBuiltIn = createRequire(import.meta.url);

/** As `require`, for a CommonJS file of the build. `file` starts at `dist`, and is all that the compiled code is named. */
export function requireBuilt(dist: string, file: string): unknown {
  let module = modules.get(file);
  if (module) return module.exports;
  const path = join(dist, file);
  const bytes = readFileSync(path);
  const source = `(function (exports, require, module, __filename, __dirname) {${bytes.toString()}\n})`;
  const cachedData = compiledCode(path + COMPILED_SUFFIX, bytes);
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
