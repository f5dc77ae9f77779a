import { plainWordDiff, type DiffPart } from '../../changes/word-diff.js';
import { paint, printable, type Io } from './io.js';

/** The marks stay beside the colours, so that it reads the same without them. */
export function formatWordDiff(io: Io, parts: DiffPart[]): string {
  const shown = parts.map((part) => {
    const text = printable(plainWordDiff([part]));
    return part.change ? paint(io, part.change === 'added' ? 'green' : 'red', text) : text;
  });
  return shown.join('');
}

const isWide = (character: string): boolean =>
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303f\uff01-\uff60]/u.test(
    character,
  );

const columnsOf = (character: string): number =>
  character < '\u0300' ? 1 : /\p{M}/u.test(character) ? 0 : isWide(character) ? 2 : 1;

export function widthOf(text: string): number {
  let width = 0;
  for (const character of text) width += columnsOf(character);
  return width;
}

/** Safe to print, and on one line. */
export function oneLine(text: string): string {
  return printable(text).replaceAll('\t', '  ').replaceAll('\n', ' ');
}

/** The longest start that fits, and at least one character. */
function startOf(text: string, width: number): string {
  let start = '';
  let used = 0;
  for (const character of text) {
    used += columnsOf(character);
    if (used > width && start !== '') break;
    start += character;
  }
  return start;
}

export function clip(text: string, width: number): string {
  const line = oneLine(text);
  return widthOf(line) <= width ? line : `${startOf(line, width - 1)}…`;
}

/** Keeps the end, where a reference has its name and a prompt its cursor. */
export function clipStart(text: string, width: number): string {
  const reverse = (line: string): string => [...line].reverse().join('');
  return reverse(clip(reverse(oneLine(text)), width));
}

/** Printable lines of at most `width` columns, broken at spaces where there are any. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  let rest = oneLine(text);
  for (let start = startOf(rest, width); start !== rest; start = startOf(rest, width)) {
    const space = rest.lastIndexOf(' ', start.length);
    const end = space > 0 && start.slice(0, space).trim() ? space : start.length;
    lines.push(rest.slice(0, end));
    rest = rest.slice(end).trimStart();
  }
  return [...lines, rest];
}

/** Rows as lines with aligned columns, under a dim header. `isRight` tells which columns hold numbers. */
export function table(io: Io, rows: string[][], isRight: (column: number) => boolean = () => false): string {
  const texts = rows.map((cells) => cells.map(oneLine));
  const widths = texts[0]?.map((_, at) => Math.max(...texts.map((cells) => widthOf(cells[at] ?? '')))) ?? [];
  const lines = texts.map((cells, row) => {
    const padded = cells.map((cell, at) => {
      const space = ' '.repeat((widths[at] ?? 0) - widthOf(cell));
      return isRight(at) ? space + cell : cell + space;
    });
    const line = padded.join('  ').trimEnd();
    return `  ${row === 0 ? paint(io, 'dim', line) : line}\n`;
  });
  return lines.join('');
}

/** Indented, and wrapped only at a terminal, so that `grep` sees whole sentences. */
export function paragraph(io: Io, text: string, indent = 2): string {
  const columns = io.terminal?.output.columns;
  const lines = columns ? wrap(text, Math.max(20, Math.min(columns, 120) - indent)) : [oneLine(text)];
  return lines.map((line) => `${' '.repeat(indent)}${line}\n`).join('');
}
