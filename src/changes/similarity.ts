import { groupBy } from '../model/collections.js';
import { wordingOf } from '../model/wording.js';

/** Each word of a text, and how much it says. */
type Words = Map<string, number>;

export interface Profile {
  whole: Words;
  /** For an item of a list or a cell of a row: its own words, without the start that it shares with the others. */
  own?: Words;
}

const SMALL_WORDS = new Set(
  'a an the of to in on for and or that this it its is are be with as by if when must should may shall not'.split(' '),
);
const SMALL_WEIGHT = 0.3;

function wordsOf(wording: string): string[] {
  const words = wording.toLowerCase().match(/[\u3040-\u9fff]|[\p{L}\p{N}]+/gu) ?? [];
  return words.map((word) => (word.length > 3 ? word.replace(/(?<!s)s$/, '') : word));
}

/** Makes the function that profiles a sentence's wording, given every text of both versions. Rare words weigh most. */
export function profiler(texts: string[]): (wording: string) => Profile {
  const wordings = [...new Set(texts)].map(wordingOf);
  const uses = new Map<string, number>();
  for (const wording of wordings)
    for (const word of new Set(wordsOf(wording))) uses.set(word, (uses.get(word) ?? 0) + 1);
  const startOf = (wording: string): string => wording.slice(0, wording.lastIndexOf(': ') + 1);
  const starts = groupBy(wordings, startOf);
  const weigh = (text: string): Words => {
    const weight = (word: string): number =>
      SMALL_WORDS.has(word) ? SMALL_WEIGHT : 1 + Math.log10(wordings.length / (uses.get(word) ?? 1));
    return new Map(wordsOf(text).map((word) => [word, weight(word)]));
  };
  return (wording) => {
    const start = startOf(wording);
    const isShared = start !== '' && (starts.get(start)?.length ?? 0) > 2;
    return { whole: weigh(wording), own: isShared ? weigh(wording.slice(start.length)) : undefined };
  };
}

function overlap(a: Words, b: Words): number {
  let [shared, sizeA, sizeB] = [0, 0, 0];
  for (const [word, weight] of a) {
    sizeA += weight;
    if (b.has(word)) shared += weight;
  }
  for (const weight of b.values()) sizeB += weight;
  // Partly by the shorter text alone, since a sentence that only gained or lost a clause is still that sentence.
  return shared === 0 ? 0 : (0.7 * (2 * shared)) / (sizeA + sizeB) + (0.3 * shared) / Math.min(sizeA, sizeB);
}

/** From 0 to 1. Two items of a list are no more alike for sharing their lead-in. */
export function similarity(a: Profile, b: Profile): number {
  const whole = overlap(a.whole, b.whole);
  if (!a.own && !b.own) return whole;
  const own = overlap(a.own ?? a.whole, b.own ?? b.whole);
  return own < whole && a.own && b.own ? own : (own + whole) / 2;
}
