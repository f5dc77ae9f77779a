import fc from 'fast-check';
import { expect, it } from 'vitest';
import { idleBodies } from '../../src/tests/languages/javascript/idle-bodies.js';
import { javascript } from '../../src/tests/languages/javascript/index.js';
import { reader } from '../../src/tests/languages/javascript/reader.js';
import { parseFile } from '../../src/tests/parse.js';
import { runs, TIMEOUT } from '../fuzz/runs.js';

const whole = { ...javascript, load: async () => ({ ...reader, skim: undefined }) };
const idle = (text) => idleBodies(text, ['it']).map((body) => text.slice(...body));

const STATEMENTS = [
  'run(1)',
  'return',
  'if (x) { later(() => { return 1 }) }',
  'if (x) { return }',
  'say(\'}\', "{", "it\'s")',
  "// it's }\n",
  '/* } " */',
  'say(`} ${run(() => { a({}) })} \\` \n ${`{`}`)',
  "match(/[/'}]\\/`/)",
  "match(\n/{'/)",
  "if (x) /}'/.exec(y)",
  'a = b / c / d',
  "a = (b) / c + '/}'",
  'a = b // ,\n / c + "/}"',
  't.skip()',
  'this.skip()',
  'leave()',
  'pending()',
  'shared()',
  'check("by an alias", () => { run() })',
  'verifies("wrapped", () => { run() })',
  'it(name(() => { run() }), () => {})',
  'const local = it',
  'local("by a local alias", () => {})',
];
const HEADS = [
  'it("a", async (t) => {',
  'it("b", ({ skip: leave }) => {',
  'test.only("c", function () {',
  'describe("d", () => {',
  'check("e", () => {',
  'beforeEach(function (t) {',
  'rows.forEach((row) => {',
  't.test("f", () => {',
];
const TOPS = [
  '',
  'import { it as check } from "vitest"',
  'import check from "node:test"',
  'function shared() { it("shared", () => { run() }) }',
  'function test(name, body) { check(name, body) }\nconst check = it',
];

const { block } = fc.letrec((tie) => ({
  block: fc.array(tie('statement'), { maxLength: 4 }).map((statements) => statements.join(';\n')),
  statement: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(...STATEMENTS),
    fc.tuple(fc.constantFrom(...HEADS), tie('block')).map(([head, body]) => `${head}\n${body}\n})`),
  ),
}));

it('finds the same tests as a parse of the whole file', { timeout: TIMEOUT }, async () => {
  const files = fc.tuple(fc.constantFrom('a.ts', 'a.js'), fc.constantFrom(...TOPS), block);
  await fc.assert(
    fc.asyncProperty(files, async ([file, top, body]) => {
      const source = { file, text: `${top};\n${body}`, wrappers: ['verifies'] };
      expect(await parseFile(javascript, source)).toEqual(await parseFile(whole, source));
    }),
    runs(600),
  );
});

it('leaves out the outermost bodies that hold none of the names', () => {
  expect(idle('a(() => { it(() => {b(() => {"it"})}); c(function () {/}/}) })')).toEqual(['b(() => {"it"})', '/}/']);
});

it('leaves out nothing after a slash that it cannot tell, nor among braces that do not pair', () => {
  expect(idle('a(() => {1}); if (b) /}/.exec(c); a(() => {2})')).toEqual(['1']);
  expect(idle('a(() => {1}); {')).toEqual([]);
});

it('parses a file with JSX whole', () => {
  const text = "it('a', () => { render(<p>it's } fine, isn't it</p>) })";
  expect(reader.skim({ file: 'a.tsx', text, wrappers: [] })).toBeUndefined();
  expect(reader.skim({ file: 'a.tsx', text: "it('a', () => { render() })", wrappers: [] })).toBeDefined();
});

it('marks a test that skips itself after another function returned', async () => {
  const text = 'it("a", (t) => { if (x) { later(() => { return 1 }) }\nt.skip() })';
  const { declarations } = await parseFile(whole, { file: 'a.ts', text, wrappers: [] });
  expect(declarations[0].mark).toBe('skip');
});
