import { describe, expect, it } from 'vitest';
import { musts, project } from '../helpers/project.js';

const MODULE = 'def test_one(): f()\ndef test_two(): f()\n';
const CASES = ['a.test_a', 'a.test_b', 'b.test_c'].flatMap((module) =>
  ['test_one', 'test_two'].map((name) => `classname="${module}" name="${name}"`),
);

const report = (cases: string[], tests = cases.length): string =>
  `<testsuites name="pytest tests"><testsuite name="mine" tests="${tests}">${cases.join('')}</testsuite></testsuites>`;
const PASSES = CASES.map((attributes) => `<testcase ${attributes}/>`);

/** Checks a project that cites the first test of each module. */
async function check(xml: string) {
  const files = ['a/test_a.py', 'a/test_b.py', 'b/test_c.py'];
  const words = ['open', 'send', 'close'];
  const box = await project(musts(...words), { files: Object.fromEntries(files.map((file) => [file, MODULE])) });
  box.map(Object.fromEntries(words.map((word, at) => [word, { tests: [`${files[at]} > test_one`] }])));
  box.write({ 'report.xml': xml });
  const verdicts = async (): Promise<string> => {
    const { rows } = await box.check('--results', 'report.xml');
    return words.map((word) => rows[word].verdict).join(' ');
  };
  return { verdicts, run: () => box.run('check', '--results', 'report.xml') };
}

async function afterTeardown(at: number, traceback: string): Promise<string> {
  const error = `<testcase ${CASES[at]}><error message="failed on teardown with &quot;leak&quot;">${traceback}</error></testcase>`;
  return (await check(report(PASSES.with(at, error)))).verdicts();
}

describe('a failed teardown of pytest', () => {
  const SHORT = 'a/conftest.py:5: in server\n    raise Leak()';
  it.each([
    ['its module', 1, SHORT, 'failed passed passed'],
    ['its package', 3, SHORT, 'failed failed passed'],
    ['the run', 5, SHORT, 'failed failed failed'],
    ['its test', 2, SHORT, 'passed failed passed'],
    ['a computed scope', 1, '@pytest.fixture(scope=chosen)\ndef server():', 'failed passed passed'],
  ])('that shows no scope fails the widest that ends there: %s', async (_, at, traceback, verdicts) => {
    expect(await afterTeardown(at, traceback)).toBe(verdicts);
  });

  it.each([
    ['@pytest.fixture\ndef server():', 'passed passed passed'],
    ['@fixture(scope="function")\nasync def server():', 'passed passed passed'],
    ['b/test_c.py:5: in teardown_function', 'passed passed passed'],
    ['b/test_c.py:5: in teardown_module', 'passed passed failed'],
    ['@pytest.fixture(params=[port(1)],\n scope = "module")\ndef server():', 'passed passed failed'],
  ])('fails the scope that it shows: %j', async (traceback, verdicts) => {
    expect(await afterTeardown(5, traceback)).toBe(verdicts);
  });
});

it('refuses a report of pytest with more tests than it counts, or one that it was stopped in', async () => {
  const output = async (xml: string): Promise<string> => (await (await check(xml)).run()).output;
  expect(await output(report(PASSES, 0))).toContain('This report lists tests that pytest did not run.');
  expect(await output(report([...PASSES, '<testcase time="0"/>']))).toContain('the run was interrupted');
  const retried = await check(report([...PASSES, ...PASSES.slice(0, 1)], PASSES.length));
  expect(await retried.verdicts()).toBe('flaky passed passed');
});
