import { describe, expect, it } from 'vitest';
import { musts, project } from '../helpers/project.js';

const source = (code: string, name = 'a'): string => `package ${name}\nimport "testing"\n${code}\n`;
const testA = (body: string): string => `func TestA(t *testing.T) {\n${body}\n}`;

/** The events of one run. A name is that of a pass, unless `fail ` stands before it. */
function events(...results: string[]): string {
  const tests = results.map((one) => ({
    Action: /^fail /.test(one) ? 'fail' : 'pass',
    Test: one.replace('fail ', ''),
  }));
  const end = { Action: tests.some(({ Action }) => Action === 'fail') ? 'fail' : 'pass' };
  return [...tests, end].map((event) => `${JSON.stringify({ Time: '', ...event, Package: 'm' })}\n`).join('');
}

/** The same as gotestsum writes them in JUnit. */
function junit(...results: string[]): string {
  const cases = results.map((one) => {
    const failure = /^fail /.test(one) ? '<failure message="Failed">--- FAIL: </failure>' : '';
    return `<testcase classname="m" name="${one.replace('fail ', '')}">${failure}</testcase>`;
  });
  return `<testsuites><testsuite name="m">${cases.join('')}</testsuite></testsuites>`;
}

/** A module that cites each of `titles` in `a_test.go`, and a function that gives their verdicts by a report. */
async function cite(code: string, titles: string[], files: Record<string, string> = {}) {
  const words = titles.map((_, at) => `do${at}`);
  const box = await project(musts(...words), {
    files: { 'go.mod': 'module m\n', 'a_test.go': source(code), ...files },
  });
  box.map(Object.fromEntries(words.map((word, at) => [word, { tests: [`a_test.go > ${titles[at]}`] }])));
  return async (report: string): Promise<string> => {
    box.write({ 'report.txt': report });
    const { rows } = await box.check('--results', 'report.txt');
    return words.map((word) => rows[word].verdict).join(' ');
  };
}

describe('a subtest that Go numbers', () => {
  it('counts for the call that a loop repeats, and for those within it', async () => {
    const code = testA('for range rows { t.Run("x", func(t *testing.T) { t.Run("in", f) }) }');
    const verdicts = await cite(code, ['TestA > x', 'TestA > x > in']);
    const first = ['TestA/x/in', 'TestA/x'];
    expect(await verdicts(events(...first, 'TestA/x#01/in', 'TestA/x#01', 'TestA'))).toBe('passed passed');
    expect(await verdicts(events(...first, 'TestA/x#01/in', 'fail TestA/x#01', 'fail TestA'))).toBe('failed failed');
    const failed = events(...first, 'fail TestA/x#01/in', 'fail TestA/x#01', 'fail TestA');
    expect(await verdicts(failed)).toBe('failed failed');
  });

  it('is told from its twins by its number, only if each has one result', async () => {
    const code = testA('if ready { t.Run("a b", f) }\nt.Run("a_b", g)\nt.Run("a_b", h)');
    const verdicts = await cite(code, ['TestA > a b', 'TestA > a_b #1', 'TestA > a_b #2']);
    const all = junit('fail TestA/a_b#01', 'fail TestA', 'TestA/a_b#02', 'TestA/a_b');
    expect(await verdicts(all)).toBe('passed failed passed');
    expect(await verdicts(events('fail TestA/a_b', 'TestA/a_b#01', 'fail TestA'))).toBe('failed failed failed');
    expect(await verdicts(events('TestA/a_b', 'TestA/a_b#01', 'TestA'))).toBe('not-run not-run not-run');
  });
});

it('finds a Go row under the name that package testing gives it', async () => {
  const rows = {
    '"issue #12"': 'issue_#12',
    '"a\\a\\b\\x00\\177"': 'a\\a\\b\\x00\\x7f',
    '"b\\f\\v\\u0085"': 'b___',
    '"c\\ufeff\\U000e0001"': 'c\\ufeff\\U000e0001',
    '"\\xc3\\xa9\\303\\251"': 'éé',
    '"d\\xe2\\x82\\\\x41"': 'd\ufffd\ufffd\\x41',
    '"${x} $y %s"': '${x}_$y_%s',
  };
  const code = testA(`for _, n := range []string{${Object.keys(rows).join(', ')}} { t.Run(n, f) }`);
  const verdicts = await cite(code, ['TestA > ${n}']);
  const names = Object.values(rows).map((name) => `TestA/${name}`);
  expect(await verdicts(events(...names, 'TestA'))).toBe('passed');
  expect(await verdicts(events(...names.slice(1), 'TestA'))).toBe('not-run');
});

it('takes no pass within a declared Go subtest for a row of the table beside it', async () => {
  const code = testA('if ready { for _, n := range rows() { t.Run(n, f) } }\nt.Run("fixed", g)');
  const verdicts = await cite(code, ['TestA > ${n}', 'TestA > fixed']);
  expect(await verdicts(events('TestA/fixed/in', 'TestA/fixed', 'TestA'))).toBe('not-run passed');
  expect(await verdicts(events('TestA/a/b', 'TestA/fixed', 'TestA'))).toBe('passed passed');
});

