import { groupBy, indexBy } from '../model/collections.js';
import type { Test } from '../model/test.js';
import { foldPath, pathEnds } from './reference.js';

export interface TestIndex {
  tests: Test[];
  byReference: Map<string, Test>;
  /** The tests of the file with exactly this path, or else of all files whose path ends so. */
  testsAt(path: string): Test[] | undefined;
}

/** Adds `item` to the list under `key`, once. */
function add<Item>(table: Map<string, Item[]>, key: string, item: Item): void {
  const items = table.get(key);
  if (!items) table.set(key, [item]);
  else if (items.at(-1) !== item) items.push(item);
}

export function indexTests(tests: Test[]): TestIndex {
  let byPath: Map<string, Test[]> | undefined;
  return {
    tests,
    byReference: indexBy(tests, (test) => test.ref),
    testsAt: (path) => (byPath ??= indexPaths(tests)).get(foldPath(path)),
  };
}

function indexPaths(tests: Test[]): Map<string, Test[]> {
  const byFile = groupBy(tests, (test) => test.file);
  const byPath = new Map<string, Test[]>();
  for (const [file, own] of byFile) {
    for (const end of pathEnds(file)) for (const test of own) add(byPath, end, test);
  }
  for (const [file, own] of byFile) byPath.set(foldPath(file), own);
  return byPath;
}

/** Looks tests up by key within a list of the index. Each list's table is built when it is first asked. */
export function lookupBy(keysOf: (test: Test) => string[]): (tests: Test[], key: string) => Test[] {
  const tables = new WeakMap<Test[], Map<string, Test[]>>();
  return (tests, key) => {
    let table = tables.get(tests);
    if (!table) {
      tables.set(tests, (table = new Map<string, Test[]>()));
      for (const test of tests) for (const own of keysOf(test)) add(table, own, test);
    }
    return table.get(key) ?? [];
  };
}
