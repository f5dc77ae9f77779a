import { lstatSync, readlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gitBytes, gitText } from '../files/git.js';
import { digestOfSet } from './digest.js';

/** A file that differs from the commit. `path` is absolute, and `file` starts at the top of the repository. */
export interface Difference {
  path: string;
  file: string;
  untracked: boolean;
}

const STATUS = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=none'];

/** For a file that may be gone or unreadable. The caller takes the doubt for a change. */
export function orNothing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** What git shows as changed or untracked in the repository at `top`. There is no list when git fails. */
export function differencesIn(top: string): Difference[] | undefined {
  const lines = gitBytes(top, ['--no-optional-locks', ...STATUS])
    ?.toString()
    .split('\0')
    .filter(Boolean);
  return lines?.map((line) => ({
    path: resolve(top, line.slice(3)),
    file: line.slice(3),
    untracked: line.startsWith('??'),
  }));
}

/** As git would store them, so that the line ends of a checkout do not count. */
function blobIds(top: string, files: string[]): string[] | undefined {
  if (files.length === 0) return [];
  const quote = (file: string): string => `"${file.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`;
  return gitText(top, ['hash-object', '--stdin-paths'], { input: files.map(quote).join('') })?.split('\n');
}

/** A folder in the list is a repository of its own, or has taken the place of a file, and then its files are listed. */
function stateOfFolder(path: string): unknown {
  if (!lstatSync(join(path, '.git'), { throwIfNoEntry: false })) return 'folder';
  const differences = differencesIn(path);
  const changes = differences && digestOfChanges(path, differences);
  return changes && { commit: gitText(path, ['rev-parse', 'HEAD']) ?? null, changes };
}

/** The digest of the names and contents of these files. There is none when one of them cannot be read. */
export function digestOfChanges(top: string, differences: Difference[]): string | undefined {
  const states = new Map<string, unknown>();
  const plain: string[] = [];
  for (const { path, file } of differences) {
    const stats = orNothing(() => lstatSync(path));
    if (stats?.isFile()) plain.push(file);
    else if (stats?.isSymbolicLink()) states.set(file, { link: readlinkSync(path) });
    else states.set(file, stats?.isDirectory() ? stateOfFolder(path) : 'absent');
  }
  const ids = blobIds(top, plain);
  for (const [at, file] of plain.entries()) states.set(file, ids && { blob: ids[at] });
  return [...states.values()].includes(undefined) ? undefined : digestOfSet([...states]);
}
