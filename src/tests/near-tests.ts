import { distance } from 'fastest-levenshtein';
import { compareText, highest } from '../model/collections.js';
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

const byWord = lookupBy(({ name, cases = [] }) => [name, ...cases].flatMap(words));
const familiesIn = lookupBy(({ parameterised, groups }) =>
  (parameterised ? groups.slice(-1) : []).map((group) => group.toLowerCase()),
);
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

/** How near a test is to a cited name, by its own name or that of a case. `whole` is the name with its groups. */
function nearness(test: Test, name: string, whole: string, least: number): number {
  const own = test.name.toLowerCase();
  const cited = own.includes(SEPARATOR) ? whole : name;
  let score = Math.max(likeness(cited, own, least), isCaseOf(cited, own) ? NEAR_ELSEWHERE : 0);
  // Go prints the spaces in a case's name as underscores.
  const spaced = (text: string): string => text.toLowerCase().replaceAll('_', ' ');
  for (const one of test.cases ?? []) score = Math.max(score, likeness(spaced(name), spaced(one), least));
  return score;
}

/** What a reference that names no test may have meant, likeliest first: a renamed test, or a moved one. */
export function nearTests(index: TestIndex, ref: string): Test[] {
  const [path, title] = pathCuts(ref)[0] ?? [ref, undefined];
  const inFile = index.testsAt(path) ?? [];
  if (title === undefined && inFile.length > 0) return inFile.slice(0, SUGGESTIONS);
  const whole = (title ?? ref).trim().toLowerCase();
  // A name as a runner prints it ends in the method.
  const joint = ref.includes(SEPARATOR) || /\s/.test(whole) ? SEPARATOR : /::|[.#/]/;
  const [name = '', ...parents] = whole.split(joint).reverse();
  const wanted = `${foldPath(path).toLowerCase()}${SEPARATOR}${whole}`;

  const near = (tests: Test[], least: number, bonus: number): { test: Test; score: number }[] =>
    shortlist(tests, name).flatMap((test) => {
      const score = nearness(test, name, whole, least);
      return score < least ? [] : [{ test, score: score + bonus }];
    });
  const here = near(inFile, NEAR_IN_FILE, 0.05);
  const all = here.some(({ score }) => score > 0.95) ? here : [...here, ...near(index.tests, NEAR_ELSEWHERE, 0)];
  // It may be a case of a family whose names only a run can tell.
  if (all.length === 0) {
    // The name of a row may hold joints itself, as a file's does.
    const families = parents.map((parent) => familiesIn(inFile.length > 0 ? inFile : index.tests, parent));
    return (families.find(({ length }) => length > 0) ?? []).slice(0, SUGGESTIONS);
  }
  const best = highest(all.map(({ score }) => score));
  const ranked = all
    .filter(({ score }) => score > best - 0.15)
    // The path and the groups decide between tests of like names.
    .map(({ test, score }) => ({ test, score: score + likeness(wanted, test.ref.toLowerCase()) / 4 }))
    .sort((a, b) => b.score - a.score || compareText(a.test.ref, b.test.ref));
  return [...new Set(ranked.map(({ test }) => test))].slice(0, SUGGESTIONS);
}
