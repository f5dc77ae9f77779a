import { utimesSync } from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { openFileStore } from '../../src/tests/file-store.js';
import { findTests } from '../../src/tests/find.js';
import { sandbox } from '../helpers/sandbox.js';
import { projectAt } from './project.js';

const TEST = "it('works', () => {});\n";
const withTests = (files) => Object.fromEntries(files.map((file) => [file, TEST]));

async function filesIn(root, config) {
  const { tests, findings } = await findTests(projectAt(root, config));
  expect(findings).toEqual([]);
  return tests.map(({ file }) => file);
}

describe('test files', () => {
  it('are found in the usual places', async () => {
    const usual = ['e2e/a.js', 'lib/__tests__/a.jsx', 'src/a.spec.tsx', 'src/a.test.ts', 'src/a_test.mjs', 'test/a.js'];
    const other = ['src/latest.ts', 'test/a.md', 'test/fixtures/a.test.ts', '.cache/a.test.ts'];
    const foreign = ['lib/node_modules/x/a.test.js', 'spec-sources/wire/a.test.js'];
    expect(await filesIn(sandbox(withTests([...usual, ...other, ...foreign])).root)).toEqual(usual);
  });

  it.each([
    ['tests/test_a.py', 'src/a.py', 'def test_a(): check()'],
    ['src/test/java/ATest.java', 'src/main/java/A.java', 'class ATest { @Test void a() { check(); } }'],
    ['src/test/kotlin/ATest.kt', 'src/main/kotlin/A.kt', 'class ATest {\n@Test fun a() { check() }\n}'],
    ['Wire.Tests/A.cs', 'Wire/A.cs', 'public class A { [Fact] public void B() { Check(); } }'],
    ['tests/ATest.php', 'src/A.php', '<?php class ATest extends TestCase { function testA() { check(); } }'],
    ['wire/a_test.go', 'wire/a.go', 'package a\nfunc TestA(t *testing.T) { check() }'],
    ['src/a.rs', 'target/a.rs', '#[test] fn a() { check(); }'],
    ['src/a_test.cc', 'src/a.cc', 'TEST(A, B) { check(); }'],
    ['src/a.zig', 'zig-out/a.zig', 'test "a" { try check(); }'],
    ['spec/a_spec.rb', 'lib/a.rb', 'it("a") { check }'],
    ['test/a.bats', 'test/bats-core/a.bats', '@test "a" { check; }'],
    ['Tests/A/ATests.swift', 'Sources/A/A.swift', '@Test func a() { check() }'],
  ])('are found in %s, and not in %s', async (usual, other, source) => {
    const copies = ['node_modules/x/', 'spec-sources/wire/', '.old/', 'test/fixtures/'].map((folder) => folder + usual);
    const files = Object.fromEntries([usual, other, ...copies].map((file) => [file, source]));
    expect(await filesIn(sandbox(files).root)).toEqual([usual]);
  });

  it('honour nested .gitignore files outside a repository', async () => {
    const kept = ['a/deep/top.test.js', 'a/dist/x.test.js', 'a/keep.gen.test.js', 'b/local.test.js', 'c[1]/y.test.js'];
    const ignored = ['dist/x.test.js', 'b/x.gen.test.js', 'a/top.test.js', 'a/deep/local.test.js', 'c[1]/x.test.js'];
    const box = sandbox({
      ...withTests([...kept, ...ignored]),
      '.gitignore': '# built\r\ndist/\r\n*.gen.test.js\r\n',
      'a/.gitignore': '!dist/\n!keep.gen.test.js\n/top.test.js\nlocal.test.js\n',
      'c[1]/.gitignore': 'x.test.js',
    });
    expect(await filesIn(box.root)).toEqual(kept);
  });

  it('honour the .gitignore of the repository around the project', async () => {
    const files = withTests(['sdk/a.test.js', 'sdk/out/a.test.js']);
    const box = sandbox({ ...files, '.git/HEAD': '', '.gitignore': '/sdk/out' });
    expect(await filesIn(box.path('sdk'))).toEqual(['a.test.js']);
  });

  it('follow include and exclude', async () => {
    const box = sandbox(withTests(['checks/a.js', 'checks/old/a.js', 'checks/b.slow.js', 'test/a.test.js', 'one.js']));
    const config = { include: ['./checks/**/*.js', 'one.js', 'absent/**'], exclude: ['checks\\old', '*.slow.js'] };
    expect(await filesIn(box.root, config)).toEqual(['checks/a.js', 'one.js']);
  });

  it('may be in an ignored, hidden or outer folder that include names', async () => {
    const box = sandbox({ ...withTests(['p/gen/a.js', 'p/.ci/a.js', 'q/a.js']), 'p/.gitignore': 'gen' });
    const found = await filesIn(box.path('p'), { include: ['gen/*.js', '.ci/a.js', '../q/**'] });
    expect(found).toEqual(['../q/a.js', '.ci/a.js', 'gen/a.js']);
  });

  it('give a warning when unreadable, and the others still count', async () => {
    const box = sandbox({ 'a.test.js': `${TEST}// \0`, 'b.test.js': TEST });
    expect(await findTests(projectAt(box.root))).toEqual({
      tests: [
        {
          ref: 'b.test.js > works',
          file: 'b.test.js',
          language: 'javascript',
          groups: [],
          name: 'works',
          line: 1,
          endLine: 1,
          empty: true,
        },
      ],
      files: ['a.test.js', 'b.test.js'],
      findings: [
        {
          code: 'unreadable-test-file',
          severity: 'warning',
          file: 'a.test.js',
          line: 2,
          message: expect.stringContaining('NUL byte'),
          remedy: expect.stringContaining('tests.exclude'),
        },
      ],
    });
  });

  it('may be in an old encoding, and lie beside binary files', async () => {
    const video = Buffer.from([0x47, 0, 0xff, 0x11, 0x80, 0]);
    const box = sandbox({ 'test/a.js': Buffer.from(`// caf\xe9\n${TEST}`, 'latin1'), 'test/video.ts': video });
    expect(await filesIn(box.root)).toEqual(['test/a.js']);
  });

  it('are never run', async () => {
    const box = sandbox();
    box.write({ 'a.test.cjs': `require('fs').writeFileSync(${JSON.stringify(box.path('ran'))}, '');\n${TEST}` });
    expect(await filesIn(box.root)).toEqual(['a.test.cjs']);
    expect(box.exists('ran')).toBe(false);
  });

  it('name the line of the only that keeps a test from running', async () => {
    const box = sandbox({ 'a.test.js': `${TEST}it.only('mine', () => {});` });
    const { tests } = await findTests(projectAt(box.root));
    expect(tests.map(({ onlyLine }) => onlyLine)).toEqual([2, undefined]);
  });
});

