import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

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

/** Whether an absolute path is the folder, or lies in it. */
export function holds(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The same for all names that macOS or Windows takes for one file. */
export const foldName = (name: string): string => name.normalize().toLowerCase();

/** The names in a folder, in a fixed order. There are none if it cannot be listed. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}

/** A path with forward slashes as the disk spells it, where an accent may be one character or two. */
export function asOnDisk(root: string, path: string): string {
  if (existsSync(resolve(root, path))) return path;
  const parts: string[] = [];
  for (const part of path.split('/')) {
    const names = namesIn(resolve(root, [...parts, '.'].join('/')));
    parts.push(names.includes(part) ? part : (names.find((name) => name.normalize() === part.normalize()) ?? part));
  }
  return parts.join('/');
}
