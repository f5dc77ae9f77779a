import { join } from 'node:path';
import { cached } from '../files/cache.js';
import { sha256 } from '../files/hash.js';
import { decodeText, LINE_END, readBytes } from '../files/read.js';
import type { Finding } from '../model/finding.js';
import type { Test } from '../model/test.js';
import type { Project } from '../project/project.js';
import { findTests } from '../tests/find.js';
import { buildPostings, type Fields } from './bm25.js';
import { linesBetween, type SourceLine } from './source-lines.js';
import { termReader } from './terms.js';

/** The project's tests as they were when it was opened. */
export interface SearchIndex {
  tests: Test[];
  /** The test files that could not be read, and so are not searched. */
  findings: Finding[];
  postings: Map<string, string>;
  /** The test's declaration, with the comment just above it, and for a table the lines that name its rows. */
  sourceOf: (test: Test) => SourceLine[];
}

/** Of the name, the groups, the path and the body. */
const FIELD_WEIGHTS = [2, 1, 2, 1];
const COMMENT = /^\s*(\/\/|\/?\*|#)/;
const MOST_COMMENT_LINES = 12;

/** The loop of a table test says little of what it checks. Each row is where its name last stands before `line`. */
function rowsAbove(lines: string[], line: number, cases: string[]): SourceLine[] {
  const wanted = new Set(cases);
  const rows: SourceLine[] = [];
  for (let at = line - 1; at > 0 && wanted.size > 0; at--) {
    const text = lines[at - 1] ?? '';
    const named = [...text.matchAll(/"([^"]*)"/g)].filter(([, name = '']) => wanted.delete(name));
    if (named.length > 0) rows.push({ line: at, text });
  }
  return rows.reverse();
}

function sourceReader(files: Map<string, Buffer>): SearchIndex['sourceOf'] {
  const decoded = new Map<string, string[]>();
  return ({ file, line, endLine, cases = [] }) => {
    let lines = decoded.get(file);
    if (!lines) decoded.set(file, (lines = decodeText(files.get(file) ?? Buffer.of(), file).split(LINE_END)));
    let from = line;
    while (line - from < MOST_COMMENT_LINES && COMMENT.test(lines[from - 2] ?? '')) from--;
    return [...rowsAbove(lines, from, cases), ...linesBetween(lines, from, endLine)];
  };
}

/** The cached index is keyed by the very tests and bytes that it would be built from, so it cannot be stale. */
export async function openSearchIndex(project: Project, onProgress?: (step: string) => void): Promise<SearchIndex> {
  const { tests, findings } = await findTests(project, { onProgress });
  const paths = new Set(tests.map(({ file }) => file));
  const files = new Map([...paths].map((file) => [file, readBytes(join(project.root, file), file)]));
  const sourceOf = sourceReader(files);
  const key = JSON.stringify([tests, [...files.values()].map(sha256)]);
  const postings = await cached(project.cache, 'search', key, () => {
    onProgress?.('Indexing the tests');
    const termsOf = termReader();
    const documents = tests.map((test): Fields => {
      const body = sourceOf(test).map(({ text }) => text);
      return [[test.name, ...(test.cases ?? [])].join(' '), test.groups.join(' '), test.file, body.join('\n')].map(
        termsOf,
      );
    });
    return buildPostings(documents, FIELD_WEIGHTS);
  });
  return { tests, findings, postings: new Map(postings), sourceOf };
}
