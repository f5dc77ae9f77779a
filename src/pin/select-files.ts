import { posix } from 'node:path';
import { foldName } from '../files/paths.js';
import { InputError } from '../model/input-error.js';
import { didYouMean } from '../model/phrases.js';
import { staysInside } from '../project/lock.js';
import { isLicence, selectPages } from '../project/pages.js';
import type { FollowLinks } from './links.js';
import type { TreeEntry } from './snapshot.js';
import type { Source } from './source.js';

type Entries = Map<string, TreeEntry>;

/** The commit has nothing at the `path` of the spec. */
export class MissingPath extends InputError {}

const prefixOf = (folder: string): string => (folder === '.' ? '' : `${folder}/`);

function filesBelow(entries: Entries, folder: string): string[] {
  const prefix = prefixOf(folder);
  return [...entries.keys()].filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
}

function noPages({ path, ref, include, exclude }: Source, entries: Entries, exists: boolean): InputError {
  const pages = selectPages([...entries.keys()], {});
  const folders = [...new Set(pages.map((page) => posix.dirname(page)))];
  const hint = folders.length > 0 ? `Pages are in: ${folders.slice(0, 8).join(', ')}.` : 'The repository has no pages.';
  if (!exists) {
    return new MissingPath(`There is no "${path}" at ${ref}.`, {
      remedy: didYouMean(path, [...folders, ...pages]) + hint,
    });
  }
  return new InputError(`There are no pages in "${path}" at ${ref}.`, {
    remedy: `A page is a Markdown, MDX or text file. ${(include ?? exclude) ? 'Check include and exclude.' : hint}`,
  });
}

function refusedLink(path: string, remedy: string): InputError {
  return new InputError(`The link "${path}" leaves the folder of the spec, or leads nowhere.`, { remedy });
}

/** A name that some system cannot hold, or holds as another's, would lose a page there. */
function checkNames(names: string[]): void {
  const seen = new Map<string, string>();
  const remedy = 'Leave it out with exclude.';
  for (const name of names) {
    if (!staysInside(name)) throw new InputError(`The page "${name}" has a path that leaves its folder.`, { remedy });
    const folded = foldName(name);
    const twin = seen.get(folded);
    if (twin)
      throw new InputError(`The page "${name}" is the same file as "${twin}" on macOS and Windows.`, { remedy });
    seen.set(folded, name);
  }
}

/** The licence nearest to `folder`, and any notices on the way up to it. */
function licencePaths(entries: Entries, folder: string): string[] {
  const here = filesBelow(entries, folder).filter((name) => !name.includes('/') && isLicence(name));
  const above = folder === '.' || here.some((name) => !/^notice/i.test(name));
  return [
    ...(above ? [] : licencePaths(entries, posix.dirname(folder))),
    ...here.map((name) => prefixOf(folder) + name),
  ];
}

/** Chooses what a pin holds: the git object behind each name in its folder. */
export function selectFiles(
  source: Source,
  entries: Entries,
  follow: FollowLinks,
): { ids: Map<string, string>; warnings: string[] } {
  const real = follow(source.path);
  if (real !== source.path) {
    const remedy = real === undefined ? 'Give the path of the pages themselves.' : `Give "${real}" as the path.`;
    throw new InputError(`The path "${source.path}" goes through a link.`, { remedy });
  }
  const single = entries.get(source.path)?.kind === 'file';
  const folder = single ? posix.dirname(source.path) : source.path;
  const prefix = prefixOf(folder);
  const names = single ? [posix.basename(source.path)] : filesBelow(entries, folder);
  const pages = selectPages(names, source);
  if (pages.length === 0) throw noPages(source, entries, names.length > 0 || entries.has(source.path));
  checkNames(pages);

  const ids = new Map<string, string>();
  const warnings: string[] = [];
  const add = (name: string, path: string, within: string, remedy: string): void => {
    const target = follow(path);
    const entry = target?.startsWith(within) ? entries.get(target) : undefined;
    if (entry?.kind !== 'file') throw refusedLink(path, remedy);
    ids.set(name, entry.id);
  };
  const widen = 'Leave it out with exclude, or give a path that holds its target too.';
  for (const page of pages) add(page, prefix + page, prefix, widen);
  const licences = licencePaths(entries, folder);
  for (const path of licences) add(posix.basename(path), path, '', 'Pin a commit whose licence is in the repository.');
  if (licences.length === 0) warnings.push('The repository has no licence file. Check that you may copy its pages.');

  // Pages behind a submodule or a linked folder would be lost without a word.
  for (const name of names) {
    const kind = entries.get(prefix + name)?.kind;
    if (kind === 'file' || selectPages([`${name}/page.md`], source).length === 0 || ids.has(name)) continue;
    if (kind === 'submodule') {
      warnings.push(`The submodule "${prefix + name}" is not copied. Pin it as a spec of its own, or exclude it.`);
      continue;
    }
    const target = follow(prefix + name);
    const hidesPages =
      target === undefined
        ? posix.extname(name) === ''
        : !`${target}/`.startsWith(prefix) && selectPages(filesBelow(entries, target), {}).length > 0;
    if (hidesPages) throw refusedLink(prefix + name, widen);
  }
  return { ids, warnings };
}
