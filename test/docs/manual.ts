import { readdirSync, readFileSync } from 'node:fs';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { packageFile } from '../../src/files/package.js';

export const read = (file) => readFileSync(packageFile(file), 'utf8').replaceAll('\r\n', '\n');

export const parse = (text) => unified().use(remarkParse).parse(text);

export const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];

export const DOCS = readdirSync(packageFile('docs'), { recursive: true })
  .map((file) => `docs/${file.replaceAll('\\', '/')}`)
  .filter((file) => file.endsWith('.md'))
  .sort();

/** The Markdown matrix is an output, and no page of the manual. */
export const PAGES = DOCS.filter((file) => file !== 'docs/conformance-matrix.md');
