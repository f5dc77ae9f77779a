import { describe, expect, it } from 'vitest';
import type { Test } from '../../src/model/test.js';
import { findTests } from '../../src/tests/find.js';
import { sandbox } from '../helpers/sandbox.js';
import { projectAt } from './project.js';

const testsAt = async (root: string): Promise<Test[]> =>
  (await findTests(projectAt(root, { wrappers: ['verifies', 'harness.scenario'] }))).tests;
const testsOf = (files: Record<string, string>): Promise<Test[]> => testsAt(sandbox(files).root);

/** A file's name, and what stands around the code of a test in it. */
const FILES = {
  js: ['a.test.ts', '', ''],
  python: ['test_a.py', 'import pytest\nfrom ddt import data\nfrom parameterized import parameterized\n', '\n'],
  java: ['ATest.java', 'class ATest {\n', '\n}'],
  kotlin: ['ATest.kt', 'class ATest {\n', '\n}'],
  csharp: ['ATests.cs', 'public class ATests {\n', '\n}'],
  php: ['ATest.php', '<?php\nclass ATest extends TestCase {\n', '\n}'],
  pest: ['ATest.php', '<?php\n', ''],
  go: ['a_test.go', 'package a\n', '\n'],
  rust: ['a.rs', '', ''],
  cpp: ['a_test.cc', '', ''],
  zig: ['a.zig', '', ''],
  ruby: ['a_spec.rb', 'describe "a" do\n', '\nend'],
  bats: ['a.bats', '', '\n'],
  swift: ['ATests.swift', 'class ATests: XCTestCase {\n', '\n}'],
} as const;
type Kind = keyof typeof FILES;

async function lastTest(kind: Kind, code: string): Promise<Test> {
  const [file, before, after] = FILES[kind];
  const test = (await testsOf({ [file]: before + code + after })).at(-1);
  if (!test) throw new Error('No test was found.');
  return test;
}

const PY = '\ndef test_a(x): check(x)';
const mark = (rows: string): string => `@pytest.mark.parametrize("x", ${rows})`;
const JAVA = ' @ParameterizedTest void a(int x) { check(x); }';
const CS = '\npublic void A(int x) { Check(x); }';
const PHP = ' public function testA($x) { check($x); }';

