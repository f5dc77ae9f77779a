import { REVISION, type Cell, type CellVerdict } from '../model/cell.js';
import { groupBy } from '../model/collections.js';
import type { Finding, FindingCode, Problem } from '../model/finding.js';
import type { CitedTest, MatrixRequirement } from '../model/matrix.js';
import { firstLine } from '../model/phrases.js';
import { DEFAULT_LABEL, SHOW_EXPECTED_FAILURES, type Evidence } from '../model/result.js';
import type { Outcome, Test } from '../model/test.js';
import type { Matched } from '../results/match.js';
import { across, didNotRun, isPass, worst } from '../results/outcomes.js';
import { cellNamed, keeper, missingUnder, type Grid } from './cells.js';

const KNOWN = 'A known failure can go in the baseline: add --update-baseline.';

const PROBLEMS: Record<Exclude<Outcome, 'passed'>, [code: FindingCode, happened: string, remedy: string]> = {
  failed: ['test-failed', 'failed', `Fix the code or the test. ${KNOWN}`],
  'expected-failure': [
    'test-failed',
    'is an expected failure',
    `Fix the code, and take the mark off the test. ${KNOWN}`,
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

const WITHHELD: Record<NonNullable<Evidence['withheld']>, [code: FindingCode, happened: string, remedy: string]> = {
  stale: ['stale-report', 'is newer than its report', 'Run the tests again, and give the new report.'],
  fails: [
    'test-not-run',
    'may be an expected failure',
    `Give Vitest's JSON report, with this line in one of its setupFiles:\n  ${SHOW_EXPECTED_FAILURES}`,
  ],
  skip: ['test-not-run', 'may have been skipped', 'Give the output of the run: swift test > report.txt 2>&1'],
};

const under = (label: string): string => (label === DEFAULT_LABEL ? '' : ` under ${label}`);
const labelled = (label: string): Pick<Finding, 'label'> => (label === DEFAULT_LABEL ? {} : { label });
const detail = (message: string | undefined): string => (message ? `: ${firstLine(message)}` : '.');

/** A test of several cases has a problem for each that failed, so that the baseline accepts no more than it saw. */
function problemsOf(ref: string, label: string, evidence: Evidence): Problem[] {
  const { cases = [{ ...evidence, name: undefined }], skippedFor, withheld } = evidence;
  return cases.flatMap(({ name, outcome, message }): Problem | [] => {
    if (outcome === 'passed') return [];
    const [code, happened, remedy] = withheld ? WITHHELD[withheld] : PROBLEMS[outcome];
    const inCase = name === undefined || ref.endsWith(` > ${name}`) ? '' : ` in the case "${name}"`;
    return {
      code,
      severity: outcome === 'flaky' ? 'warning' : 'error',
      message: `The test "${ref}" ${happened}${inCase}${skippedFor ? SKIPS[skippedFor] : ''}${under(label)}${detail(message)}`,
      remedy,
      ...(name !== undefined && { case: name }),
      ...labelled(label),
    };
  });
}

/** One for each failure that belongs to no test that was found, and to no scope. */
export function unplacedFailures(results: Matched | undefined): Finding[] {
  return (results?.runs ?? []).flatMap(({ label, unplaced }) => {
    const failures = new Map(unplaced.filter(({ outcome }) => outcome === 'failed').map((one) => [one.name, one]));
    return [...failures.values()].map(({ name, report, message }) => ({
      code: 'unplaced-failure',
      severity: 'error',
      message: `"${name}" failed${under(label)}, and is no test that was found in the source${detail(message)}`,
      remedy: `Fix it. If it is a test, see tests.include and tests.wrappers in the configuration. ${KNOWN}`,
      test: name,
      ...labelled(label),
      file: report,
    }));
  });
}

export interface TestEvidence {
  fields: Partial<CitedTest>;
  problems: Problem[];
  /** The same fields by the results of each revision alone. */
  byRevision?: Map<string, Partial<CitedTest>>;
}

function evidenceBy(test: Test | undefined, results: Matched, grid?: Grid, cell: Cell = {}): TestEvidence {
  const keep = grid && keeper(grid, cell);
  const found = results.runs.map(({ label }) => {
    const evidence = test && (keep ? results.evidenceIn(test.ref, label, keep) : results.evidenceOf(test, label));
    return { label, evidence };
  });
  const runs = found.map(({ label, evidence }): [string, Evidence] => [
    label,
    typeof evidence === 'object' ? evidence : { outcome: 'not-run' },
  ]);
  const own = runs.filter((_, at) => found[at]?.evidence !== 'elsewhere');
  const overall = across((own.length > 0 ? own : runs).map(([, evidence]) => evidence));
  const fields = { ...overall, runs: Object.fromEntries(runs) };
  if (own.length < runs.length && !found.some(({ evidence }) => typeof evidence === 'object'))
    return { fields: { ...fields, message: 'It has results only in other cells.', elsewhere: true }, problems: [] };
  const counted = own.filter(
    ([, { outcome, withheld }]) => withheld === 'stale' || !didNotRun(outcome) || didNotRun(overall?.outcome),
  );
  const problems = counted.flatMap(([label, evidence]) =>
    (test ? problemsOf(test.ref, label, evidence) : []).map((problem) => {
      const named =
        grid &&
        test &&
        problem.code === 'test-failed' &&
        cellNamed(grid, results.varyingIn(test, label, problem.case ?? ''));
      return named ? { ...problem, cell: named } : problem;
    }),
  );
  return { fields, problems };
}

/** What the runs say of one cited test, within a requirement's cells. A reference that names no single test has run nowhere. */
export function evidenceFor(test: Test | undefined, results: Matched, grid?: Grid): TestEvidence {
  const whole = evidenceBy(test, results, grid);
  if (!grid || grid.revisions.length < 2) return whole;
  const each = grid.revisions.map((name) => ({ name, ...evidenceBy(test, results, grid, { [REVISION]: name }) }));
  const found = each.flatMap(({ name, problems }) => problems.map((problem) => ({ name, problem })));
  const alike = groupBy(found, ({ problem }) => [problem.code, problem.label, problem.case].join('\0'));
  const problems = [...alike.values()].map((same): Problem => {
    const problem = same[0]?.problem as Problem;
    return same.length < each.length ? { ...problem, revisions: same.map(({ name }) => name) } : problem;
  });
  return { fields: whole.fields, problems, byRevision: new Map(each.map(({ name, fields }) => [name, fields])) };
}

/** The worst outcome of a requirement's tests and cells, over all runs and in each. */
export function verdictsOf(
  tests: CitedTest[],
  cells: CellVerdict[] = [],
): Pick<MatrixRequirement, 'verdict' | 'verdicts'> {
  const runs = tests[0]?.runs;
  if (!runs) return { verdict: null };
  const here = tests.filter(({ elsewhere }) => !elsewhere);
  const verdict = (outcomes: (Outcome | undefined)[]): Outcome =>
    worst(outcomes.map((outcome = 'not-run') => ({ outcome })))?.outcome ?? 'not-run';
  return {
    verdict: verdict([...here.map(({ outcome }) => outcome), ...cells.flatMap((cell) => cell.verdict ?? [])]),
    verdicts: Object.fromEntries(
      Object.keys(runs).map((label) => [
        label,
        verdict([...here.map((test) => test.runs?.[label]?.outcome), ...missingUnder(label, cells)]),
      ]),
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
