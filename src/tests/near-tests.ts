import { distance } from 'fastest-levenshtein';
import { compareText } from '../model/collections.js';
import type { Test } from '../model/test.js';
import { foldPath, pathCuts, PLACEHOLDER, SEPARATOR } from './reference.js';
import { lookupBy, type TestIndex } from './test-index.js';

const SUGGESTIONS = 3;
/** Only so many tests are compared with a reference, so that thousands of broken references stay quick. */
const COMPARED = 40;
const NEAR_IN_FILE = 0.5;
const NEAR_ELSEWHERE = 0.8;

function words(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

const byWord = lookupBy((test) => words(test.name));
const byName = lookupBy((test) => [test.name.toLowerCase()]);

/** The tests worth comparing: those of that name, then those that share its rarest words. */
function shortlist(tests: Test[], name: string): Test[] {
  if (tests.length <= COMPARED) return tests;
  const lists = words(name).map((word) => byWord(tests, word));
  const chosen = new Set<Test>();
  for (const list of [byName(tests, name), ...lists.sort((a, b) => a.length - b.length)]) {
    for (const test of list) if (chosen.add(test).size === COMPARED) return [...chosen];
  }
  return [...chosen];
}

/** From 0 to 1. A title that only gained or lost words at its ends is near, however many. */
function likeness(a: string, b: string, least = 0): number {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  const share = short.length / (long.length || 1);
  if (short.length >= 4 && long.includes(short)) return Math.max(share, 0.6 + share / 4);
  return share < least ? 0 : 1 - distance(a, b) / (long.length || 1);
}

/** Whether `name` could be what a runner prints for one case of the template. */
function isCaseOf(name: string, template: string): boolean {
  const parts = template.split(PLACEHOLDER);
  let at = 0;
  const inOrder = (part: string): boolean => {
    const found = name.indexOf(part, at);
    at = found + part.length;
    return found !== -1;
  };
  return parts.length > 1 && parts.join('').trim().length >= 4 && parts.every(inOrder);
}

/** What a reference that names no test may have meant, likeliest first: a renamed test, or a moved one. */
export function nearTests(index: TestIndex, ref: string): Test[] {
  const [path, title] = pathCuts(ref)[0] ?? [ref, undefined];
  const inFile = index.testsAt(path) ?? [];
  if (title === undefined && inFile.length > 0) return inFile.slice(0, SUGGESTIONS);
  const whole = (title ?? ref).trim().toLowerCase();
  // A name as a runner prints it ends in the method.
  const joint = ref.includes(SEPARATOR) || /\s/.test(whole) ? SEPARATOR : /::|[.#/]/;
  const name = whole.split(joint).at(-1) ?? '';
  const wanted = `${foldPath(path).toLowerCase()}${SEPARATOR}${whole}`;

  const near = (tests: Test[], least: number, bonus: number): { test: Test; score: number }[] =>
    shortlist(tests, name).flatMap((test) => {
      const own = test.name.toLowerCase();
      const cited = own.includes(SEPARATOR) ? whole : name;
      const score = Math.max(likeness(cited, own, least), isCaseOf(cited, own) ? NEAR_ELSEWHERE : 0);
      return score < least ? [] : [{ test, score: score + bonus }];
    });
  const here = near(inFile, NEAR_IN_FILE, 0.05);
  const all = here.some(({ score }) => score > 0.95) ? here : [...here, ...near(index.tests, NEAR_ELSEWHERE, 0)];
  const best = Math.max(...all.map(({ score }) => score));
  const ranked = all
    .filter(({ score }) => score > best - 0.15)
    // The path and the groups decide between tests of like names.
    .map(({ test, score }) => ({ test, score: score + likeness(wanted, test.ref.toLowerCase()) / 4 }))
    .sort((a, b) => b.score - a.score || compareText(a.test.ref, b.test.ref));
  return [...new Set(ranked.map(({ test }) => test))].slice(0, SUGGESTIONS);
}
