import { join } from 'node:path';
import * as v from 'valibot';
import { fields, parseDataFile } from '../files/data-file.js';
import { readTextIfExists } from '../files/read.js';
import { writeAtomically } from '../files/write.js';
import { groupBy } from '../model/collections.js';
import { FINDING_CODES, type BaselineItem } from '../model/finding.js';
import type { Matrix, MatrixRequirement } from '../model/matrix.js';
import { BASELINE_FILE } from '../project/layout.js';
import type { Project } from '../project/project.js';
import { chooseFindings, nextBaseline, type BaselineChange, type Listed } from './baseline.js';

const text = v.optional(v.string());

export const baselineSchema = fields({
  $schema: text,
  version: v.literal(1, 'Write "version": 1.'),
  findings: v.array(
    fields({
      code: v.picklist(FINDING_CODES, `The codes are ${FINDING_CODES.join(', ')}.`),
      id: text,
      test: text,
      case: text,
      cell: v.optional(v.record(v.string(), v.string())),
      label: text,
      rule: text,
      file: text,
      citation: text,
    }),
  ),
});

/** The line of each item. No JSON string can hold `"code":` unescaped, so this needs no syntax tree. */
function linesOfItems(source: string): number[] {
  const lines: number[] = [];
  let line = 1;
  for (const [match] of source.matchAll(/\n|"code"(?=\s*:)/g)) {
    if (match === '\n') line++;
    else lines.push(line);
  }
  return lines;
}

/** When two branches each fill or empty a page, git may leave a comma between pages too many or too few. */
const withCommasFixed = (source: string): string =>
  source.replace(/(?<=\n\r?\n) *,(?=\r?\n\r?\n)/g, '').replace(/\}(?=\r?\n\r?\n\s*\{)/g, '},');

export function parseBaseline(source: string | undefined): { $schema?: string; items: Listed[] } {
  if (source === undefined) return { items: [] };
  const { $schema, findings } = parseDataFile(withCommasFixed(source), BASELINE_FILE, baselineSchema);
  const lines = linesOfItems(source);
  const items =
    lines.length === findings.length ? findings.map((item, at) => ({ ...item, line: lines[at] })) : findings;
  return { $schema, items };
}

type Row = Pick<MatrixRequirement, 'id' | 'spec' | 'page'>;

/** The items of no page, and then those of each page, in the order of its sentences. A page may have none. */
function byPage(items: BaselineItem[], rows: Row[]): BaselineItem[][] {
  const known = new Set(rows.map(({ id }) => id));
  const about = groupBy(items, ({ id }) => (id !== undefined && known.has(id) ? id : undefined));
  const pages = [...groupBy(rows, ({ spec, page }) => `${spec}/${page}`).values()];
  return [about.get(undefined) ?? [], ...pages.map((own) => own.flatMap(({ id }) => about.get(id) ?? []))];
}

/**
 * JSON with a line for each item. Git merges two edits only if a line between them stays, so each page keeps its blank
 * lines when it is empty, and the comma after a page stands apart: it goes when the pages that follow are emptied.
 */
export function formatBaseline(findings: BaselineItem[], $schema?: string, rows: Row[] = []): string {
  const pages = byPage(findings, rows);
  const last = pages.findLastIndex((items) => items.length > 0);
  const blocks = pages.map((items, at) => {
    const lines = items.map((item) => `    ${JSON.stringify(item, null, 1).replace(/\n */g, ' ')}`).join(',\n');
    return `${lines && `${lines}\n`}\n${lines && at < last ? '    ,\n' : ''}\n`;
  });
  const schema = $schema === undefined ? '' : `  "$schema": ${JSON.stringify($schema)},\n`;
  return `{\n${schema}  "version": 1,\n  "findings": [${last === -1 ? '' : `\n${blocks.join('')}  `}]\n}\n`;
}

const readFile = ({ root }: Project): ReturnType<typeof parseBaseline> =>
  parseBaseline(readTextIfExists(join(root, BASELINE_FILE), BASELINE_FILE));

export function readBaseline(project: Project): Listed[] {
  return readFile(project).items;
}

/**
 * Accepts the findings of `matrix` that a baseline can hold, and takes out those that it found stale. With `only`, it
 * accepts the findings of those names, and changes nothing else.
 */
export function updateBaseline(project: Project, matrix: Matrix, only?: string[]): BaselineChange {
  const { $schema, items } = readFile(project);
  const change = nextBaseline(items, only ? { findings: chooseFindings(matrix, only), baselined: [] } : matrix);
  const content = formatBaseline(change.accepted, $schema, matrix.requirements);
  writeAtomically(join(project.root, BASELINE_FILE), content, BASELINE_FILE);
  return change;
}