describe('rows', () => {
  it.each<[Kind, string, number]>([
    ['js', "it.each([1, 2, /* 3, */ ...more, 4])('a', f)", 3],
    ['js', "const R = [[1, 2], [3, 4]] as const; describe.each(R)('g', () => { test.for([1, 2, 3])('a', f) })", 6],
    ['js', "it.each`\n a | b\n ${1} | ${2}\n ${3} | ${4}\n`('a', f)", 2],
    ['js', 'for (const a of [1, 2]) for (const b of [1, 2, 3]) { it(`${a} ${b}`, () => { return f() }) }', 6],
    ['js', '[1, 2].forEach((a) => describe(a, () => { [1, 2].map((b) => it(b, f)) }))', 4],
    ['js', 'const R = { a: 1, b: 2, ...c }; for (const [k] of Object.entries(R)) it(k, f)', 2],
    ['js', "describe.each([1, 2, 3])('g', (a) => { if (a > 1) it.each([1, 2])('a', f) })", 2],
    ['js', "describe.each(unknown)('g', () => { it.each([1, 2])('a', f) })", 2],
    ['js', "Deno.test('g', async (t) => { for (const a of [1, 2]) await t.step(a, f) })", 2],
    ['python', mark('[1, 2, *more, pytest.param(3)]') + PY, 3],
    ['python', `R = (1, 2)\n${mark('R')}\n${mark('range(3)')}\n${mark('unknown()')}${PY}`, 6],
    [
      'python',
      `pytestmark = [${mark('[1, 2]').slice(1)}]\n${mark('[1, 2, 3]')}\nclass TestA:\n  def test_a(s): f()`,
      6,
    ],
    ['python', `@parameterized.expand([("a", 1), ("b", 2)])${PY}`, 2],
    ['python', `@data(1, 2, 3)${PY}`, 3],
    ['java', `@NullSource @ValueSource(strings = {"a,b", /* "c", */ "d",})${JAVA}`, 3],
    ['java', `@CsvSource(value = {"a, b", "1, 2", "3, 4"}, useHeadersInDisplayName = true)${JAVA}`, 2],
    ['java', `@CsvSource(textBlock = """\n  # head\n  1, 2\n\n  3, 4\n  """)${JAVA}`, 2],
    ['java', '@RepeatedTest(value = 4, name = "a") void a() { f(); }', 4],
    ['kotlin', '@ParameterizedTest @ValueSource(ints = [1, 2]) @CsvSource("1", "2")\nfun a(x: Int) { f(x) }', 4],
    ['csharp', `[Theory, InlineData(1), InlineData(2)] [InlineData( 2 )] [InlineData(3, Skip = "no")]${CS}`, 2],
    ['csharp', `[TestCase(1)]\n#if NET\n[TestCase(2)]\n#else\n[TestCase(3)]\n#endif\n[TestCase(4)]${CS}`, 2],
    ['csharp', `[TestMethod] [DataRow(1)] [DataRow(2)]${CS}`, 2],
    ['rust', '#[rstest] #[case(1)] #[case::two(2)] #[cfg(unix)] #[case(3)] fn a(#[case] x: u8) { f(x) }', 2],
    ['rust', '#[test_case(1)] #[test_case(2 ; "two")] fn a(x: u8) { f(x) }', 2],
    ['php', `#[TestWith([1])] #[TestWith([2])]${PHP}`, 2],
    ['php', `/**\n * @testWith [1]\n *   [2]\n */${PHP}`, 2],
    ['php', `static function p() { return ['a' => [1], 'a' => [2], [3], ...more()]; } #[DataProvider('p')]${PHP}`, 2],
    ['php', `function p() { yield 'a' => [1]; yield [2]; if (x()) yield [3]; } /** @dataProvider p */${PHP}`, 2],
    ['pest', "it('a', fn ($x) => f($x))->with([1, 2])->with(['a', 'b', 'c']);", 6],
    ['ruby', '%w[a b].each do |x|\n context x do\n [1, 2, *more].each { |y| it("a") { f } }\n end\n end', 4],
    ['ruby', 'R = { a: 1, b: 2 }.freeze\nR.each { |k, v| define_method("test_#{k}") { f } }', 2],
    ['swift', '@Test("a, b", arguments: ["a,b", "c", "c", /* "d" */], 1...3) func a(x: String, y: Int) { f() }', 6],
  ])('are counted in %s: %s', async (kind, code, rows) => {
    expect(await lastTest(kind, code)).toMatchObject({ rows, parameterised: true });
  });

  it.each<[Kind, string]>([
    ['js', "it.each([1, 2].filter(f))('a', f)"],
    ['js', "let R = [1, 2]; it.each(R)('a', f)"],
    ['js', "const R = [1, 2]; R.pop(); it.each(R)('a', f)"],
    ['js', "const [R] = [a, b]; it.each(R)('a', f)"],
    ['js', "const R = [1, 2]; export function g(R) { it.each(R)('a', f) }"],
    ['js', 'for (const a of [1, 2]) if (a > 1) it(a, f)'],
    ['js', 'for (const a of [1, 2]) { if (a > 1) continue; it(a, f) }'],
    ['js', 'for (const a of [1, 2]) { it(a, f); if (a) break }'],
    ['js', 'for (const a of [1, 2]) for (const b of g(a)) it(b, f)'],
    ['js', 'for (const a of [1, 2]) verifies(a, f)'],
    ['js', '[1, 2].forEach((a) => { if (a) return; it(a, f) })'],
    ['js', "describe.each([1, 2])('g', (a) => { if (a) return; it('a', f) })"],
    ['js', "describe.each([1, 2])('g', (a) => { it.each(a.rows)('a', f) })"],
    ['python', mark('[x for x in (1, 2) if x]') + PY],
    ['python', `R = [1, 2]\nif a:\n  R = [1]\n${mark('R')}${PY}`],
    ['python', `R = [1, 2]\nR.remove(1)\n${mark('R')}${PY}`],
    ['python', `if a:\n  pass\nelse:\n  pytestmark = ${mark('[1, 2]').slice(1)}${PY}`],
    ['python', `pytestmark = ${mark('[1, 2]').slice(1)}\nclass TestA(unittest.TestCase):\n  def test_a(s): f()`],
    ['java', `@EnumSource(mode = EXCLUDE, names = {"A", "B"})${JAVA}`],
    ['java', `@CsvSource(textBlock = """\n  'a\n  b', 1\n  """)${JAVA}`],
    ['csharp', `[Theory] [MemberData(nameof(A))] [MemberData(nameof(B))]${CS}`],
    ['php', `static function p() { if (x()) return [[1]]; return [[1], [2]]; } #[DataProvider('p')]${PHP}`],
    ['ruby', '[1, 2].each do |x|\n next if x\n it("a") { f }\n end'],
    ['ruby', '[1, 2].each { |x| it("a") { f } if x }'],
    ['ruby', '[1, 2].each { |x| it("a", if: x) { f } }'],
    ['ruby', '[1, 2].each { |x| define_method("test_a") { f } }'],
    ['swift', '@Test(arguments: [1, 2].filter(f) + [3, 4].filter(f)[0]) func a(x: Int) { f() }'],
  ])('are left out in doubt in %s: %s', async (kind, code) => {
    expect(await lastTest(kind, code)).not.toHaveProperty('rows');
  });
});

