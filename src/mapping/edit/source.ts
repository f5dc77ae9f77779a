import type { Node } from '@humanwhocodes/momoa';

export interface Span {
  start: number;
  end: number;
}

/** Puts `text` in place of a span. */
export interface Splice extends Span {
  text: string;
}

export function spanOf({ loc }: Node): Span {
  return { start: loc.start.offset, end: loc.end.offset };
}

export const insertAt = (at: number, text: string): Splice => ({ start: at, end: at, text });

/** Everything outside the splices stays as it is. Insertions at one place keep their order. */
export function applySplices(source: string, splices: Splice[]): string {
  const parts: string[] = [];
  let at = 0;
  for (const { start, end, text } of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (start < at) throw new Error('Two edits of one file overlap.');
    parts.push(source.slice(at, start), text);
    at = end;
  }
  return parts.join('') + source.slice(at);
}

const isBlank = (character: string | undefined): boolean => character === ' ' || character === '\t';

/** The white space before `at`, if nothing else precedes it on its line. */
export function indentBefore(source: string, at: number): string | undefined {
  let start = at;
  while (isBlank(source[start - 1])) start--;
  return start === 0 || /[\r\n]/.test(source.charAt(start - 1)) ? source.slice(start, at) : undefined;
}

export function skipBlanks(source: string, from: number): number {
  let at = from;
  while (isBlank(source[at])) at++;
  return at;
}

/** The span with its whole lines if it is alone on them, and otherwise with the blanks after it. */
export function withItsLines(source: string, { start, end }: Span): Span {
  const after = skipBlanks(source, end);
  const indent = indentBefore(source, start);
  const lineEnd = /^(\r\n?|\n)/.exec(source.slice(after, after + 2))?.[0];
  if (indent === undefined || lineEnd === undefined) return { start, end: after };
  return { start: start - indent.length, end: after + lineEnd.length };
}

export interface Mark extends Splice {
  kind: 'comment' | 'comma' | 'line-end';
}

const MARK = /"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*'|\/\/.*|\/\*[^]*?\*\/|,|\r\n?|\n/g;

/** The comments, commas and line ends of a span that starts outside any string or comment. */
export function marksIn(source: string, { start, end }: Span): Mark[] {
  const marks: Mark[] = [];
  for (const { 0: text, index } of source.slice(start, end).matchAll(MARK)) {
    if (/^["']/.test(text)) continue;
    const kind = text === ',' ? 'comma' : text.startsWith('/') ? 'comment' : 'line-end';
    marks.push({ kind, text, start: start + index, end: start + index + text.length });
  }
  return marks;
}

export function commentsIn(source: string, span: Span): Mark[] {
  return marksIn(source, span).filter(({ kind }) => kind === 'comment');
}
