import { groupBy } from '../model/collections.js';
import { wordingOf } from '../model/wording.js';

/** There is one for each word of a comparison. */
export interface Word {
  /** How many sentences hold it. */
  uses: number;
  /** How much it says. */
  weight: number;
  /** Set on each word of a text just before it is compared, which is far quicker than a set for each text. */
  heldBy?: Words;
}

interface Words {
  words: Word[];
  weight: number;
}

export interface Profile {
  whole: Words;
  /** For an item of a list or a cell of a row: its own words, without the start that it shares with the others. */
  own?: Words;
}

const SMALL_WORDS = new Set(
  'a an the of to in on for and or that this it its is are be with as by if when must should may shall not'.split(' '),
);
const SMALL_WEIGHT = 0.3;

const singular = (word: string): string =>
  word.length > 3 && word.endsWith('s') && !word.endsWith('ss') ? word.slice(0, -1) : word;

/** Makes the function that profiles a sentence's wording, given every text of both versions. Rare words weigh most. */
export function profiler(texts: string[]): (wording: string) => Profile {
  const vocabulary = new Map<string, Word>();
  function wordFor(spelling: string): Word {
    const name = singular(spelling);
    let word = vocabulary.get(name);
    if (!word) vocabulary.set(name, (word = { uses: 0, weight: 0, heldBy: undefined }));
    return word;
  }
  const wordsOf = (wording: string): Word[] => [
    ...new Set((wording.toLowerCase().match(/[\u3040-\u9fff]|[\p{L}\p{N}]+/gu) ?? []).map(wordFor)),
  ];

  const wordings = [...new Set(texts)].map(wordingOf);
  for (const wording of wordings) for (const word of wordsOf(wording)) word.uses++;
  for (const [name, word] of vocabulary) {
    word.weight = SMALL_WORDS.has(name) ? SMALL_WEIGHT : 1 + Math.log10(wordings.length / word.uses);
  }
  const startOf = (wording: string): string => wording.slice(0, wording.lastIndexOf(': ') + 1);
  const starts = groupBy(wordings, startOf);
  const weigh = (text: string): Words => {
    const words = wordsOf(text);
    return { words, weight: words.reduce((sum, { weight }) => sum + weight, 0) };
  };
  return (wording) => {
    const start = startOf(wording);
    const isShared = start !== '' && (starts.get(start)?.length ?? 0) > 2;
    return { whole: weigh(wording), own: isShared ? weigh(wording.slice(start.length)) : undefined };
  };
}

function overlap(a: Words, b: Words): number {
  for (const word of b.words) word.heldBy = b;
  let shared = 0;
  for (const word of a.words) if (word.heldBy === b) shared += word.weight;
  // Partly by the shorter text alone, since a sentence that only gained or lost a clause is still that sentence.
  return shared === 0
    ? 0
    : (0.7 * (2 * shared)) / (a.weight + b.weight) + (0.3 * shared) / Math.min(a.weight, b.weight);
}

/** From 0 to 1. Two items of a list are no more alike for sharing their lead-in. */
export function similarity(a: Profile, b: Profile): number {
  const whole = overlap(a.whole, b.whole);
  if (!a.own && !b.own) return whole;
  const own = overlap(a.own ?? a.whole, b.own ?? b.whole);
  return own < whole && a.own && b.own ? own : (own + whole) / 2;
}
