import { readsAsProse } from './figures.js';
import { BOXED, BULLET, endsOpen, endsSentence, KEYWORD, paragraphOf, type Line, type Paragraph } from './lines.js';
import type { Pages } from './page-breaks.js';

/** RFCs are filled to column 72, and some to a little less. */
const FULL_LINE = 64;

/** Whether the text after a page break goes on with the paragraph before it. */
function continues(paragraph: Paragraph, next: Line): boolean {
  const last = paragraph.at(-1) ?? paragraph[0];
  if (BOXED.test(last.text) || BOXED.test(next.text)) return BOXED.test(last.text) && BOXED.test(next.text);
  if (last.text.startsWith('|')) return next.text.startsWith('|');
  const isItem = BULLET.test(next.text);
  const lowerCase =
    /^\p{Ll}/u.test(next.text) && !isItem && !/^\S+(?: \S+)?:? {2}/.test(next.text.replace(/[.?!] +/g, '. '));
  const isFull = last.indent + last.text.length + next.text.search(/\s|$/) >= FULL_LINE;
  if (endsSentence(last.text)) {
    const abbreviated = /\b(?:e\.g|i\.e|cf|vs)\.$/.test(last.text);
    return (
      next.indent >= last.indent && !isItem && (abbreviated || (lowerCase && isFull && next.indent === last.indent))
    );
  }
  if (lowerCase) return isFull || endsOpen(last.text) || next.indent === last.indent;
  if (next.indent < last.indent) return paragraph.length === 1 && endsOpen(last.text) && !isItem;
  if (next.indent === last.indent && BULLET.test(last.text))
    return !isItem && (endsOpen(last.text) || (isFull && !/^\p{Lu}\p{Ll}/u.test(next.text)));
  if (isItem)
    return (
      next.indent === last.indent &&
      /\b(?:Section|Figure|Table|Appendix|of|to|is|be|in|either|see|step|case)$/.test(last.text)
    );
  return endsOpen(last.text) || (isFull && (last.indent > 0 || next.indent === 0) && !/^\d+\.\d.* {2}/.test(last.text));
}

/** An aside is set off by a bar in the margin, as in "|  Note: …", or by a box around it. */
function withoutBorder(paragraph: Paragraph): Paragraph[] {
  const isEdge = (line?: Line): boolean => /^(?:\+[-=]{8,}\+|\*{10,})$/.test(line?.text ?? '');
  const inside = paragraph.slice(1, -1).map((line) => ({ ...line, text: line.text.replace(/\s*[|*]$/, '') }));
  const boxed =
    isEdge(paragraph[0]) &&
    isEdge(paragraph.at(-1)) &&
    inside.every(({ text }) => /^[|*][^|]*$/.test(text)) &&
    readsAsProse(inside.map((line) => ({ ...line, text: line.text.slice(1).trim() }))) &&
    inside.some(({ text }) => endsSentence(text));
  if (!boxed && !paragraph.every(({ text }) => /^\|(?: {1,}[^|]*)?$/.test(text))) return [paragraph];
  const parts: Line[][] = [[]];
  for (const line of boxed ? inside : paragraph) {
    const text = line.text.slice(1).trimStart();
    if (text === '') parts.push([]);
    else parts.at(-1)?.push({ ...line, text, indent: line.indent + line.text.length - text.length });
  }
  return boxed || readsAsProse(parts.flat()) ? parts.flatMap(paragraphOf) : [paragraph];
}

/** Parts a drawing from the sentences that touch it with no blank line between. */
function aroundDrawing(paragraph: Paragraph): Paragraph[] {
  const isRule = ({ text }: Line): boolean => /^\+[-=+]{4,}/.test(text);
  const [from, to] = [paragraph.findIndex(isRule), paragraph.findLastIndex(isRule) + 1];
  if (from === -1) return [paragraph];
  const isText = (lines: Line[]): boolean => readsAsProse(lines) && !lines.some(({ text }) => text.includes('|'));
  const start = isText(paragraph.slice(0, from)) ? from : 0;
  const end = isText(paragraph.slice(to)) ? to : paragraph.length;
  return [paragraph.slice(0, start), paragraph.slice(start, end), paragraph.slice(end)].flatMap(paragraphOf);
}

/** Whether a numbered title stands between two sentences, in text that has no blank lines. */
function isTightHeading(before: Line | undefined, { indent, text }: Line, after: Line | undefined): boolean {
  const isTitle = indent === 0 && /^\d+(?:\.\d+)*\.? +\p{Lu}[^.,;:]{0,50}$/u.test(text) && !KEYWORD.test(text);
  const afterEnd = before !== undefined && /[.!?]$/.test(before.text) && !BULLET.test(before.text);
  return isTitle && afterEnd && /^\p{Lu}/u.test(after?.text ?? '') && !endsOpen(text);
}

/** The paragraphs of a text, whole across its page breaks. */
export function paragraphsOf({ lines, tops }: Pages): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  let parted = true;
  for (const [index, line] of lines.entries()) {
    const current = paragraphs.at(-1);
    parted ||= isTightHeading(lines[index - 1], line, lines[index + 1]);
    if (line.text === '') parted = true;
    else {
      if (current && (tops.has(line) ? continues(current, line) : !parted)) current.push(line);
      else paragraphs.push([line]);
      parted = false;
    }
  }
  return paragraphs.flatMap(aroundDrawing).flatMap(withoutBorder);
}
