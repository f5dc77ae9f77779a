import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import picomatch from 'picomatch';
import { explainSystemError } from '../files/system-error.js';
import { compareText } from '../model/collections.js';

export interface PageSelection {
  include?: string[];
  exclude?: string[];
}

const PAGE = /\.(md|markdown|mdx|txt)$/i;
const LICENCE = /^(licen[cs]es?|copying|notice)([-_][^/.]*)?(\.(md|markdown|txt|rst))?$/i;

/** Whether a file at the top of a spec or a repository holds its licence. Such a file is never a page. */
export function isLicence(file: string): boolean {
  return LICENCE.test(file);
}

/** A glob also selects all below the folders that it names, and one without a slash holds at any depth. */
function matcher(globs: string[]): (file: string) => boolean {
  const patterns = globs.flatMap((glob) => {
    const pattern = glob.normalize().replaceAll('\\', '/').replace(/\/$/, '');
    const anchored = pattern.includes('/') ? pattern.replace(/^\.?\//, '') : `**/${pattern}`;
    return [anchored, `${anchored}/**`];
  });
  const matches = picomatch(patterns, { dot: true });
  return (file) => matches(file.normalize());
}

/** The pages among `files`, which are relative to the spec's folder, in a fixed order. */
export function selectPages(files: string[], { include, exclude }: PageSelection): string[] {
  const included = include ? matcher(include) : () => true;
  const excluded = exclude?.length ? matcher(exclude) : () => false;
  return files
    .filter((file) => PAGE.test(file) && !isLicence(file) && !/(^|\/)(\.|node_modules\/)/.test(file))
    .filter((file) => included(file) && !excluded(file))
    .sort((a, b) => compareText(a.normalize(), b.normalize()));
}

/** Every file below a folder, hidden folders aside. Links to files are listed; links to folders are not followed. */
export function listFiles(folder: string, prefix = ''): string[] {
  return readdirSync(join(folder, prefix), { withFileTypes: true }).flatMap((item) => {
    if (!item.isDirectory()) return [prefix + item.name];
    return item.name.startsWith('.') || item.name === 'node_modules' ? [] : listFiles(folder, `${prefix}${item.name}/`);
  });
}

/** The pages at `path`, a folder or a single page. `shown` is the name that messages use. */
export function findPages(path: string, selection: PageSelection, shown = path): { folder: string; files: string[] } {
  try {
    if (!statSync(path).isDirectory()) return { folder: dirname(path), files: [basename(path)] };
    return { folder: path, files: selectPages(listFiles(path), selection) };
  } catch (error) {
    throw explainSystemError(error, 'read', shown);
  }
}
