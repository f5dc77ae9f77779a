import { endsSentence, KEYWORD, lineOf, type Line } from './lines.js';

const FOOTER = /(?:^|\s\s)\[Page [\divxlc]+\](?:$|\s{4})|^Page \d+(?: of \d+)?$/i;
const HEADER = /^(?:RFC:? *\d+|Internet[- ]Draft|draft-\S+).*\s{2}.*\d{4}$/i;
const DATE = /^(?:\d\d? )?[A-Z][a-z]{2,8} (?:\d\d?, )?\d{4}$/;
const WIDEST = 200;

/** How many lines from `start` are a running header. Old RFCs have up to three. */
function headerLength(lines: Line[], start: number, isRepeated: boolean): number {
  const isLabel = (line: Line | undefined): boolean =>
    line !== undefined &&
    line.text.length < WIDEST &&
    (line.indent === 0 || line.indent > 16) &&
    /^\p{L}|^\d+ \w+ \d{4}/u.test(line.text) &&
    !KEYWORD.test(line.text) &&
    !endsSentence(line.text);
  const [first, ...rest] = lines.slice(start, start + 4);
  if (!first || first.text.length >= WIDEST) return 0;
  const looksLikeOne = isRepeated || DATE.test(first.text) || (first.indent === 0 && /\S\s{4,}\S/.test(first.text));
  if (!HEADER.test(first.text) && !(looksLikeOne && isLabel(first))) return 0;
  const more = rest.findIndex(({ text }) => text === '');
  return more > 0 && rest.slice(0, more).every(isLabel) ? more + 1 : 1;
}

export interface Pages {
  /** Every line but the furniture, blank ones too. */
  lines: Line[];
  /** The footers and the running headers. */
  furniture: Line[];
  /** The first line of text on each page but the first. */
  tops: Set<Line>;
}

export function readPages(source: string): Pages {
  const raw = source.split('\n');
  const all = raw.map((text, index) => lineOf(text, index + 1));
  const furniture = new Set<Line>();
  const starts: number[] = [];
  let broken = false;
  all.forEach((line, index) => {
    // A form feed at the end of a line of text comes after that text.
    const feed = raw[index]?.search(/\f/) ?? -1;
    if (feed === 0) broken = true;
    if (line.text.length < WIDEST && FOOTER.test(line.text) && !/\b(?:MUST|SHALL|SHOULD)\b/.test(line.text)) {
      furniture.add(line);
      broken = true;
    } else if (line.text !== '' && broken) {
      starts.push(index);
      broken = false;
    }
    if (feed > 0) broken = true;
  });

  const uses = new Map<string | undefined, number>();
  for (const start of starts) uses.set(all[start]?.text, (uses.get(all[start]?.text) ?? 0) + 1);
  const tops = new Set<Line>();
  for (const start of starts) {
    const count = uses.get(all[start]?.text) ?? 0;
    let next = start + headerLength(all, start, count > 1 && count * 3 > starts.length);
    for (const line of all.slice(start, next)) furniture.add(line);
    while (all[next]?.text === '') next++;
    for (const top of all.slice(next, next + 1)) tops.add(top);
  }
  return { lines: all.filter((line) => !furniture.has(line)), furniture: [...furniture], tops };
}
