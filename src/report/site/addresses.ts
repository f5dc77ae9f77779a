/** Where each thing is in the site. These addresses are public: people link to them. */
import { remembered } from '../../model/collections.js';

/** A page's name may hold what no file name can. */
const fileName = (part: string): string =>
  part.replace(/[<>:"\\|?*%\p{Cc}]|^\.+$/gu, (text) => `~${text.charCodeAt(0).toString(16)}`);

const pageFile = remembered((page: string) => `${page.split('/').map(fileName).join('/')}.html`);

export const specPageFile = (spec: string, page: string): string => `spec/${spec}/${pageFile(page)}`;
export const manualPageFile = (name: string): string => `docs/${fileName(name)}.html`;

/** The folder that holds the pages of one spec alone, or of one revision of it. */
export const partFolder = (spec: string, revision?: string): string =>
  `parts/${spec}/${revision === undefined ? '' : `${fileName(revision)}/`}`;

/** The way from a file of the site back to its root. */
export const rootFrom = (file: string): string => '../'.repeat(file.split('/').length - 1);

export function hrefOf(file: string, fragment?: string): string {
  const path = /^[\w./-]*$/.test(file) ? file : file.split('/').map(encodeURIComponent).join('/');
  return path + (fragment ? `#${encodeURIComponent(fragment)}` : '');
}

export const permalink = (id: string): string => `matrix.html#${encodeURIComponent(id)}`;

/** The rows that have, for each facet given, one of its values. */
export function rowsHref(filter: Record<string, readonly string[] | undefined>): string {
  const query = new URLSearchParams();
  for (const facet in filter) filter[facet]?.forEach((value) => query.append(facet, value));
  const text = query.toString();
  return text ? `matrix.html?${text}` : 'matrix.html';
}

/** Sites make anchors of headings in different ways, so `#meta` may mean `_meta`. Only 4.2 and 42 must stay apart. */
export function nearestAnchor(fragment: string, anchors: Iterable<string>): string | undefined {
  const letters = (name: string): string =>
    name
      .toLowerCase()
      .replace(/(?<=\d)[^\p{L}\p{N}]+(?=\d)/gu, ' ')
      .replace(/[^\p{L}\p{N} ]|(?<!\d) | (?!\d)/gu, '');
  const wanted = letters(fragment);
  return wanted === '' ? undefined : [...anchors].find((anchor) => letters(anchor) === wanted);
}
