export const CHILD = {
  passed: '',
  failed: '<failure message="boom"/>',
  skipped: '<skipped/>',
  flaky: '<flakyFailure message="once"/>',
};

/** A report as Vitest writes it, of tests in the group "wire". */
export function junit(outcomes, more = '') {
  const cases = Object.entries(outcomes).map(
    ([name, outcome]) =>
      `<testcase classname="test/wire.test.ts" name="wire &gt; ${name}">${CHILD[outcome]}</testcase>`,
  );
  return `<testsuites><testsuite name="test/wire.test.ts">${cases.join('')}${more}</testsuite></testsuites>`;
}
