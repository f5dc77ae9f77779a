import { MAX_NESTING, tooDeep } from '../../../files/limits.js';
import { InputError } from '../../../model/input-error.js';
import { fencedLines } from './fences.js';

const MAX_MARKS = 2000;
const MAX_LINES = 10_000;
const MAX_MEGABYTES = 1;
const CONTAINER = /[ \t]*(?:>|(?:[-+*]|\d{1,9}[.)])(?=[ \t]))/gy;
const INLINE_MARK = /[[\]*]|~~|```|<[!?]|(?<![A-Za-z\d])_|_(?![A-Za-z\d])/g;
/** A blank line, a rule, an item, a row, a heading or a definition: no paragraph goes on across one. */
const NEW_BLOCK = /^[ \t>]*(?:$|[-+*#|][ \t]|\||\d{1,9}[.)][ \t]|\[[^\]]+\]:)/;
const RULE = /^[-*_ \t]+$/;
const BLOCK_TAG = /^[ \t]*<[A-Za-z][^<>]*(?<!\/)>[ \t]*$/;

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** Remark takes up to two kilobytes for each character of a block, and time by the square of its lines. */
function checkBlockSize(prose: string[], line: number): void {
  const size = prose.reduce((sum, text) => sum + text.length, 0);
  if (prose.length <= MAX_LINES && size <= MAX_MEGABYTES * 2 ** 20) return;
  const message = `The block that starts here has more than ${MAX_LINES} lines or ${MAX_MEGABYTES} MB.`;
  const remedy = 'Close any fence or tag that was left open, or divide it with unindented paragraphs or headings.';
  throw new InputError(message, { line, remedy });
}

/** Refuses what would take remark minutes, since its time grows with the square of depth and of a paragraph's marks. */
export function checkRemarkLimits(lines: string[], firstLine: number, mdx: boolean): void {
  const fenced = fencedLines(lines);
  const indents: number[] = [];
  let [marks, tags] = [0, 0];
  lines.forEach((text, at) => {
    if (fenced[at] || NEW_BLOCK.test(text)) marks = 0;
    if (fenced[at] || RULE.test(text)) return;
    const line = firstLine + at;
    const containers = count(text, CONTAINER);
    if (containers > 0) {
      const indent = text.search(/[^ \t>]|$/);
      while ((indents.at(-1) ?? -1) >= indent) indents.pop();
      indents.push(indent);
    }
    if (mdx) tags = Math.max(0, tags + Number(BLOCK_TAG.test(text)) - count(text, /<\//g));
    // A list and its item are two levels.
    if (Math.max(containers, indents.length * 2, tags) > MAX_NESTING) throw tooDeep({ line });
    marks += count(text, INLINE_MARK);
    if (marks > MAX_MARKS) {
      const remedy = 'Split it with blank lines, or put it in a code fence.';
      throw new InputError(`This paragraph has more than ${MAX_MARKS} brackets and other marks.`, { line, remedy });
    }
  });
  checkBlockSize(
    lines.filter((text, at) => !fenced[at] && text !== ''),
    firstLine,
  );
}
