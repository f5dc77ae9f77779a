import type { Text } from 'hast';

/** A paragraph's worth of text without its markup, which remembers where each part came from. */
export interface Passage {
  /** Code spans are in backticks. White space is as in the source. */
  text: string;
  /** The same, with the inside of each code span blanked out, so that no rule mistakes code for prose. */
  plain: string;
  pieces: { start: number; line: number; node: Text }[];
  footnotes: { at: number; label: string }[];
}

/** Stands for `<br>`, which is white space but may also end a sentence. */
export const LINE_BREAK = '\u2028';
/** Stands for each character of code. It is in a private range, and so is no letter, space or punctuation. */
const CODE = '\ue000';

export function emptyPassage(): Passage {
  return { text: '', plain: '', pieces: [], footnotes: [] };
}

export function append(passage: Passage, text: string, isCode = false): void {
  passage.text += text;
  passage.plain += isCode ? CODE.repeat(text.length) : text;
}

/** Chinese and Japanese put no space between words, so a line may be wrapped anywhere. */
const WRAP_WITHOUT_SPACE =
  /(?<=[\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f])\n(?=[\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f])/g;

export function collapse(text: string): string {
  if (!/[^ -~\n\ue000\ue001]/.test(text)) return text.replace(/[ \n]{2,}|\n/g, ' ').trim();
  return text
    .replace(/[\u00ad\u200b\u2060\ufeff]/g, '')
    .replace(WRAP_WITHOUT_SPACE, '')
    .replace(/\s+/g, ' ')
    .trim()
    .normalize();
}

/** Makes a function from offsets in `text` to lines, where `text` starts on line `first`. */
export function lineCounter(text: string, first: number): (offset: number) => number {
  let [at, line] = [0, first];
  let next = text.indexOf('\n');
  return (offset) => {
    if (offset < at) [line, next] = [first, text.indexOf('\n')];
    for (at = offset; next !== -1 && next < offset; next = text.indexOf('\n', next + 1)) line++;
    return line;
  };
}

/** Makes a function from offsets in a passage to lines of the source. It is quickest when offsets rise. */
export function passageLines({ pieces }: Passage): (offset: number) => number {
  let index = 0;
  let count: ((offset: number) => number) | undefined;
  return (offset) => {
    const before = index;
    while (index > 0 && (pieces[index]?.start ?? 0) > offset) index--;
    while ((pieces[index + 1]?.start ?? Infinity) <= offset) index++;
    const piece = pieces[index];
    if (!piece) return 1;
    if (!count || index !== before) count = lineCounter(piece.node.value, piece.line);
    return count(offset - piece.start);
  };
}
