import { describe, expect, it } from 'vitest';
import { findTests } from '../../src/tests/find.js';
import { indexTests, resolveReference } from '../../src/tests/resolve.js';
import { musts, project } from '../helpers/project.js';
import { sandbox } from '../helpers/sandbox.js';
import { projectAt } from './project.js';

const FILES = {
  'tests/base.py': 'class Base:\n  def test_ping(self): pass\n  def test_old(self): pass\n',
  'tests/middle.py': 'from .base import Base as B\nclass Middle(B):\n  def test_old(self): pass\n',
  'tests/test_tcp.py': 'from tests import middle\nclass TestTcp(middle.Middle): pass\n',
  'tests/test_off.py': 'from .base import Base\n@pytest.mark.skip\nclass TestOff(Base): pass\n',
  'tests/test_free.py': 'def test_free(): pass\nclass TestC:\n  def test_free(self): pass\n',
  'src/test/Base.java':
    'package a; abstract class Base { @Test void ping() {} @Nested class In { @Test void deep() {} } }',
  'src/test/TcpTest.kt': 'package b\n\nimport a.Base\n\nclass TcpTest : Base()\n',
  'src/test/one/SameTest.java': 'package one; class SameTest { @Test @DisplayName("is \\"same\\"") void same() {} }',
  'src/test/two/SameTest.java': 'package two; class SameTest { @Test void same() {} }',
  'tests/Part1.cs': 'namespace N.S { abstract partial class Parts { } class Whole : Parts { } }',
  'tests/Part2.cs': 'namespace N.S { partial class Parts { [Theory] void Rows(int n) { } } }',
  'tests/WireTest.php': '<?php namespace W\\T; class WireTest extends TestCase { function testIt() {} }',
};

const find = (files, citedBy = undefined) => findTests(projectAt(sandbox(files).root), { citedBy });

describe('an inherited test', () => {
  it('is listed once with the classes that run it, or is skipped', async () => {
    const { tests } = await find(FILES);
    const inherited = tests.filter(({ subclasses, mark }) => subclasses ?? mark);
    expect(Object.fromEntries(inherited.map(({ ref, subclasses, mark }) => [ref, subclasses ?? mark]))).toEqual({
      'src/test/Base.java > Base > ping': ['b.TcpTest'],
      'src/test/Base.java > Base > In > deep': ['b.TcpTest.In'],
      'tests/Part2.cs > Parts > Rows': ['N.S.Whole'],
      'tests/base.py > Base > test_ping': ['tests.test_tcp.TestTcp'],
      'tests/base.py > Base > test_old': 'skip',
      'tests/middle.py > Middle > test_old': ['tests.test_tcp.TestTcp'],
    });
    const two = await find({ ...FILES, 'src/test/UdpTest.java': 'package a; class UdpTest extends Base {}' });
    const pings = two.tests.filter(({ name }) => name === 'ping');
    expect(pings.map(({ subclasses }) => subclasses.toSorted())).toEqual([['a.UdpTest', 'b.TcpTest']]);
  });

  it.each([
    [
      'src/test/DTest.java',
      'class DTest extends Base$1 { @Test void runs() { check(); } }',
      'src/test/Base$1.java',
      'class Base$1 { @BeforeEach void setUp() { Assumptions.abort(); } }',
    ],
    [
      'tests/test_d.py',
      'from tests.base import Base\nclass TestD(Base):\n    def test_runs(self): check()\n',
      'tests/base.py',
      'class \\\n  Base:\n    def setup_method(self): pytest.skip()\n',
    ],
  ])('is skipped by a base class that is declared in an unusual way, for %s', async (file, source, other, base) => {
    const files = { [file]: source, [other]: base };
    const [test] = (await find(files)).tests;
    expect(test).toMatchObject({ file, mark: 'skip' });
    expect((await find(files, [test.ref])).tests).toEqual([test]);
  });

  it('is the same when only its file is cited', async () => {
    for (const test of (await find(FILES)).tests) {
      const { tests } = await find(FILES, [test.ref]);
      expect(tests).toContainEqual(test);
      expect(new Set(tests.map(({ file }) => file)).size).toBeLessThan(4);
    }
  });
});

