import { describe, expect, it } from 'vitest';
import { findTests } from '../../src/tests/find.js';
import { sandbox } from '../helpers/sandbox.js';
import { projectAt } from './project.js';

const found = async (files) => (await findTests(projectAt(sandbox(files).root))).tests;

describe('a Go table', () => {
  async function cases(table, loop, top = '') {
    const source = `package a\n${top}\nfunc TestA(t *testing.T) {\n${table}\nfor ${loop}\n}\n}\n`;
    const [, subtest] = await found({ 'a_test.go': source });
    return subtest.cases;
  }
  const KEYED = 'rows := []struct{ n int; name string }{{name: "a"}, {n: 1, name: "b"}}';
  const RUN = 't.Run(row.name, func(t *testing.T) { return })';
  const LOOP = '_, row := range rows {\n';

  it.each([
    [KEYED, `${LOOP}row := row\n${RUN}`, ''],
    ['rows := []struct{ n, m int; name string }{{1, 2, "a"}, {1, 2, "b"}}', LOOP + RUN, ''],
    ['', LOOP + RUN, 'type item struct{ name string }\nvar rows = []*item{{"a"}, &item{name: "b"}}'],
    ['rows := map[string]int{"a": 1, "b": 2}', 'name, n := range rows {\nt.Run(name, f)', ''],
    ['', '_, name := range []string{"a", "b"} {\nt.Run(name, f)', ''],
  ])('gives its cases when it spells them out: %#', async (table, loop, top) => {
    expect(await cases(table, loop, top)).toEqual(['a', 'b']);
  });

  it.each([
    [KEYED, `${LOOP}if row.n > 0 { continue }\n${RUN}`],
    [KEYED, `${LOOP}if row.n > 0 { ${RUN} }`],
    [KEYED, `${LOOP}row.name += "x"\n${RUN}`],
    [`${KEYED}\nrows = rows[:1]`, LOOP + RUN],
    [KEYED.replace('"b"', 'other'), LOOP + RUN],
  ])('gives no cases when a row may be left out or renamed: %#', async (table, loop) => {
    expect(await cases(table, loop)).toBeUndefined();
  });
});

it('names a Rust doctest after its item, at the line of its fence', async () => {
  const block = (info) => `/// \`\`\`${info}\n/// run();\n/// \`\`\`\n`;
  const source = `${block('')}fn even() {}\nimpl<T> Frame<T> {\n${block('no_run')}${block('json')}fn size() {}\n}`;
  const tests = await found({ 'src/lib.rs': source, 'tests/a.rs': source });
  expect(tests.map(({ ref, line, mark }) => [ref, line, mark])).toEqual([
    ['src/lib.rs > doc > even', 1, undefined],
    ['src/lib.rs > doc > Frame::size', 6, 'skip'],
  ]);
});

it('leaves out the code of others by default', async () => {
  const sources = {
    'a_test.go': 'package a\nfunc TestA(t *testing.T) {}',
    'src/a.rs': '#[test] fn a() {}',
    'src/a.zig': 'test "a" {}',
    'test/a.bats': '@test "a" { true; }',
    'test/a.cc': 'TEST(A, B) {}',
    'test/a.rb': 'it("a") { run }',
    'test/a.swift': '@Test func a() {}',
  };
  const copies = ['', 'vendor/x/', 'third_party/'].flatMap((folder) =>
    Object.entries(sources).map(([file, text]) => [folder + file, text]),
  );
  const tests = await found({ ...Object.fromEntries(copies), 'target/debug/a.rs': sources['src/a.rs'] });
  expect(tests.map(({ file }) => file)).toEqual(Object.keys(sources));
});

// With a search that starts again at each space, these would take many minutes.
it.each([
  ['a_test.cc', (text) => `TEST(A, B) { parse(R"(${text})"); GTEST_SKIP(); }`],
  ['ATests.swift', (text) => `@Test func a() { /* ${text} */\nthrow XCTSkip("no") }`],
  ['a.zig', (text) => `test "a" {\n${text.replace(/^/gm, '//')}\nreturn error.SkipZigTest; }`],
  ['a.bats', (text) => `@test "a" {\n${text.replace(/^/gm, '#')}\nskip\n}`],
])('sees a skip after a megabyte of string or comment in %s', async (file, around) => {
  const tests = await found({ [file]: around('some more words here\n'.repeat(50_000)) });
  expect(tests.map(({ mark }) => mark)).toEqual(['skip']);
});
