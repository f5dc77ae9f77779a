import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { withListedTests } from '../../src/tests/listings/listed-tests.js';
import { referenceTests } from '../../src/tests/reference.js';
import { sandbox } from '../helpers/sandbox.js';

const sample = (name) => readFileSync(join(import.meta.dirname, '../fixtures/results', name), 'utf8');
const listed = (files, parsed = []) =>
  withListedTests({ root: sandbox(files).root, config: { tests: { listings: ['list*'] } } }, parsed);
const refs = (tests) => tests.map(({ ref }) => ref);
const mtest = (...cases) =>
  [{ e: 'program' }, ...cases.map((item) => ({ e: 'case', ...item })), { e: 'done' }]
    .map((event) => JSON.stringify(event))
    .join('\n');
const declare = (file, language, groups, name, more) =>
  referenceTests(file, language, [{ groups, name, line: 900, endLine: 900, ...more }]);

describe('listings', () => {
  it.each([
    ['pytest/list.txt', 16, 'tests/test_frame.py > tests.test_frame.TestOuter.TestInner > test_deep'],
    ['go/list.txt', 8, 'list > example.com/demo/other > TestPasses'],
    ['cargo/list.txt', 11, 'list > tests::inner::deep'],
    ['googletest/list.txt', 11, 'list > Small/Size > IsEven/1'],
    ['googletest/list.xml', 11, 'test/frame_test.cc > Typed/0 > Passes'],
    ['vitest/list-locations.json', 14, 'test/frame.test.ts > outer > inner group > deep'],
  ])('supply the names in %s', (name, count, ref) => {
    const tests = listed({ list: sample(name), 'test/frame.test.ts': '' });
    expect(refs(tests)).toContain(ref);
    expect(tests).toHaveLength(count);
  });

  it('may hold one name a line', () => {
    expect(refs(listed({ list: '# A comment\nfirst one\r\n\ntest/a.exs > second\n' }))).toEqual([
      'list > first one',
      'test/a.exs > second',
    ]);
  });

  it('take marks and ids from mtest', () => {
    const list = mtest({
      id: 'a/b',
      file: 'C:\\ci\\t\\a.c',
      line: 4,
      clauses: ['P1', 'wire-0123abcd'],
      expect: 'fail',
    });
    expect(listed({ list, 't/a.c': '' })).toEqual([
      {
        ref: 't/a.c > a/b',
        file: 't/a.c',
        language: 'listing',
        groups: [],
        name: 'a/b',
        line: 4,
        endLine: 4,
        mark: 'fails',
        covers: [{ id: 'wire-0123abcd', line: 4 }],
      },
    ]);
  });

  it('leave out what parsing found, and pass their ids on to it', () => {
    const parsed = [
      ...declare('a.cc', 'cpp', ['Frame'], 'Passes'),
      ...declare('src/wire.rs', 'rust', ['tests'], 'sizes', { parameterised: true }),
      ...declare('a.test.ts', 'javascript', [], 'size %i is even', { parameterised: true }),
    ];
    const files = {
      list1: mtest({ id: 'Frame/Passes', file: 'a.cc', clauses: ['wire-0123abcd'] }),
      list2: 'wire::tests::sizes::case_1: test\nother::tests::sizes: test\n',
      list3: JSON.stringify([{ name: 'size 2 is even', file: 'a.test.ts' }]),
    };
    const tests = listed(files, parsed);
    expect(refs(tests)).toEqual([...refs(parsed), 'list2 > other::tests::sizes']);
    expect(tests[0].covers).toEqual([{ id: 'wire-0123abcd', line: 900 }]);
  });

  it('are refused when missing, empty or cut off', () => {
    expect(() => listed({})).toThrow('No file matches');
    expect(() => listed({ list: '\n' })).toThrow('names no tests');
    expect(() => listed({ list: '{"e":"case","id":"a"}\n' })).toThrow('cut off');
  });
});