describe('a printed reference', () => {
  it.each([
    ['tests/test_free.py::test_free', 'found', 'tests/test_free.py > test_free'],
    ['test_free.py::TestC::test_free[a.b::c]', 'found', 'tests/test_free.py > TestC > test_free'],
    ['tests.test_free.TestC.test_free', 'found', 'tests/test_free.py > TestC > test_free'],
    ['tests/test_tcp.py::TestTcp::test_ping', 'found', 'tests/base.py > Base > test_ping'],
    ['TcpTest#ping', 'found', 'src/test/Base.java > Base > ping'],
    ['TcpTest.kt > TcpTest > ping', 'found', 'src/test/Base.java > Base > ping'],
    ['a.Base$In#deep()', 'found', 'src/test/Base.java > Base > In > deep'],
    ['one.SameTest#is "same"', 'found', 'src/test/one/SameTest.java > SameTest > same'],
    ['two/SameTest.java > SameTest#same', 'found', 'src/test/two/SameTest.java > SameTest > same'],
    ['SameTest#same', 'ambiguous', 'src/test/one/SameTest.java > SameTest > same'],
    ['N.S.Whole.Rows(n: 1)', 'found', 'tests/Part2.cs > Parts > Rows'],
    ['W\\T\\WireTest::testIt', 'found', 'tests/WireTest.php > WireTest > testIt'],
    ['ireTest::testIt', 'missing', 'tests/WireTest.php > WireTest > testIt'],
    ['tests/test_tcp.py > testIt', 'missing', 'tests/WireTest.php > WireTest > testIt'],
  ])('resolves as %s', async (ref, kind, first) => {
    const result = resolveReference(indexTests((await find(FILES, [ref])).tests), ref);
    expect([result.kind, (result.test ?? (result.candidates ?? result.suggestions)[0]).ref]).toEqual([kind, first]);
  });

  it.each([
    ['TestX/a_b', 'go', 'x_test.go', { groups: ['TestX'], name: 'a b' }],
    ['TestX/no_id', 'go', 'x_test.go', { groups: ['TestX'], name: '${tt.name}', cases: ['no id'] }],
    ['wire::tests::inner::deep', 'rust', 'src/wire/mod.rs', { groups: ['tests', 'inner'], name: 'deep' }],
    ['Suite.Name', 'cpp', 'x_test.cc', { groups: ['Suite'], name: 'Name' }],
    ['src/x.zig:reads a.b', 'zig', 'src/x.zig', { groups: [], name: 'reads a.b' }],
  ])('resolves as %s in %s', (ref, language, file, declaration) => {
    const test = { ref: `${file} > test`, file, language, ...declaration };
    expect(resolveReference(indexTests([test]), ref)).toEqual({ kind: 'found', test });
    expect(resolveReference(indexTests([test]), `${ref}x`).kind).toBe('missing');
  });
});

it('looks for a pytest name with an exact path in no other file', async () => {
  const { tests } = await find({ 'test_a.py': 'def test_one(): pass', 'x/test_a.py': 'def test_two(): pass' });
  expect(resolveReference(indexTests(tests), 'test_a.py::test_two').kind).toBe('missing');
});

it('warns of @covers on an annotated method that is no test', async () => {
  const { findings } = await find({ 'ATest.java': 'class ATest {\n// @covers wire-11111111\n@Other void a() {}\n}' });
  expect(findings.map(({ code, line }) => [code, line])).toEqual([['loose-covers', 2]]);
});

it('takes @covers from a docstring and from between annotations', async () => {
  const { tests, findings } = await find({
    'ATest.java': 'class ATest {\n@Test\n// @covers wire-11111111\n@Tag("x")\nvoid a() {}\n}',
    'test_a.py': '# @covers wire-22222222\n@slow\ndef test_a():\n  """Reads.\n\n  @covers wire-33333333\n  """\n',
  });
  expect(tests.map(({ covers }) => covers.map(({ id, line }) => `${id}:${line}`))).toEqual([
    ['wire-11111111:3'],
    ['wire-22222222:1', 'wire-33333333:6'],
  ]);
  expect(findings).toEqual([]);
});

it('takes a printed name in Ruby and Swift, and none in JavaScript', async () => {
  const box = await project(musts('ruby', 'swift', 'dotted', 'bare'), {
    files: {
      'test/frame_test.rb': 'class FrameTest < Minitest::Test\n  def test_reads\n    check\n  end\nend\n',
      'Tests/WireTests/Frames.swift': 'class Frames: XCTestCase {\n  func testReads() { check() }\n}\n',
    },
  });
  box.map({
    ruby: { tests: ['FrameTest#test_reads'] },
    swift: { tests: ['Frames.testReads'] },
    dotted: { tests: ['wire.opens'] },
    bare: { tests: ['wire opens'] },
  });
  const { rows, findings } = await box.check();
  expect([rows.ruby.tests[0].ref, rows.swift.tests[0].ref, findings.sort()]).toEqual([
    'test/frame_test.rb > FrameTest > test_reads',
    'Tests/WireTests/Frames.swift > Frames > testReads',
    ['missing-test bare', 'missing-test dotted'],
  ]);
});

it('takes a Swift name with its module, which tells classes of one name apart', async () => {
  const frames = 'class Frames: XCTestCase {\n  func testReads() { check() }\n}\n';
  const box = await project(musts('slash', 'dashed', 'mac', 'suite', 'free', 'other'), {
    files: {
      'Tests/WireTests/Frames.swift': frames,
      'Tests/wire-io-tests/Deep/Frames.swift': frames,
      'Tests/WireTests/Tags.swift':
        'struct Tags {\n  @Test func reads() { check() }\n}\n@Test func opens() { check() }\n',
    },
  });
  box.map({
    slash: { tests: ['WireTests.Frames/testReads'] },
    dashed: { tests: ['wire_io_tests.Frames/testReads'] },
    mac: { tests: ['-[WireTests.Frames testReads]'] },
    suite: { tests: ['WireTests.Tags/reads()'] },
    free: { tests: ['WireTests.opens()'] },
    other: { tests: ['OtherTests.Frames/testReads'] },
  });
  const { matrix, findings } = await box.check();
  expect(findings).toEqual(['missing-test other']);
  expect(matrix.requirements.slice(0, 5).map(({ tests }) => tests[0].ref)).toEqual([
    'Tests/WireTests/Frames.swift > Frames > testReads',
    'Tests/wire-io-tests/Deep/Frames.swift > Frames > testReads',
    'Tests/WireTests/Frames.swift > Frames > testReads',
    'Tests/WireTests/Tags.swift > Tags > reads',
    'Tests/WireTests/Tags.swift > opens',
  ]);
});
