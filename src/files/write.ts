import { existsSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readBytesIfExists } from './read.js';
import { explainSystemError } from './system-error.js';

/**
 * Replaces a file in one step, so that it is always the old version or the new one. A link is written through, and the
 * mode is kept. Returns false when the file already had this content. `file` is the name that messages use.
 */
export function writeAtomically(path: string, content: string | Buffer, file = path): boolean {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  const old = readBytesIfExists(path, file);
  if (old?.equals(bytes)) return false;
  const target = old ? realpathSync(path) : path;
  const temporary = join(dirname(target), `.${basename(target)}.${process.pid}.tmp`);
  try {
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(temporary, bytes, { mode: old && statSync(target).mode });
    renameSync(temporary, target);
    return true;
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    throw explainSystemError(error, 'write', file);
  }
}

/** The one layout of every generated JSON file. */
export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
