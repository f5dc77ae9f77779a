import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { citedFiles, referenceTests } from '../../src/tests/reference.js';
import { indexTests, resolveReference } from '../../src/tests/resolve.js';

/** Each test is given as its groups and its name. */
function testsOf(files) {
  const declare = (titles) => ({ groups: titles.slice(0, -1), name: titles.at(-1), line: 1, endLine: 1 });
  return Object.entries(files).flatMap(([file, tests]) => referenceTests(file, 'javascript', tests.map(declare)));
}

function resolver(files) {
  const index = indexTests(testsOf(files));
  return (ref) => {
    const { kind, test, candidates, suggestions } = resolveReference(index, ref);
    return [kind, ...(candidates ?? suggestions ?? [test]).map((found) => found.ref)];
  };
}

describe('a path', () => {
  const resolve = resolver({
    'a.ts': [['g', 'x']],
    'p/a.ts': [['x'], ['y']],
    'p/q/b.ts': [['x']],
    'r/b.ts': [['g', 'x']],
  });

  it('wins when it is exact, even if the test is only in a longer one', () => {
    expect(resolve('a.ts > x')).toEqual(['found', 'a.ts > g > x']);
    expect(resolve('a.ts > y')).toEqual(['missing', 'p/a.ts > y']);
  });

  it('may be any end that starts on a folder boundary', () => {
    expect(resolve('q/b.ts > x')).toEqual(['found', 'p/q/b.ts > x']);
    expect(resolve('.ts > x')[0]).toBe('missing');
  });

  it('is ambiguous when two files that end so have the test', () => {
    expect(resolve('b.ts > x')).toEqual(['ambiguous', 'p/q/b.ts > x', 'r/b.ts > g > x']);
  });

  it('may have backslashes and a leading dot', () => {
    expect(resolve('.\\p\\q\\b.ts > x')).toEqual(['found', 'p/q/b.ts > x']);
  });
});

describe('a title', () => {
  const resolve = resolver({
    't/a.ts': [
      ['g', 'h', 'one'],
      ['g', 'two'],
      ['h', 'two'],
      ['three'],
      ['g', 'three'],
      ['g > h', 'a > b'],
      ['g', 'twin'],
      ['g', 'twin'],
      ['${kind}', 'speaks ${version}'],
      ['café  au\nlait'],
    ],
  });

  it('may leave out groups, but not reorder or invent them', () => {
    for (const title of ['one', 'g > one', 'h > one']) {
      expect(resolve(`a.ts > ${title}`)).toEqual(['found', 't/a.ts > g > h > one']);
    }
    for (const title of ['h > g > one', 'k > one', 'g > h']) expect(resolve(`a.ts > ${title}`)[0]).toBe('missing');
  });

  it('is ambiguous when the rest is not unique', () => {
    expect(resolve('a.ts > two')).toEqual(['ambiguous', 't/a.ts > g > two', 't/a.ts > h > two']);
  });

  it('wins when it is whole', () => {
    expect(resolve('a.ts > three')).toEqual(['found', 't/a.ts > three']);
  });

  it('may hold the separator, and is not matched by a part', () => {
    expect(resolve('a.ts > a > b')).toEqual(['found', 't/a.ts > g > h > a > b']);
    expect(resolve('a.ts > b')[0]).toBe('missing');
  });

  it('needs an ordinal for each exact duplicate', () => {
    expect(resolve('t/a.ts > g > twin')).toEqual(['ambiguous', 't/a.ts > g > twin #1', 't/a.ts > g > twin #2']);
    expect(resolve('a.ts > twin #2')).toEqual(['found', 't/a.ts > g > twin #2']);
    for (const title of ['twin #3', 'three #1']) expect(resolve(`a.ts > ${title}`)[0]).toBe('missing');
  });

  it('is cited as the source writes a template, never as one of its cases', () => {
    for (const title of ['speaks ${version}', '`speaks ${version}`', 'kind > speaks ${version}']) {
      expect(resolve(`a.ts > ${title}`)).toEqual(['found', 't/a.ts > ${kind} > speaks ${version}']);
    }
    expect(resolve('a.ts > speaks 2')).toEqual(['missing', 't/a.ts > ${kind} > speaks ${version}']);
  });

  it('is compared without regard to white space and Unicode form', () => {
    expect(resolve('a.ts >  cafe\u0301 au lait ')).toEqual(['found', 't/a.ts > café  au lait']);
  });
});

describe('a missing test', () => {
  const filler = Array.from({ length: 500 }, (_, index) => [`returns the value ${index}`]);
  const resolve = resolver({ 'a.ts': [...filler, ['tools', 'lists the tools']], 'b.ts': [['rejects a bad cursor']] });

  it('comes with the renamed or moved test', () => {
    expect(resolve('a.ts > list the tools')).toEqual(['missing', 'a.ts > tools > lists the tools']);
    expect(resolve('gone.ts > rejects a bad cursor')).toEqual(['missing', 'b.ts > rejects a bad cursor']);
    expect(resolve('rejects a bad cursor')).toEqual(['missing', 'b.ts > rejects a bad cursor']);
    expect(resolve('b.ts')).toEqual(['missing', 'b.ts > rejects a bad cursor']);
  });

  it('comes with nothing when nothing is near', () => {
    expect(resolve('b.ts > streams progress')).toEqual(['missing']);
    expect(resolve('')).toEqual(['missing']);
  });
});

describe('a row of a Go table', () => {
  const family = (test, more) => ({ groups: [test], name: '${tt.name}', parameterised: true, ...more });
  const [known, computed] = referenceTests('a_test.go', 'go', [
    family('TestVerify', { cases: ['has expired', 'valid'] }),
    family('TestOther'),
  ]);
  const resolve = (ref) => resolveReference(indexTests([known, computed]), ref);

  it('stands for its family, also when it is cited like a subtest', () => {
    expect(resolve('a_test.go > TestVerify > has expired')).toEqual({ kind: 'found', test: known });
  });

  it.each([
    ['TestVerify/has_expird', known],
    ['TestOther/row', computed],
    ['TestOther/rows/one.txt', computed],
    ['a_test.go > TestOther > row', computed],
  ])('comes with its family when it is not known: %s', (ref, test) => {
    expect(resolve(ref)).toEqual({ kind: 'missing', suggestions: [test] });
  });
});

it('resolves every full reference to exactly its test', () => {
  const piece = fc.constantFrom('a', 'b', ' > ', ' ', ' #1', ' #2', '\n', '${a}', '`', '\\');
  const title = fc.string({ unit: piece, maxLength: 3 });
  const file = fc.constantFrom('a.ts', 'p/a.ts', 'q/p/a.ts', 'p > q/b.ts');
  const files = fc.dictionary(file, fc.array(fc.array(title, { minLength: 1, maxLength: 3 }), { size: 'medium' }));
  const property = fc.property(files, (declared) => {
    const tests = testsOf(declared);
    const index = indexTests(tests);
    for (const test of tests) {
      expect(resolveReference(index, test.ref).test).toBe(test);
      expect(citedFiles([test.file], [test.ref])).toEqual([test.file]);
    }
  });
  fc.assert(property, { seed: 2119, numRuns: 100 });
});