describe('a body', () => {
  it.each<[Kind, string, string[], string[]]>([
    [
      'js',
      "it('a', async (done) => §)",
      ['{}', '{ /* f() */ return; }', 'done()', 'undefined'],
      ['f()', '{ done(e) }'],
    ],
    ['js', "Deno.test({ name: 'a', fn() { § } })", ['// f()\n', 'await Promise.resolve()'], ['return f()']],
    ['js', "verifies('a', §)", ['() => {}', "() => {}, { title: 'b' }"], ['named', 'value, () => {}']],
    ['python', 'def test_a():\n  §', ['pass', '...', '"""f()"""\n  # f()\n  return None'], ['passes()', 'f"{f()}"']],
    ['python', '§\ndef test_a(): ...', ['@slow'], ['@abc.abstractmethod']],
    ['java', '@Test void a()§', [' { /* f(); */ }', ' { return; }'], [';', ' { returned(); }']],
    ['kotlin', '@Test fun a() §', ['{ }', '= runTest { }', '= Unit'], ['= runTest { f() }', '= f()']],
    [
      'csharp',
      '[Fact] public Task A() §',
      ['{ }', '=> Task.CompletedTask;'],
      ['=> F();', '{\n#if A\n#else\nF();\n#endif\n}'],
    ],
    [
      'php',
      'public function testA()§',
      [' { # f();\n }', ' { $this->expectNotToPerformAssertions(); }'],
      [' { f(); }'],
    ],
    ['pest', "it('a'§;", [', function () {})', ', fn () => null)'], [')->assertTrue(true)', ', fn () => f())']],
    ['go', 'func TestA(t *testing.T) { § }', ['', 't.Parallel()', 't.Run("a", func(t *testing.T) {})'], ['t.Fail()']],
    ['go', 'func f(t *testing.T) {}\nfunc TestA(t *testing.T) { § }', ['_ = t'], ['t.Run("a", f)', 't.Run("a", g())']],
    ['rust', '#[test] fn a() { § }', ['', '/* f(); */ Ok(())'], ['todo!()', 'Ok(f())']],
    ['rust', 'macro_rules! m { ($n:ident) => { #[test] fn $n() { § } } }\nm!(a);', [''], ['f();']],
    ['cpp', 'TEST(A, B) { § }', ['', 'SUCCEED();', '\n#if 0\nf();\n#endif\n'], ['f();']],
    ['zig', 'test "a" { § }', ['// f();\n', 'return;'], ['try f();']],
    ['ruby', 'it "a"§', [' do\n # f\n end', ' do nil end'], ['', ', &block', ' do f end']],
    ['ruby', 'def test_a§', ['; end'], [' = f']],
    ['bats', '@test "a" {\n §\n}', [':', '# f\n true'], ['"$command"', 'true-ish']],
    ['swift', 'func testA() { § }', ['', '// f()\n return'], ['f()']],
  ])('is empty only if it does nothing in %s: %s', async (kind, code, empty, others) => {
    const flagged: string[] = [];
    for (const body of [...empty, ...others]) {
      const test = await lastTest(
        kind,
        code.replace('§', () => body),
      );
      if (test.empty) flagged.push(body);
    }
    expect(flagged).toEqual(empty);
  });
});

