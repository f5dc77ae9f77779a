import { raw } from 'hast-util-raw';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';

const elementsOf = (node) =>
  (node.children ?? []).flatMap((child) => (child.type === 'element' ? [child, ...elementsOf(child)] : []));
export const textOf = (node) => node.value ?? node.children?.map(textOf).join('') ?? '';
export const withClass = (elements, name) => elements.filter(({ properties }) => properties.className?.includes(name));
export const linksOf = (elements) =>
  elements.filter((node) => node.tagName === 'a' && textOf(node)).map((node) => [textOf(node), node.properties.href]);

/** Every element as a browser would parse it, with those that show only without scripts. */
function parse(html) {
  const value = html.replace(/<(\/?)noscript\b/g, '<$1div');
  return elementsOf(raw({ type: 'root', children: [{ type: 'raw', value }] }));
}

/** Builds the site, whatever the findings, and reads it back. */
export async function builtSite(box, ...flags) {
  const { status, output } = await box.run('site', '--force', ...flags);
  expect(status, output).toBeLessThan(2);
  const root = box.path('matrix-site');
  const files = readdirSync(root, { recursive: true })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => /\.(?:html|js|json|css|svg|txt)$/.test(file))
    .sort();
  const read = (file) => readFileSync(join(root, file), 'utf8');
  const pages = new Map(files.filter((file) => file.endsWith('.html')).map((file) => [file, parse(read(file))]));
  const prose = (file) => elementsOf(withClass(pages.get(file), 'prose')[0]);
  return { files, read, pages, prose, matrix: JSON.parse(read('matrix.json')) };
}

/** The id and the text of each marked sentence. */
export const marksOf = ({ pages }) =>
  [...pages.values()]
    .flatMap((elements) => withClass(elements, 'requirement'))
    .map((node) => [node.properties.id, textOf(node).replace(/\s+/g, ' ')]);

/** Repeated ids, links and fragments that lead nowhere, and anything that would be loaded from elsewhere. */
export function faultsOf({ files, pages }) {
  const base = 'https://site.invalid/sub/path/';
  const faults = [];
  const ids = new Map([...pages.keys()].map((file) => [file, new Set()]));
  for (const [file, elements] of pages) {
    for (const id of elements.flatMap(({ properties }) => properties.id ?? [])) {
      if (ids.get(file).has(id)) faults.push(`${file} repeats ${id}`);
      ids.get(file).add(id);
    }
  }
  for (const [file, elements] of pages) {
    for (const { tagName, properties } of elements) {
      const address = properties.href ?? properties.src;
      if (address === undefined || (tagName === 'img' && address.startsWith('data:image/'))) continue;
      if (tagName === 'a' && /^(?:https?|mailto):/.test(address)) continue;
      const url = new URL(address, base + file);
      const target = url.href.startsWith(base) && decodeURIComponent(url.pathname).slice('/sub/path/'.length);
      const isThere =
        files.includes(target) && (!url.hash || ids.get(target).has(decodeURIComponent(url.hash.slice(1))));
      if (!isThere) faults.push(`${file} links to ${address}`);
    }
  }
  return faults;
}
