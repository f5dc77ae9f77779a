import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';

/** `to` as seen from the folder `from`, with forward slashes on every system. */
export function relativePath(from: string, to: string): string {
  return relative(from, to).split(sep).join('/');
}

/** The nearest folder, from `start` upward, that holds `name`. */
export function findUpward(start: string, name: string): string | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, name))) return folder;
    if (folder === dirname(folder)) return undefined;
  }
}
