import { readdirSync, readFileSync, realpathSync, statSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { gitIgnores } from '../files/gitignore.js';
import { checkSize } from '../files/limits.js';
import { findUpward, holds, relativePath } from '../files/paths.js';
import { isOwnFile } from '../project/layout.js';
import { NEVER_ENTERED } from '../project/pages.js';
import type { SpecFile } from '../project/spec-files.js';

/** Programs, what builds them, and what a run of their tests leaves. */
const PROGRAM_FILE =
  /\.([cm]?[jt]sx?|vue|svelte|astro|s?css|map|snap|py|pyi|rb|php|pl|lua|go|rs|zig|[ch](c|h|pp|xx)?|mm?|swift|java|kts?|scala|groovy|gradle|clj[sc]?|[cf]s|vb|dart|exs?|erl|hs|mli?|jl|r|sql|(ba|z)?sh|ps1|bat|cmake|mk|hbs|feature|toml|lock|log|tap|trx)$|(^|\/)(Makefile|Dockerfile|package(-lock)?\.json|pnpm-lock\.yaml|(junit|TEST-)[^/]*\.xml|\.github\/workflows\/.*)$/i;

/** What a killed run leaves of a file that it was writing. */
const TEMPORARY = /^\.spec-matrix-\d/;

function attempt<Value>(get: () => Value): Value | undefined {
  try {
    return get();
  } catch {
    return undefined;
  }
}

function onDisk(path: string, file: string, stats: Stats | undefined, barrier?: 'link'): SpecFile {
  const load = (): Buffer => {
    checkSize(stats?.size ?? 0, 'file', file);
    return readFileSync(path);
  };
  // A link that leads nowhere has no text, and reading a pipe would hang.
  return { file, barrier, read: () => (stats?.isFile() ? attempt(load) : Buffer.alloc(0)) };
}

/** Git leaves an empty folder for a submodule that is not checked out. */
function isSubmodule(folder: string): boolean {
  const top = findUpward(folder, '.gitmodules');
  if (top === undefined) return false;
  const paths = attempt(() => readFileSync(join(top, '.gitmodules'), 'utf8').match(/(?<=^\s*path\s*=\s*)\S.*/gm));
  return paths?.some((path) => path.trim() === relativePath(top, folder)) ?? false;
}

/** Every file below the folder of a spec. A folder is listed once, so a link within the spec or a loop adds nothing. */
export function localFiles(folder: string): SpecFile[] {
  const top = realpathSync(folder);
  const entered = new Set<string>();
  const below = (path: string, prefix: string, barrier?: 'link'): SpecFile[] => {
    const items = readdirSync(path, { withFileTypes: true });
    if (items.length === 0 && prefix && isSubmodule(path))
      return [{ file: prefix.slice(0, -1), barrier: 'submodule', read: () => undefined }];
    return items.flatMap((item) => {
      const [inner, file] = [join(path, item.name), prefix + item.name];
      if (NEVER_ENTERED.includes(item.name) || TEMPORARY.test(item.name)) return [];
      const stats = attempt(() => statSync(inner));
      if (!stats?.isDirectory()) return onDisk(inner, file, stats, barrier);
      if (!barrier && !item.isSymbolicLink()) return below(inner, `${file}/`);
      const real = realpathSync(inner);
      if (holds(top, real) || holds(real, top) || entered.has(real)) return [];
      entered.add(real);
      return below(inner, `${file}/`, 'link');
    });
  };
  return below(folder, '');
}

/** The path of a file that a page includes, unless it is no file or a link leads out of the spec's folder. */
export function includedPath(folder: string, file: string): string | undefined {
  const real =
    attempt(() => realpathSync(join(folder, file))) ?? attempt(() => realpathSync(join(folder, file.normalize('NFD'))));
  return real && holds(realpathSync(folder), real) && statSync(real).isFile() ? real : undefined;
}

/** Whether the folder of a spec is the whole project, and so holds the implementation too. */
export const holdsProject = (root: string, folder: string): boolean => holds(folder, root);

/** Leaves out the files of spec-matrix and, where the spec's folder is the whole project, its code and what git ignores. */
export function withoutProjectFiles(root: string, folder: string, files: SpecFile[]): SpecFile[] {
  const foreign = files.filter(({ file }) => !isOwnFile(relativePath(root, join(folder, file))));
  if (!holdsProject(root, folder)) return foreign;
  const isIgnored = gitIgnores(root, folder);
  return foreign.filter(({ file }) => !PROGRAM_FILE.test(file) && !isIgnored(file));
}
