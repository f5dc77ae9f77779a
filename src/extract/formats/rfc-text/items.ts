import { BULLET, endsOpen, endsSentence, type Paragraph } from './lines.js';

/** Parts a list that has no blank lines. Within a sentence, a line may start with "2." or "-" by chance. */
export function splitItems(paragraph: Paragraph): Paragraph[] {
  const items: Paragraph[] = [];
  const bulletIndents = new Set<number>();
  paragraph.forEach((line, index) => {
    const before = paragraph[index - 1];
    const item = items.at(-1);
    const opensList = /^(?:[-*+o•·◦▪]|\(?[1a][.)])\s/.test(line.text);
    const deeper = line.indent > (item?.[0].indent ?? 0);
    const isItem =
      BULLET.test(line.text) &&
      (!before ||
        before.text.endsWith(':') ||
        bulletIndents.has(line.indent) ||
        (opensList && (endsSentence(before.text) || (deeper && before.text.length < 50))));
    const leavesList =
      before !== undefined &&
      bulletIndents.size > 0 &&
      line.indent <= (item?.[0].indent ?? 0) &&
      (before.indent > line.indent || endsSentence(before.text)) &&
      /^\p{Lu}\p{Ll}/u.test(line.text) &&
      !endsOpen(before.text);
    if (isItem) bulletIndents.add(line.indent);
    if (isItem || leavesList || !item) items.push([line]);
    else item.push(line);
  });
  return items;
}

/** Whether each line stands for itself, as in an address or a list with no marks. */
export function isLineByLine(lines: Paragraph): boolean {
  return (
    lines.length > 1 &&
    lines.every(
      ({ text, indent }) =>
        indent === lines[0].indent &&
        text.length < 48 &&
        !/^\p{Ll}|^(?:MUST|SHALL|SHOULD|MAY|NOT)\b|^\p{Lo}/u.test(text) &&
        !endsOpen(text),
    ) &&
    !endsSentence(lines.at(-1)?.text ?? '')
  );
}

export interface Numbering {
  type: '1' | 'a' | 'A' | 'i';
  value: number;
}

const ROMAN = 'i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx'.split(' ');

/** What the mark of an item counts. "i." is a letter only after "h.". */
export function numberingOf(mark: string, before?: Numbering): Numbering | undefined {
  const label = /(\w+)[.) ]\s*$/.exec(mark)?.[1];
  if (label === undefined || /^o\s/.test(mark)) return undefined;
  if (/^\d/.test(label)) return { type: '1', value: Number(label) };
  const letter = label.toLowerCase().charCodeAt(0) - 96;
  const isNextLetter = label.length === 1 && before?.type === 'a' && before.value === letter - 1;
  if (ROMAN.includes(label) && !isNextLetter) return { type: 'i', value: ROMAN.indexOf(label) + 1 };
  return { type: /[a-z]/.test(label) ? 'a' : 'A', value: letter };
}
