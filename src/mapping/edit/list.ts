import type { ArrayNode, Node, ObjectNode } from '@humanwhocodes/momoa';
import { commentsIn, indentBefore, insertAt, marksIn, skipBlanks, spanOf, withItsLines } from './source.js';
import type { Mark, Span, Splice } from './source.js';
import type { Style } from './style.js';

/** Members and elements are edited alike: as items between commas. */
export type List = ObjectNode | ArrayNode;

interface NewItem {
  text: string;
  /** A line comment to go above it, where it gets a line of its own. */
  comment?: string;
}

const itemAt = (list: List, index: number): Node | undefined =>
  list.type === 'Object' ? list.members[index] : list.elements[index]?.value;

export const lengthOf = (list: List): number => (list.type === 'Object' ? list.members : list.elements).length;

/** What lies between an item and the next. The index -1 stands for the opening bracket. */
export function gapAfter(list: List, index: number): Span {
  const [item, next] = [itemAt(list, index), itemAt(list, index + 1)];
  return {
    start: item ? spanOf(item).end : spanOf(list).start + 1,
    end: next ? spanOf(next).start : spanOf(list).end - 1,
  };
}

function commaAfter(source: string, list: List, index: number): Mark | undefined {
  return marksIn(source, gapAfter(list, index)).find(({ kind }) => kind === 'comma');
}

function indentOfLine(source: string, node: Node): string {
  const start = spanOf(node).start - node.loc.start.column + 1;
  return source.slice(start, skipBlanks(source, start));
}

/**
 * Adds items after the one at `index`, and after the comments on its line. They get lines of their own where that item
 * ends its line, and with `spread` also in an empty list.
 */
export function insertItems(
  source: string,
  list: List,
  index: number,
  items: NewItem[],
  style: Style,
  spread = false,
): Splice[] {
  const gap = gapAfter(list, index);
  const [item, next] = [itemAt(list, index), itemAt(list, index + 1)];
  const comma = commaAfter(source, list, index);
  const after = comma?.end ?? gap.start;
  const lineEnd = marksIn(source, { start: after, end: gap.end }).find(({ kind }) => kind === 'line-end');
  const leading = item && !comma ? [insertAt(gap.start, ',')] : [];
  const empty = !item && !next;

  if (lineEnd || (empty && spread)) {
    const neighbour = item ?? next;
    const indent =
      (neighbour && indentBefore(source, spanOf(neighbour).start)) ?? indentOfLine(source, list) + style.step;
    const newLine = style.lineEnd + indent;
    const lines = items.map(
      ({ text, comment }) => (comment && style.comments ? newLine + comment : '') + newLine + text,
    );
    const text = lines.join(',') + (next || comma || (empty && style.trailingCommas) ? ',' : '');
    if (lineEnd) return [...leading, insertAt(lineEnd.start, text)];
    return [insertAt(gap.end, text + style.lineEnd + indentOfLine(source, list))];
  }

  const text = items.map(({ text }) => text).join(', ');
  if (item) return [...leading, insertAt(after, ` ${text}${comma ? ',' : ''}`)];
  if (next) return [insertAt(gap.end, `${text}, `)];
  const pad = list.type === 'Object' ? ' ' : '';
  return [insertAt(gap.end, (source[gap.end - 1] === ' ' ? '' : pad) + text + pad)];
}

/** Removes items with their commas. Every comment stays, also one inside an item. */
export function removeItems(source: string, list: List, indexes: Set<number>, style: Style): Splice[] {
  const splices: Splice[] = [];
  for (const index of indexes) {
    const item = itemAt(list, index);
    if (!item) continue;
    const span = spanOf(item);
    const comma = commaAfter(source, list, index);
    const adjoins = comma?.start === skipBlanks(source, span.end);
    if (comma && !adjoins) splices.push({ ...comma, text: '' });
    const whole = { start: span.start, end: comma && adjoins ? comma.end : span.end };
    const lines = withItsLines(source, whole);
    const indent = indentBefore(source, span.start) ?? '';
    const kept = commentsIn(source, span).map(({ text }) => text + style.lineEnd);
    const alone = /[\r\n]/.test(source.charAt(lines.end - 1));
    splices.push({ ...lines, text: kept.map((line) => (alone ? indent + line : line + indent)).join('') });
  }

  // A list that ended without a comma still does.
  let last = lengthOf(list) - 1;
  if (!indexes.has(last) || commaAfter(source, list, last)) return splices;
  while (indexes.has(last)) last--;
  const comma = last >= 0 ? commaAfter(source, list, last) : undefined;
  return comma ? [...splices, { ...comma, text: '' }] : splices;
}
