import { existsSync, statSync } from 'node:fs';
import { basename, join, posix, resolve } from 'node:path';
import { locate } from '../files/json5-tree.js';
import { checkSize } from '../files/limits.js';
import { namesIn } from '../files/paths.js';
import { decodeText, readText, readTextIfExists } from '../files/read.js';
import { explainSystemError } from '../files/system-error.js';
import { InputError } from '../model/input-error.js';
import { didYouMean } from '../model/phrases.js';
import { pinnedAt, type RequirementsFile, type SpecSource } from '../model/requirement.js';
import { CONFIG_FILE } from '../project/layout.js';
import { lockedTexts, readLock, type Lock, type OtherFile } from '../project/lock.js';
import { selectionFilter } from '../project/pages.js';
import { isPinned, specKey, type Project, type Spec } from '../project/project.js';
import {
  checkIncludes,
  countRest,
  isBinaryName,
  proposeInclude,
  sortFiles,
  type SpecFile,
} from '../project/spec-files.js';
import type { PageText } from './extract-pages.js';
import { withIncluded } from '../project/includes.js';
import { includedPath, localFiles, withoutProjectFiles } from './local-files.js';
import { countKeywords } from './unread.js';

export interface SpecPages {
  /** The folder that the pages' paths start from, as messages show it. */
  folder: string;
  /** With the files that they include. */
  pages: PageText[];
  /** The text files that are no pages. Those that are excluded take time to count, and may be left out unless asked for. */
  otherFiles: (withExcluded?: boolean) => OtherFile[];
}

export interface SpecInput extends SpecPages {
  lock?: Lock;
  /** The file that the result will replace. */
  previous?: RequirementsFile;
}

/** Where the pages come from, as the requirements file says it. */
export function originOf(spec: Spec, lock: Lock | undefined): Omit<SpecSource, 'pages'> {
  if (lock?.download !== undefined) return pinnedAt(lock);
  return lock
    ? { repo: lock.repo, ref: lock.ref, commit: lock.commit, path: lock.path }
    : { dir: spec.dir && spec.location.normalize() };
}

const readFile = (root: string, folder: string, file: string): string =>
  readText(resolve(root, folder, file), posix.join(folder, file), 'page');

/** The bytes of a page that were read to tell what it is are not read again. */
function readPages(root: string, folder: string, files: SpecFile[], { exclude }: Spec): PageText[] {
  const readIncluded = (file: string): string | undefined => {
    const path = isBinaryName(file) ? undefined : includedPath(resolve(root, folder), file);
    return path && readText(path, posix.join(folder, file), 'page');
  };
  const pages = files.map(({ file, read }) => {
    const bytes = read();
    if (!bytes?.length) return { file, text: readFile(root, folder, file) };
    const shown = posix.join(folder, file);
    checkSize(bytes.length, 'page', shown);
    return { file, text: decodeText(bytes, shown) };
  });
  return withIncluded(pages, readIncluded, exclude);
}

/** The pages of a folder or a single file on disk. */
export function readSpecPages(root: string, spec: Spec): SpecPages {
  const { location } = spec;
  const path = resolve(root, location);
  let files: SpecFile[];
  try {
    if (!statSync(path).isDirectory()) {
      const folder = posix.dirname(location);
      return {
        folder,
        pages: readPages(root, folder, [{ file: basename(path), read: () => undefined }], spec),
        otherFiles: () => [],
      };
    }
    files = localFiles(path);
  } catch (error) {
    throw error instanceof InputError ? error : explainSystemError(error, 'read', location);
  }
  const names = files.map(({ file }) => file);
  checkIncludes(spec, names, `"${location}"`);
  const { pages, rest } = sortFiles(files, spec, countKeywords);
  const texts = readPages(root, location, pages, spec);
  const isRead = new Set(texts.map(({ file }) => file));
  const isSelected = selectionFilter(spec);
  const otherFiles = (withExcluded = false): OtherFile[] => {
    const wanted = withoutProjectFiles(root, path, rest).filter(
      ({ file, barrier }) =>
        !isRead.has(file.normalize()) && (withExcluded || barrier === 'submodule' || isSelected(file)),
    );
    return countRest(wanted, spec, countKeywords);
  };
  return { folder: location, pages: texts, otherFiles };
}

/** The `include` that a new project needs for a folder on disk, if any. */
export function proposeLocalInclude(root: string, spec: Spec): string[] | undefined {
  const path = resolve(root, spec.location);
  if (!existsSync(path) || !statSync(path).isDirectory()) return undefined;
  return proposeInclude(withoutProjectFiles(root, path, localFiles(path)), spec, countKeywords);
}

/** The lock says which files are pages, and what was left in the repository. */
function readPinnedPages(root: string, { location }: Spec, lock: Lock): SpecInput {
  const pages = lockedTexts(lock).map((one) => ({ ...one, text: readFile(root, location, one.file) }));
  return { folder: location, pages, otherFiles: () => lock.otherFiles ?? [], lock };
}

function missingFolder(root: string, { name, location }: Spec): InputError {
  const config = readTextIfExists(join(root, CONFIG_FILE), CONFIG_FILE);
  const neighbours = namesIn(resolve(root, posix.dirname(location)));
  return new InputError(`The dir of "${name}" does not exist: "${location}".`, {
    file: CONFIG_FILE,
    ...(config && locate(config, ['specs', name, 'dir'])),
    remedy: `${didYouMean(posix.basename(location), neighbours)}Give a folder or a page, relative to this file.`,
  });
}

/** All that the requirements of a configured spec are made from, but for the file that they replace. */
export function readSpecInput(project: Project, spec: Spec): SpecInput {
  const lock = isPinned(spec) ? readLock(project, spec) : undefined;
  if (isPinned(spec) && (!lock || !existsSync(resolve(project.root, spec.location)))) {
    throw new InputError(`The pages of "${specKey(spec)}" are not pinned.`, {
      file: spec.location,
      remedy: 'Run `spec-matrix pin`.',
    });
  }
  if (!existsSync(resolve(project.root, spec.location))) throw missingFolder(project.root, spec);
  return lock ? readPinnedPages(project.root, spec, lock) : readSpecPages(project.root, spec);
}
