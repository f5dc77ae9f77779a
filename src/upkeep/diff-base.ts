import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { decodeText, readText } from '../files/read.js';
import { InputError } from '../model/input-error.js';
import type { RequirementsFile } from '../model/requirement.js';
import { requirementsFile } from '../project/layout.js';
import { parseRequirements } from '../project/requirements-file.js';

/** What `--base` names: a requirements file, or a commit of the project's own repository. */
export type Base = { label: string } & ({ file: RequirementsFile } | { commit: string });

function git(root: string, args: string[]): Buffer | undefined {
  const { status, stdout } = spawnSync('git', args, { cwd: root, maxBuffer: Infinity, windowsHide: true });
  return status === 0 ? stdout : undefined;
}

/** Nothing, when git is missing, the project is in no repository, or the ref names no commit. */
export function commitOf(root: string, ref: string): string | undefined {
  if (/^-|\0/.test(ref)) return undefined;
  return git(root, ['rev-parse', '--verify', '--quiet', `${ref}^{commit}`])
    ?.toString()
    .trim();
}

/** The requirements of a spec at a commit, if it has them. */
export function requirementsAt(
  root: string,
  commit: string,
  label: string,
  spec: string,
): RequirementsFile | undefined {
  const file = requirementsFile(spec);
  const shown = `${label}:${file}`;
  const bytes = git(root, ['cat-file', 'blob', `${commit}:./${file}`]);
  if (bytes) return parseRequirements(decodeText(bytes, shown), shown);
  if (!git(root, ['ls-tree', commit, '--', file])?.length) return undefined;
  throw new InputError(`Git lists ${shown}, but cannot read it.`, { remedy: 'Fetch that commit in full.' });
}

/** A file wins over a ref of the same name. */
export function findBase(root: string, cwd: string, name: string): Base {
  const path = resolve(cwd, name);
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) {
    return { label: name, file: parseRequirements(readText(path, name), name) };
  }
  const commit = commitOf(root, name);
  if (commit) return { label: name, commit };
  throw new InputError(`The base "${name}" is neither a file nor a commit of this repository.`, {
    remedy: git(root, ['rev-parse', '--git-dir'])
      ? 'Give a requirements file, or a ref that git knows. A shallow clone has to fetch it first.'
      : 'Give a requirements file: git is not installed, or the project is not in a repository.',
  });
}
