import assert from 'node:assert/strict';
import console from 'node:console';

/** Scenarios that a server passes by refusing every request. */
const EMPTY_PASSES = [
  'input-required-result-unsupported-methods',
  'input-required-result-validate-input',
  'sep-2164-resource-not-found',
];

/** Throws unless the matrix has the full score, and the control has exposed the empty passes. */
export function assertMatrix({ conformance, requirements }) {
  assert.deepEqual(
    conformance.scores
      .map(({ label, leg, withoutFailure, total }) => `${label} ${leg} ${withoutFailure}/${total}`)
      .sort(),
    ['example-server server 37/37', 'typescript-sdk-client-recorded client 32/32'],
  );
  assert.equal(conformance.scores.find(({ leg }) => leg === 'server').passed, 37, 'No scenario may warn or skip.');

  const tests = requirements.flatMap((requirement) => requirement.tests);
  const outcomes = (prefix) => [
    ...new Set(tests.filter(({ ref }) => ref.startsWith(prefix)).map((test) => test.outcome)),
  ];
  for (const scenario of EMPTY_PASSES) {
    assert.deepEqual(outcomes(`conformance:server/${scenario}:`), ['vacuous'], `${scenario} must be vacuous.`);
  }
  for (const prefix of ['conformance:server/tools-list:tools-list', 'test/stdio.test.js']) {
    assert.deepEqual(outcomes(prefix), ['passed'], `${prefix} must pass, and fail against the control.`);
  }
  const vacuous = requirements.filter(({ verdict }) => verdict === 'vacuous');
  assert.deepEqual(
    vacuous.filter(({ met }) => met),
    [],
  );
  console.log(`The scores are as expected, and the control makes ${vacuous.length} requirements vacuous.`);
}
