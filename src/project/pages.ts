import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { globMatcher } from '../files/globs.js';
import { explainSystemError } from '../files/system-error.js';
import { compareText } from '../model/collections.js';

interface PageSelection {
  include?: string[];
  exclude?: string[];
}

const PAGE = /\.(md|markdown|mdx|txt)$/i;
const LICENCE = /^(licen[cs]es?|copying|notice)([-_][^/.]*)?(\.(md|markdown|txt|rst))?$/i;

/** Whether a file at the top of a spec or a repository holds its licence. Such a file is never a page. */
export function isLicence(file: string): boolean {
  return LICENCE.test(file);
}

/** The pages among `files`, which are relative to the spec's folder, in a fixed order. */
export function selectPages(files: string[], { include, exclude }: PageSelection): string[] {
  const included = include ? globMatcher(include) : () => true;
  const excluded = globMatcher(exclude ?? []);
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