describe('a Go test with no result for a subtest', () => {
  const HELPER = '\nfunc helper(t *testing.T) { t.Run("x", f) }';
  it.each([
    ['t.Run("x", f)', []],
    ['helper(t)', []],
    ['for _, n := range files() { if n == "" { continue }; t.Run(n, f) }', []],
    ['for _, n := range []string{"a", "b"} { t.Run(n, f) }', ['TestA/a']],
    ['t.Run("a", func(t *testing.T) { t.Run("x", f) })', ['TestA/a']],
  ])('is not-run if it always starts it: %s', async (body, reported) => {
    const verdicts = await cite(testA(body) + HELPER, ['TestA']);
    expect(await verdicts(events(...reported, 'TestA'))).toBe('not-run');
  });

  it('passes if it starts it under a condition', async () => {
    const bodies = [
      'if ready { t.Run("a", func(t *testing.T) { t.Run("x", f) }) }',
      'if ready { helper(t) }',
      'for _, n := range files() { if n != "" { t.Run("b"+n, f) } }',
      'later(func() { t.Run("c", f) })',
      'if testing.Short() { return }\nt.Run("d", f)',
    ];
    const verdicts = await cite(testA(bodies.join('\n')) + HELPER, ['TestA']);
    expect(await verdicts(events('TestA'))).toBe('passed');
  });

  it('passes if that starts on the handle of a test further out', async () => {
    const verdicts = await cite(testA('t.Run("a", func(u *testing.T) { t.Run("b", f); helper(t) })') + HELPER, [
      'TestA',
    ]);
    expect(await verdicts(events('TestA/b', 'TestA/x', 'TestA/a', 'TestA'))).toBe('passed');
  });
});

it('takes a Go failure and a pass for a retry only where the report shows that other tests ran once', async () => {
  const verdicts = await cite(`${testA('f(t)')}\nfunc TestB(t *testing.T) { f(t) }`, ['TestA']);
  expect(await verdicts(junit('fail TestA', 'TestB', 'TestA'))).toBe('flaky');
  expect(await verdicts(junit('fail TestA', 'TestB', 'TestA', 'TestB'))).toBe('failed');
  expect(await verdicts(junit('fail TestA', 'TestA'))).toBe('failed');
  expect(await verdicts(events('fail TestA', 'TestB') + events('TestA'))).toBe('flaky');
  expect(await verdicts(events('fail TestA', 'TestB') + events('TestA', 'TestB'))).toBe('failed');
  expect(await verdicts(events('fail TestA') + events('TestA'))).toBe('flaky');
});

it.each([
  ['a', 'not-run'],
  ['a_test', 'passed'],
])('passes no Go function that two files of one package declare: package %s', async (name, verdict) => {
  const verdicts = await cite(testA('f(t)'), ['TestA'], { 'b_test.go': source(testA('g(t)'), name) });
  expect(await verdicts(events('TestA', 'TestA'))).toBe(verdict);
});

it('names the panic that ended a Go package while another test was paused', async () => {
  const box = await project(musts('open'), { files: { 'go.mod': 'module m\n', 'a_test.go': source(testA('f(t)')) } });
  box.map({ open: { tests: ['a_test.go > TestA'] } });
  const before = [
    { Action: 'run', Test: 'TestPaused' },
    { Action: 'output', Test: 'TestB', Output: 'panic: no frame\n' },
  ].map((event) => `${JSON.stringify({ Time: '', ...event, Package: 'm' })}\n`);
  box.write({ 'report.txt': before.join('') + events('TestA', 'fail TestB') });
  const { rows } = await box.check('--results', 'report.txt');
  expect(rows.open.tests).toMatchObject([{ outcome: 'failed', message: 'm: TestB: panic: no frame' }]);
});

it('finds the methods of a testify suite under the subtest that runs it', async () => {
  const run = (name: string, type: string): string =>
    `t.Run(${name}, func(t *testing.T) {\nsuite.Run(t, new(${type}))\n})`;
  const code = [
    testA(`${run('"one"', 'One')}\nfor _, n := range stores() {\n${run('"in "+n', 'Two')}\n}`),
    'func (s *One) TestOpens() { s.True(ok) }',
    'func (s *Two) TestSends() { s.True(ok) }',
  ];
  const verdicts = await cite(code.join('\n'), ['TestA > TestOpens', 'TestA > in ${n} > TestSends']);
  const passes = ['TestA/one/TestOpens', 'TestA/one', 'TestA/in_a/TestSends', 'TestA/in_a'];
  expect(await verdicts(events(...passes, 'TestA'))).toBe('passed passed');
  const failures = ['fail TestA/in_b/TestSends', 'fail TestA/in_b', 'fail TestA'];
  expect(await verdicts(events(...passes, ...failures))).toBe('passed failed');
});