describe('parsing', () => {
  async function run(box, config = {}, citedBy = undefined) {
    let parsed = 0;
    const { tests } = await findTests(projectAt(box.root, config), { citedBy, onProgress: () => parsed++ });
    return { parsed, refs: tests.map(({ ref }) => ref) };
  }

  it('is limited to the files that references could name', async () => {
    const box = sandbox(withTests(['x/a.test.js', 'y/a.test.js', 'x/ba.test.js', 'x/b.test.js', 'y/b.test.js']));
    expect(await run(box, {}, ['a.test.js > works', 'y\\b.test.js > works'])).toEqual({
      parsed: 3,
      refs: ['x/a.test.js > works', 'y/a.test.js > works', 'y/b.test.js > works'],
    });
    expect((await run(box)).parsed).toBe(2);
  });

  it('is repeated for a settled file that changes but keeps its size and time', async () => {
    const box = sandbox({ 'a.test.js': TEST });
    const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
    onTestFinished(() => later.mockRestore());
    utimesSync(box.path('a.test.js'), 1, 1);
    await run(box);
    expect(await run(box)).toEqual({ parsed: 0, refs: ['a.test.js > works'] });
    await new Promise((resolve) => setTimeout(resolve, 30));
    box.write({ 'a.test.js': TEST.replace('works', 'walks') });
    utimesSync(box.path('a.test.js'), 1, 1);
    expect(await run(box)).toEqual({ parsed: 1, refs: ['a.test.js > walks'] });
  });

  it('is not remembered for a file that changes between its record and its text', async () => {
    const box = sandbox({ 'a.test.js': TEST });
    const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
    onTestFinished(() => later.mockRestore());
    await run(box);
    const store = openFileStore(projectAt(box.root));
    expect(store.record('a.test.js').parsed).toBeDefined();
    box.write({ 'a.test.js': TEST.replace('works', 'wanders') });
    store.text('a.test.js');
    store.save();
    expect(await run(box)).toEqual({ parsed: 1, refs: ['a.test.js > wanders'] });
  });

  it('is repeated only when a file or the wrappers change, or the cache is damaged', async () => {
    const box = sandbox({ 'a.test.js': TEST, 'b.test.js': "proves('more', () => {});" });
    expect(await run(box)).toEqual({ parsed: 2, refs: ['a.test.js > works'] });
    expect(await run(box)).toEqual({ parsed: 0, refs: ['a.test.js > works'] });
    box.write({ 'a.test.js': TEST.replace('works', 'walks') });
    expect(await run(box)).toEqual({ parsed: 1, refs: ['a.test.js > walks'] });
    const wrapped = { parsed: 2, refs: ['a.test.js > walks', 'b.test.js > more'] };
    expect(await run(box, { wrappers: ['proves'] })).toEqual(wrapped);
    box.write({ '.spec-matrix/tests.cache': box.read('.spec-matrix/tests.cache').replace('walks', 'talks') });
    expect(await run(box, { wrappers: ['proves'] })).toEqual(wrapped);
  });
});
