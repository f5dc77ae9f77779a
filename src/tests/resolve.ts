import { groupBy } from '../model/collections.js';
import type { Test } from '../model/test.js';
import { nearTests } from './near-tests.js';
import { printedMatches } from './printed-reference.js';
import { cuts, foldTitle, plainReference, SEPARATOR } from './reference.js';
import { lookupBy, type TestIndex } from './test-index.js';

export { indexTests } from './test-index.js';

export type Resolution =
  { kind: 'found'; test: Test } | { kind: 'ambiguous'; candidates: Test[] } | { kind: 'missing'; suggestions: Test[] };

/** A computed title may also be cited in its backticks, and a bare expression without `${}`. */
function spellings(title: string): string[] {
  const folded = foldTitle(title);
  if (!folded.includes('${')) return [folded];
  const expression = /^\$\{([^{}]+)\}$/.exec(folded)?.[1];
  return [folded, `\`${folded}\``, ...(expression ? [expression] : [])];
}

/** Each way to cite the test's own name, without its ordinal and with it. */
function citedNames(test: Test): string[] {
  const ordinal = test.ref.slice(plainReference(test.file, test).length);
  return spellings(test.name).flatMap((name) => (ordinal ? [name, (name + ordinal).trim()] : [name]));
}

const byName = lookupBy(citedNames);
const byTitle = lookupBy((test) => citedNames(test).map((name) => foldTitle([...test.groups, name].join(SEPARATOR))));
const byGroupStart = lookupBy((test) => test.groups.flatMap(spellings).map(firstPart));

function firstPart(title: string): string {
  return title.split(SEPARATOR, 1)[0] ?? '';
}

/** Whether `cited` is some of the groups, in their order. */
function hasGroups(test: Test, cited: string): boolean {
  const wanted = cited + SEPARATOR;
  const reached = new Set([0]);
  for (const group of test.groups) {
    for (const at of [...reached]) {
      for (const spelling of spellings(group)) {
        if (wanted.startsWith(spelling + SEPARATOR, at)) reached.add(at + spelling.length + SEPARATOR.length);
      }
    }
  }
  return reached.has(wanted.length);
}

function withGroupsLeftOut(tests: Test[], title: string): Test[] {
  const grouped = cuts(title).flatMap(([groups, name]) => {
    // A file may repeat one name under thousands of groups, so narrow by both before comparing.
    const named = byName(tests, name);
    return named.length ? byGroupStart(named, firstPart(groups)).filter((test) => hasGroups(test, groups)) : [];
  });
  return [...byName(tests, title), ...grouped];
}

/** Within one file a whole title wins over one with groups left out. Between files nothing wins. */
function matches(tests: Test[], title: string): Test[] {
  const whole = groupBy(byTitle(tests, title), (test) => test.file);
  if (whole.size > 0 && tests[0]?.file === tests.at(-1)?.file) return [...whole.values()].flat();
  const shortened = withGroupsLeftOut(tests, title).filter((test) => !whole.has(test.file));
  return [...[...whole.values()].flat(), ...shortened];
}

/** Every test that a reference fits. */
export function candidatesFor(index: TestIndex, ref: string): Test[] {
  const exact = index.byReference.get(ref);
  if (exact) return [exact];
  const found = cuts(ref).flatMap(([path, title]) => {
    const tests = index.testsAt(path);
    return tests ? matches(tests, foldTitle(title)) : [];
  });
  return [...new Set(found.length > 0 ? found : printedMatches(index, ref))];
}

/** The test that a reference, as a person wrote it or a runner prints it, names. */
export function resolveReference(index: TestIndex, ref: string): Resolution {
  const candidates = candidatesFor(index, ref);
  const [test] = candidates;
  if (!test) return { kind: 'missing', suggestions: nearTests(index, ref) };
  return candidates.length === 1 ? { kind: 'found', test } : { kind: 'ambiguous', candidates };
}
