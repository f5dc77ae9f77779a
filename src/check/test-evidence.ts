import type { FindingCode } from '../model/finding.js';
import type { CitedTest, MatrixRequirement } from '../model/matrix.js';
import { DEFAULT_LABEL, type Evidence } from '../model/result.js';
import type { Outcome, Test } from '../model/test.js';
import type { Matched } from '../results/match.js';
import { across, didNotRun, isPass, worst } from '../results/outcomes.js';
import { firstLine, type Problem } from './problem.js';

const KNOWN = 'A known failure can go in the baseline: add --update-baseline.';

const PROBLEMS: Record<Exclude<Outcome, 'passed'>, [code: FindingCode, happened: string, remedy: string]> = {
  failed: ['test-failed', 'failed', `Mend the code or the test. ${KNOWN}`],
  'expected-failure': [
    'test-failed',
    'is an expected failure',
    `Mend the code, and take the mark off the test. ${KNOWN}`,
  ],
  vacuous: [
    'vacuous-test',
    'also passes against a broken subject',
    'Make it check the sentence, or cite another test.',
  ],
  'not-run': ['test-not-run', 'has no result', 'Run it, and give the report that holds it.'],
  skipped: ['test-not-run', 'was skipped', 'Let it run, or add a labelled run in which it does.'],
  flaky: ['flaky-test', 'passed only on a retry', 'Find out why its first attempt failed.'],
};

const SKIPS = { platform: ' on this platform', capability: ' for a missing capability' };

function problemOf(ref: string, label: string, { outcome, message, skippedFor }: Evidence): Problem[] {
  if (outcome === 'passed') return [];
  const [code, happened, remedy] = PROBLEMS[outcome];
  const labelled = label !== DEFAULT_LABEL;
  const circumstances = `${skippedFor ? SKIPS[skippedFor] : ''}${labelled ? ` under ${label}` : ''}`;
  const detail = message ? `: ${firstLine(message)}` : '.';
  const severity = outcome === 'flaky' ? 'warning' : 'error';
  return [
    {
      code,
      severity,
      message: `The test "${ref}" ${happened}${circumstances}${detail}`,
      remedy,
      ...(labelled && { label }),
    },
  ];
}

/** What the runs say of one cited test. A reference that names no single test has run nowhere. */
export function evidenceFor(
  test: Test | undefined,
  results: Matched,
): { fields: Partial<CitedTest>; problems: Problem[] } {
  const runs = results.runs.map(({ label }): [string, Evidence] => [
    label,
    test ? results.evidenceOf(test, label) : { outcome: 'not-run' },
  ]);
  const overall = across(runs.map(([, evidence]) => evidence));
  const counted = runs.filter(([, { outcome }]) => !didNotRun(outcome) || didNotRun(overall?.outcome));
  return {
    fields: { ...overall, runs: Object.fromEntries(runs) },
    problems: test ? counted.flatMap(([label, evidence]) => problemOf(test.ref, label, evidence)) : [],
  };
}

/** The worst outcome of a requirement's tests, over all runs and in each. */
export function verdictsOf(tests: CitedTest[]): Pick<MatrixRequirement, 'verdict' | 'verdicts'> {
  const runs = tests[0]?.runs;
  if (!runs) return { verdict: null };
  const verdict = (outcomeOf: (test: CitedTest) => Outcome | undefined): Outcome =>
    worst(tests.map((test) => ({ outcome: outcomeOf(test) ?? 'not-run' })))?.outcome ?? 'not-run';
  return {
    verdict: verdict(({ outcome }) => outcome),
    verdicts: Object.fromEntries(
      Object.keys(runs).map((label) => [label, verdict((test) => test.runs?.[label]?.outcome)]),
    ),
  };
}

/** Whether the runs show that an accepted finding from results is over. A failure that is merely skipped is not. */
export function settles(code: FindingCode, label: string | undefined, test: CitedTest): boolean {
  const response = test.controls?.[label ?? DEFAULT_LABEL];
  if (code === 'vacuous-test' || code === 'wrong-failure') return response === 'killed';
  if (code === 'test-not-reached') return response !== undefined;
  const outcome = test.runs?.[label ?? DEFAULT_LABEL]?.outcome;
  return code === 'test-not-run'
    ? !didNotRun(test.outcome)
    : isPass(outcome) || (code === 'test-failed' && outcome === 'vacuous');
}