describe('a test that may turn', () => {
  it.each<[Kind, string, Test['mayTurn']]>([
    ['js', "(known ? test.fails : test)('a', f)", 'fails'],
    ['js', "const t = known ? it : it.failing; t.each(rows)('a', f)", 'fails'],
    ['js', "let t = it; if (known) t = it.fails; t('a', f)", 'fails'],
    ['js', "it[known ? 'fails' : 'concurrent']('a', f)", 'fails'],
    ['js', "test.failingIf(known)('a', f)", 'fails'],
    ['js', "describe('g', { fails: known }, () => { it('a', f) })", 'fails'],
    ['js', "it('a', known ? { fails: true } : {}, f)", 'fails'],
    ['js', "function verifies(n, f) { (known ? it.fails : it)(n, f) }\nverifies('a', f)", 'fails'],
    ['js', "function verifies(n, f) { it(n, f) }\nconst other = it.fails;\nverifies('a', f)", undefined],
    ['js', "it('fails', { fails: false }, () => { expect(stats.fails).toBe(0) })", undefined],
    ['js', "(known ? it.skip : it)('a', f)", undefined],
    ['js', "it.fails('a', f)", undefined],
    ['swift', 'func testA() throws { try XCTSkipIf(isLinux); f() }', 'skip'],
    ['swift', 'func testA() { f() }\noverride func setUpWithError() throws { try XCTSkipUnless(ready) }', 'skip'],
    [
      'swift',
      'func testA() throws { try b() }\nfunc b() throws { try c() }\nfunc c() throws { throw XCTSkip() }',
      'skip',
    ],
    ['swift', 'override func setUp() throws { try XCTSkipIf(a) }\n}\nclass B: ATests { func testA() { f() }', 'skip'],
    ['swift', 'override func setUp() throws { try XCTSkipIf(a) }\n}\nclass B: XCTestCase { func testA() {}', undefined],
    ['swift', 'func testA() { if isLinux { XCTExpectFailure() }; f() }', 'fails'],
    ['swift', 'func testB() throws { try XCTSkipIf(a) }\nfunc testA() { f("XCTSkip") }', undefined],
  ])('is told from its own file in %s: %s', async (kind, code, mayTurn) => {
    expect((await lastTest(kind, code)).mayTurn).toBe(mayTurn);
  });

  const CHOOSES = 'function register(n, f) { (known(n) ? test.fails : test)(n, f) }\n';
  const WRAPPER = `${CHOOSES}export function verifies(n, f) { register(n, f) }`;
  const PLAIN = `${CHOOSES}export function verifies(n, f) { test(n, f) }`;
  const CALL = "\nverifies('a', f)";
  const turnAt = async (root: string): Promise<unknown[]> =>
    (await testsAt(root)).filter(({ file }) => file === 'a.test.ts').map(({ mayTurn }) => mayTurn);

  it.each([
    [`import { verifies } from './lib/wrap.js';${CALL}`, {}],
    [`import { verifies } from './lib';${CALL}`, { 'lib/index.ts': "export * from './index'; export * from './wrap'" }],
    [`import verifies from './b';${CALL}`, { 'b.ts': "export { verifies as default } from './lib/wrap'" }],
    [`const { verifies } = require('./b');${CALL}`, { 'b.js': "module.exports = require('./lib/wrap')" }],
    [`import { verifies } from '@acme/testing';${CALL}`, {}],
    [CALL, {}],
    ["import { it } from '@/b'; it('a', f)", { 'src/b.ts': "export { verifies as it } from '../lib/wrap'" }],
    [
      "import { it } from './b'; it('a', f)",
      { 'b.ts': "import { verifies } from './lib/wrap'; export const it = verifies" },
    ],
    [
      "import * as harness from './b'; harness.scenario('a', f)",
      { 'b.ts': "export { verifies as scenario } from './lib/wrap'" },
    ],
  ])('is told from the present source of its wrapper: %s', async (source, files) => {
    const box = sandbox({ 'a.test.ts': source, 'lib/wrap.ts': WRAPPER, ...files });
    expect([await turnAt(box.root), await turnAt(box.root)]).toEqual([['fails'], ['fails']]);
    box.write({ 'lib/wrap.ts': PLAIN });
    expect(await turnAt(box.root)).toEqual([undefined]);
  });

  it('is not told from another function of the name of its wrapper', async () => {
    const files = { 'a.test.ts': `import { verifies } from './b';${CALL}`, 'b.ts': PLAIN, 'c.ts': WRAPPER };
    expect(await turnAt(sandbox(files).root)).toEqual([undefined]);
  });
});

it("gives NUnit's names of rows as written", async () => {
  const test = await lastTest('csharp', `[TestCase(1, TestName = "Odd")] [TestCase(2, TestName = "{m}_two")]${CS}`);
  expect(test.aliases).toEqual(['Odd', '{m}_two']);
});

it.each([
  ['class A(unittest.TestCase):', 'skip'],
  ['class A(unittest.IsolatedAsyncioTestCase):', undefined],
  ['class A(unittest.TestCase, metaclass=Awaits):', undefined],
  ['class A(unittest.TestCase):\n  @awaits', undefined],
  ['class A(unittest.TestCase):\n  def run(self): f()', undefined],
  ['@awaits\nclass A(unittest.TestCase):', undefined],
])('marks a coroutine as skipped where unittest never awaits it: %j', async (head, expected) => {
  expect((await lastTest('python', `import unittest\n${head}\n  async def test_a(self): await f()`)).mark).toBe(
    expected,
  );
});
