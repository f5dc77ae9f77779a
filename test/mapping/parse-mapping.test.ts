import { describe, expect, it } from 'vitest';
import { parseMapping } from '../../src/mapping/parse-mapping.js';

const parse = (text) => parseMapping([{ file: 'm.json5', text }]);
const entry = (text) => parse(`{ version: 1, requirements: { a: ${text} } }`);
const rule = (text) => parse(`{ version: 1, rules: [${text}] }`);
const messages = ({ findings }) => findings.map(({ message }) => message);

describe('an entry', () => {
  it('is tested by default, and keeps the place of each reference', () => {
    expect(entry(`{\n tests: ['t > x'], note: 'n', issue: 12 }`).entries).toEqual([
      {
        id: 'a',
        place: { file: 'm.json5', line: 1, column: 31 },
        status: 'tested',
        tests: [{ ref: 't > x', place: { file: 'm.json5', line: 2, column: 10 } }],
        note: 'n',
        issue: '12',
      },
    ]);
  });

  it.each([
    ['N/A', 'n/a'],
    ['na', 'n/a'],
    ['not applicable', 'n/a'],
    ['Not_Applicable', 'n/a'],
    ['n-a', 'n/a'],
    ['Tested', 'tested'],
    [' GAP ', 'gap'],
  ])('reads the status %s', (written, status) => {
    const { entries, findings } = entry(`{ status: '${written}', reason: 'r', tests: ['t > x'] }`);
    expect([entries[0].status, findings]).toEqual([status, []]);
  });

  it.each([
    [`{ tests: [] }`, 'has an empty list of "tests"'],
    [`{ tests: 't > x' }`, 'needs a list for "tests"'],
    [`{ tests: ['t > x', 1] }`, 'has a value in "tests" that is empty or not text'],
    [`{ status: 'tested' }`, 'is tested, but names no tests'],
    [`{ status: 'partial', reason: 'r' }`, 'is partial, but names no tests'],
    [`{ status: 'partial', tests: ['t > x'] }`, 'is partial, but gives no reason'],
    [`{ status: 'n/a' }`, 'is n/a, but gives no reason'],
    [`{ status: 'app' }`, 'is app, but gives no reason'],
    [`{ status: 'deviation' }`, 'is deviation, but gives no reason'],
    [`{ status: 'gap' }`, 'is gap, but gives no reason'],
    [`{ status: 'gap', reason: ' ' }`, 'has an empty "reason"'],
    [`{ status: 'unmapped' }`, 'has the unknown status "unmapped"'],
    [`{ status: null, tests: ['t > x'] }`, 'needs text for "status"'],
    [`{ reason: 'r' }`, 'has a reason, but no status and no tests'],
    [`{ sameAs: 'b', status: 'gap' }`, 'has both a status and sameAs'],
    [`{ status: 'app', reson: 'r' }`, 'has the unknown field "reson"'],
    [`{ tests: ['t > x'], tests: ['t > y'] }`, 'has the field "tests" twice'],
    [`'t > x'`, 'is not an object'],
  ])('is invalid as %s', (text, problem) => {
    const mapping = entry(text);
    expect(messages(mapping)).toEqual([`The entry for a ${problem}.`]);
    expect(mapping.entries[0].invalid).toBe(true);
  });

  it('gets a hint for a misspelt field or status', () => {
    const remedies = entry(`{ test: [], status: 'gpa' }`).findings.map(({ remedy }) => remedy.split('? ')[0]);
    expect(remedies).toEqual(['Did you mean "tests"', 'Did you mean "gap"']);
  });
});

describe('a rule', () => {
  it('takes one value or a list, and levels in any spelling', () => {
    const [read] = rule(`{ page: 'a', level: ['must not', 'Shall'], status: 'NA', reason: 'r' }`).rules;
    expect(read).toMatchObject({ page: ['a'], level: ['MUST NOT', 'MUST'], status: 'n/a' });
    for (const level of ['should-not', 'SHOULD_NOT', 'ShouldNot'])
      expect(rule(`{ level: '${level}', status: 'gap', reason: 'r' }`).rules[0].level).toEqual(['SHOULD NOT']);
  });

  it.each([
    [`{ page: 'a', status: 'tested', tests: ['t > x'] }`, 'gives the status tested, which no rule can'],
    [`{ status: 'gap', reason: 'r' }`, 'has no selector'],
    [`{ page: 'a', reason: 'r' }`, 'has no status'],
    [`{ page: 'a', status: 'gap' }`, 'is gap, but gives no reason'],
    [`{ page: [], status: 'gap', reason: 'r' }`, 'has an empty list of "page"'],
    [`{ level: 'MIGHT', status: 'gap', reason: 'r' }`, 'has the unknown level "MIGHT"'],
    [`{ pgae: 'a', level: 'MAY', status: 'gap', reason: 'r' }`, 'has the unknown field "pgae"'],
    [`7`, 'is not an object'],
  ])('is left out as %s', (text, problem) => {
    const mapping = rule(text);
    expect([messages(mapping), mapping.rules]).toEqual([[`This rule ${problem}.`], []]);
  });
});

describe('a mapping file', () => {
  it('loses nothing under a repeated key', () => {
    const one = `rules: [{ page: 'a', status: 'gap', reason: 'r' }]`;
    const { entries, rules } = parse(
      `{ version: 1, requirements: { a: {} }, ${one}, requirements: { b: {} }, ${one} }`,
    );
    expect([entries.map(({ id }) => id), rules.length]).toEqual([['a', 'b'], 2]);
  });

  it.each([
    ['{ version: 1,, }', 'does not parse'],
    ['[]', 'is an object'],
    ['{}', 'does not have version 1'],
    ['{ version: 2 }', 'has version 2'],
    ['{ version: 1, requirments: {} }', 'Unknown field "requirments"'],
    ['{ version: 1, requirements: [] }', 'is not an object'],
    ['{ version: 1, rules: {} }', 'is not a list'],
  ])('is refused as %s', (text, message) => {
    const error = { name: 'InputError', file: 'm.json5', line: 1, message: expect.stringContaining(message) };
    expect(() => parse(text)).toThrow(expect.objectContaining(error));
  });
});

it('reads the usual syntax entry by entry, with the result of the full parser', () => {
  const text = `{
  version: 1,
  rules: [{ page: 'a', requirements: { x: {} } }],
  'requirements': { a: { tests: ['t > x'], requirements: { b: {} } }, c: { status: 'gpa' }, d: [] },
  requirements: { a: { sameAs: 'c' } },
}`;
  const mapping = parse(text);
  expect(mapping.entries.map(({ id }) => id)).toEqual(['a', 'c', 'd', 'a']);
  // Only the full parser knows these. The second shows after all entries were read once.
  expect(parse(text.replace('version: 1,', 'version:+1,'))).toEqual(mapping);
  expect(parse(`${text}\u00a0`)).toEqual(mapping);
});
