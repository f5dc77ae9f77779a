import { describe, expect, it } from 'vitest';
import { findTests } from '../../src/tests/find.js';
import { projectFrom } from '../../src/project/project.js';
import { sandbox } from '../helpers/sandbox.js';
import { projectAt } from './project.js';

const LUA = { files: '*_spec.lua', pattern: String.raw`\bx?it\("(?<name>[^"]+)"`, skip: String.raw`\bxit\(` };

async function found(files, settings) {
  const { tests, findings } = await findTests(projectAt(sandbox(files).root, settings));
  expect(findings).toEqual([]);
  return tests;
}
const brief = (tests) => tests.map(({ line, ref, mark }) => [line, ref, mark].join(' ').trim());

describe('configured patterns', () => {
  it('find names, skips and covers, but nothing in a comment', async () => {
    const source = '-- @covers wire-0123abcd\nit("a -- b", f)\n-- it("no")\n--[[\nit("nor")\n]]\nxit("off", f)\n';
    const tests = await found({ 'lib/a_spec.lua': source, 'lib/a.lua': 'it("elsewhere")' }, { patterns: [LUA] });
    expect(brief(tests)).toEqual(['2 lib/a_spec.lua > a -- b', '7 lib/a_spec.lua > off skip']);
    expect(tests[0].covers).toEqual([{ id: 'wire-0123abcd', line: 1 }]);
  });

  it('add up within a file, and replace its built-in language', async () => {
    const patterns = [
      { files: ['test'], pattern: String.raw`^CHECK\((?<group>\w+), (?<name>\w+)` },
      { files: 'test/*.cc', pattern: String.raw`^CASE\((?<name>\w+)` },
    ];
    const tests = await found({ 'test/a.cc': 'CASE(one)\nCHECK(Wire, two)\nTEST(A, B) {}' }, { patterns });
    expect(brief(tests)).toEqual(['1 test/a.cc > one', '2 test/a.cc > Wire > two']);
  });

  it.each([
    [`pattern: '(?<name>'`, 'Unterminated group'],
    [`pattern: 'it (.*)'`, '(?<name>…)'],
    [`skip: '[', pattern: '(?<name>.)'`, 'Unterminated character class'],
  ])('refuse %s with its line', (rule, remedy) => {
    const text = `{ version: 1, specs: { wire: { dir: 'spec' } },\ntests: { patterns: [{ files: '*.lua',\n${rule} }] } }`;
    expect(() => projectFrom(sandbox({}).root, text)).toThrow(
      expect.objectContaining({ line: 3, remedy: expect.stringContaining(remedy) }),
    );
  });
});
