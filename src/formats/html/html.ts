import type { ParsedPage, SpecFormat } from '../format.js';
import { isRespecSource } from '../w3c/includes.js';
import { applyConventions } from './conventions.js';
import { findAll, parseHtml, shownText } from './parse-html.js';
import { markInformative, nameHeadings, type Dialect } from './sections.js';

/** Reads plain HTML: a published page, or a source whose shorthands have been written out. */
export function readHtml(source: string, dialect: Dialect): ParsedPage {
  const page = parseHtml(source);
  applyConventions(page);
  const title = nameHeadings(page, dialect);
  markInformative(page, dialect);
  // The title is no section, as in the text of an RFC.
  const tops = findAll(page.root, ({ tagName }) => tagName === 'h1');
  for (const top of tops) {
    const isTitle =
      dialect === 'published' ? /^(?:title|rfcnum)$/.test(String(top.properties.id)) : shownText(top) === title;
    if (isTitle) Object.assign(top.properties, { dataAside: 'heading', hidden: true });
  }
  return { tree: { type: 'root', children: page.root.children }, title, warnings: page.warnings };
}

/** Up to RFC 8649, the HTML of an RFC is its text in <pre>, with links. Gives that text, on the same lines. */
function textOfOldRfc(source: string): string {
  const { root, written } = parseHtml(source.replace(/(?=<pre class=["']newpage)/g, '<pre>\f</pre>'));
  const lines: string[] = [];
  const add = (node: (typeof root.children)[number]): void => {
    if (node.type === 'element' && !node.properties.hidden && !written(node).classes.includes('noprint'))
      node.children.forEach(add);
    if (node.type !== 'text') return;
    const first = (node.position?.start.line ?? 1) - 1;
    node.value.split('\n').forEach((text, at) => (lines[first + at] = (lines[first + at] ?? '') + text));
  };
  findAll(root, ({ tagName }) => tagName === 'pre').forEach(add);
  return Array.from(lines, (text = '') => text.replaceAll('\u00a0', ' ')).join('\n');
}

/** One that has a single page is known by its title. Outside <pre>, that class is any site's way to make large text. */
function isOldRfc(source: string): boolean {
  const title = source.search(/<span class=["']h1["']>/);
  const isInPre = title > 0 && source.lastIndexOf('<pre', title) > source.lastIndexOf('</pre', title);
  return isInPre || /<pre class=["']newpage/.test(source);
}

export const html: SpecFormat = {
  async parse(source, keywords) {
    if (isRespecSource(source)) return (await import('../w3c/respec.js')).respec.parse(source, keywords);
    if (isOldRfc(source))
      return (await import('../rfc-text/rfc-text.js')).rfcText.parse(textOfOldRfc(source), keywords);
    return readHtml(source, 'published');
  },
};
