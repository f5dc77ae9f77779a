import type { Table, TableCell, TableRow } from 'mdast';
import { spanning } from '../format.js';
import { plainInline } from './plain-inline.js';

const RULE = /^\|(?: *:?-+:? *\|)+$/;

const cellsOf = (row: string): string[] => row.slice(1, -1).split('|');

function alignmentOf(rule: string): NonNullable<Table['align']>[number] {
  const [left, right] = [rule.trim().startsWith(':'), rule.trim().endsWith(':')];
  return left && right ? 'center' : left ? 'left' : right ? 'right' : null;
}

/** A table whose every row has a bar at each end and none escaped, or else undefined. */
export function plainTable(lines: string[], firstLine: number, labels: Set<string>): Table | undefined {
  const [head = '', rule = ''] = lines;
  const isRow = (line: string): boolean => /^\|.+\|$/.test(line) && !line.includes('\\|');
  if (!RULE.test(rule) || !lines.every(isRow) || cellsOf(head).length !== cellsOf(rule).length) return undefined;
  const rows: TableRow[] = [];
  for (const [at, line] of lines.entries()) {
    if (at === 1) continue;
    const position = spanning(firstLine + at, firstLine + at);
    const cells: TableCell[] = [];
    for (const cell of cellsOf(line)) {
      const children = /[^\S ]/.test(cell) ? undefined : plainInline(cell.trim(), firstLine + at, labels);
      if (!children) return undefined;
      cells.push({ type: 'tableCell', children, position });
    }
    rows.push({ type: 'tableRow', children: cells, position });
  }
  const position = spanning(firstLine, firstLine + lines.length - 1);
  return { type: 'table', align: cellsOf(rule).map(alignmentOf), children: rows, position };
}
