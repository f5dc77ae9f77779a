import { groupBy } from '../model/collections.js';
import type { Report, Result } from '../model/result.js';
import type { Test } from '../model/test.js';
import { namerOf } from './names/index.js';
import type { Fit, Located, Naming, Unit } from './names/naming.js';

export interface Claimant {
  test: Test;
  fit: Fit;
}

/** The tests that a result bears on. */
export interface Claimants {
  /** It is the result of one of these, and nothing tells which. */
  owners: Claimant[];
  /** Their names could be filled in to give it too, though less closely. */
  rivals: Test[];
  /** It is the result of a subtest of these. */
  parents: Test[];
}

export interface Claimed extends Claimants {
  result: Result;
  report: Report;
}

/** The same for each repeat of a reported case. */
export const caseOf = ({ container, groups = [], name }: Result): string => [container, ...groups, name].join('\0');

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];
const pathOf = (file: string, titles: string[]): string => [file, ...titles].join('\0');

function best<Item>(items: Item[], score: (item: Item) => number): Item[] {
  const top = items.reduce((most, item) => Math.max(most, score(item)), -Infinity);
  return items.filter((item) => score(item) === top);
}

function choose(fitting: Claimant[], { result }: Located): Claimants {
  const parents = fitting.filter(({ fit }) => fit.within).map(({ test }) => test);
  const placed = best(
    fitting.filter(({ fit }) => !fit.within),
    ({ fit }) => fit.place,
  );
  const { line = 0 } = result;
  const atLine = placed.filter(({ test }) => test.line <= line && line <= test.endLine);
  const possible = atLine.length > 0 ? atLine : placed;
  const owners = best(possible, ({ fit }) => fit.literal ?? Infinity);
  const beside = new Set(owners.map(({ test }) => pathOf(test.file, test.groups)));
  const rivals = possible.filter(
    (claimant) => !owners.includes(claimant) && beside.has(pathOf(claimant.test.file, claimant.test.groups)),
  );
  return { owners, rivals: rivals.map(({ test }) => test), parents };
}

/** Makes the function that finds a result's tests. Each test is filed under its rarest word, so that few are compared. */
export function claimantFinder(tests: Test[], units: Map<string, Unit>): (located: Located) => Claimants {
  const groups = new Set(tests.map(({ file, groups }) => pathOf(file, groups)));
  const named = tests.map((test, order) => {
    const isParent =
      tests[order + 1]?.file === test.file &&
      (tests[order + 1]?.line ?? 0) <= test.endLine &&
      groups.has(pathOf(test.file, [...test.groups, test.name]));
    return { test, order, naming: namerOf(test.language)(test, { unit: units.get(test.file), isParent }) };
  });
  const uses = groupBy(
    named.flatMap(({ naming }) => naming.keys.flatMap(wordsOf)),
    (word) => word,
  );
  const keyOf = (text: string): string => best(wordsOf(text), (word) => -(uses.get(word)?.length ?? 0))[0] ?? '';
  const filed = named.flatMap((item) => [...new Set(item.naming.keys.map(keyOf))].map((key) => ({ key, item })));
  const index = groupBy(filed, ({ key }) => key);

  return (located) => {
    const { name, container = '', groups = [], aliases = [] } = located.result;
    const words = new Set(['', ...wordsOf([container, ...groups, name, ...aliases].join(' '))]);
    const candidates = new Set<{ test: Test; order: number; naming: Naming }>();
    for (const word of words) for (const { item } of index.get(word) ?? []) candidates.add(item);
    const fitting = [...candidates].flatMap(({ test, order, naming }) => {
      const fit = naming.fit(located);
      return fit ? { test, fit, order } : [];
    });
    return choose(
      fitting.sort((a, b) => a.order - b.order),
      located,
    );
  };
}
