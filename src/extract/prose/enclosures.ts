/** From `start` up to but not including `end`. */
export interface Range {
  start: number;
  end: number;
}

// A straight mark opens only at the start of a word and closes only at the end of one, which leaves inches (5") and
// the character itself (") alone. Single marks double as apostrophes, so they count only around a few words.
const QUOTATION =
  /(?<![^\s([{—–/:=,])"(?![\s),])[^"]{0,600}(?<!\s)"(?![\p{L}\p{N}]{2})|[“„][^“”„]{1,600}[”“]|«[^«»]{1,600}»|「[^「」]{1,600}」|(?<![^\s([—–/])['‘]\p{L}[\p{L}\s]{1,40}(?<!\s)[,.]?['’](?![\p{L}\p{N}])/gu;

export function quotations(text: string): Range[] {
  if (!/["“„«「'‘]/.test(text)) return [];
  return Array.from(text.matchAll(QUOTATION), (match) => ({ start: match.index, end: match.index + match[0].length }));
}

/** The outermost pairs of round brackets. */
export function parentheses(text: string): Range[] {
  const pairs: Range[] = [];
  const open: number[] = [];
  for (const { 0: bracket, index } of text.matchAll(/[()]/g)) {
    const start = bracket === ')' ? open.pop() : void open.push(index);
    if (start === undefined) continue;
    while ((pairs.at(-1)?.start ?? -1) > start) pairs.pop();
    pairs.push({ start, end: index + 1 });
  }
  return pairs;
}

/** Makes a function that finds the range around an offset. The ranges are in order, and the offsets must not fall. */
export function rangeFinder(ranges: Range[]): (offset: number) => Range | undefined {
  let index = 0;
  return (offset) => {
    while ((ranges[index]?.end ?? Infinity) <= offset) index++;
    const range = ranges[index];
    return range && range.start <= offset ? range : undefined;
  };
}
