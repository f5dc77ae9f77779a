import fc from 'fast-check';
import { expect, test } from 'vitest';
import { citedFiles, referenceTests } from '../../src/tests/reference.js';
import { indexTests, resolveReference } from '../../src/tests/resolve.js';
import { runs, soup, TIMEOUT } from './runs.js';

const LANGUAGES = {
  'a.ts': 'javascript',
  'p/a.ts': 'javascript',
  'p > q/a.ts': 'javascript',
  'p/a.py': 'python',
  'p/a_test.go': 'go',
  'src/a.rs': 'rust',
  'p/A.java': 'java',
};
const WORDS = ['a', 'b', 'é', 'e\u0301', '😀', '__proto__', 'constructor'];
const MARKS = [' > ', '>', ' ', ' #1', ' #2', '\n', '${a}', '%s', '`', '\\', '/', '::', '.', '[', ']', '(', ')', '*'];

/** The tests of some files, with groups and names that `title` makes. */
const suites = (title) =>
  fc
    .dictionary(
      fc.constantFrom(...Object.keys(LANGUAGES)),
      fc.array(fc.record({ groups: fc.array(title, { maxLength: 3 }), name: title, line: fc.constant(1) }), {
        minLength: 1,
      }),
      { minKeys: 1 },
    )
    .map((files) => Object.entries(files).flatMap(([file, found]) => referenceTests(file, LANGUAGES[file], found)));
const wild = suites(soup([...WORDS, ...MARKS], 3));

test('a full reference names its test and its file, whatever the titles hold', { timeout: TIMEOUT }, () => {
  const property = fc.property(wild, (tests) => {
    const index = indexTests(tests);
    for (const test of tests) {
      expect(resolveReference(index, test.ref).test).toBe(test);
      expect(citedFiles([test.file], [test.ref])).toEqual([test.file]);
    }
  });
  fc.assert(property, runs(200));
});

test('any text is a reference that is found, ambiguous or missing', { timeout: TIMEOUT }, () => {
  const property = fc.property(wild, soup([...Object.keys(LANGUAGES), ...WORDS, ...MARKS], 8), (tests, ref) => {
    const { test, candidates, suggestions } = resolveReference(indexTests(tests), ref);
    const named = candidates ?? suggestions ?? [test];
    expect(named.filter((one) => !tests.includes(one))).toEqual([]);
    expect(new Set(named).size).toBe(named.length);
    if (candidates) expect(candidates.length).toBeGreaterThan(1);
  });
  fc.assert(property, runs(1000));
});

test('a reference with groups left out slides to no test but one of just that title', { timeout: TIMEOUT }, () => {
  const plain = suites(fc.constantFrom('a', 'b', 'c d', 'constructor'));
  const kept = fc.array(fc.boolean(), { minLength: 3, maxLength: 3 });
  const property = fc.property(plain, fc.nat(), kept, (tests, at, keeps) => {
    const meant = tests[at % tests.length];
    const title = [...meant.groups.filter((_, index) => keeps[index]), meant.name];
    const { test, candidates = [test] } = resolveReference(indexTests(tests), [meant.file, ...title].join(' > '));
    if (candidates.includes(meant)) return;
    for (const other of candidates) expect([other.file, ...other.groups, other.name]).toEqual([meant.file, ...title]);
  });
  fc.assert(property, runs(500));
});
