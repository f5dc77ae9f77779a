// For readers with no grammar, which search a copy of the text whose comments and strings are blank.

/** Spaces in place of all but the line ends, so that every character keeps its place. */
export function blank(text: string): string {
  return text.replace(/[^\n]/g, ' ');
}

/** Tells the line, from 1, of an index into `text`. */
export function lineFinder(text: string): (index: number) => number {
  const ends = Array.from(text.matchAll(/\n/g), ({ index }) => index);
  return (index) => {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((ends[middle] ?? Infinity) < index) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}

/** Tells where the parenthesis or brace at an index closes: at the end of the text, if it never does. */
export function closerFinder(code: string): (index: number) => number {
  const closers = new Map<number, number>();
  const [round, curly]: [number[], number[]] = [[], []];
  for (const { 0: bracket, index } of code.matchAll(/[(){}]/g)) {
    const open = '()'.includes(bracket) ? round : curly;
    if ('({'.includes(bracket)) open.push(index);
    else closers.set(open.pop() ?? -1, index);
  }
  return (index) => closers.get(index) ?? code.length;
}

/**
 * Matches `start` only where what `after` matches, and white space, stand before it. It looks back only once `start`
 * fits, since a long string or comment is now a long run of spaces.
 */
export function statement(after: RegExp, start: RegExp): RegExp {
  return new RegExp(`(?=${start.source})(?<=(?:^|${after.source})\\s*)(?:${start.source})`);
}

/** Whether a statement of the block `body` itself starts with `skip`, and nothing can return before it. */
export function alwaysReaches(body: string, skip: RegExp): boolean {
  if (!skip.test(body)) return false;
  let depth = 0;
  for (const { 0: word, index } of body.matchAll(new RegExp(`[{}]|${skip.source}|\\breturn\\b`, 'g'))) {
    if (word === 'return') return false;
    if (word === '{' || word === '}') depth += word === '{' ? 1 : -1;
    else if (depth === 0) {
      const before = body.slice(0, index);
      if (before.match(/^[ \t]*#[ \t]*if/gm)?.length === before.match(/^[ \t]*#[ \t]*endif/gm)?.length) return true;
    }
  }
  return false;
}
