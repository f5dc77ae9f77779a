import type { Finding, FindingCode } from '../model/finding.js';
import type { Scenario } from '../model/identity.js';
import type { Matrix, MatrixRequirement } from '../model/matrix.js';
import { plural } from '../model/phrases.js';
import { isMust } from '../model/requirement.js';
import type { Outcome } from '../model/test.js';
import type { AttestedResult, Counts } from './statement-schema.js';

/** These errors say that evidence is missing, not that it speaks against the subject. */
const UNOBSERVED: FindingCode[] = ['test-not-run', 'test-not-reached'];

/** All that the result depends on, so that a verifier can derive it again. */
export function countsOf({ requirements, findings, baselined, summary }: Matrix, stale: Finding[]): Counts {
  // A shipped test is listed under a status that overrides it, and nothing relies on it there.
  const faulted = new Set([...findings, ...baselined].map(({ test }) => test));
  const relied = requirements.flatMap(({ status, tests }) =>
    status === 'tested' || status === 'partial' ? tests : tests.filter(({ ref }) => faulted.has(ref)),
  );
  const here = relied.filter(({ elsewhere }) => !elsewhere);
  const tests = (...wanted: Outcome[]): number =>
    new Set(here.filter(({ outcome = 'not-run' }) => wanted.includes(outcome)).map(({ ref }) => ref)).size;
  const musts = (...wanted: MatrixRequirement['status'][]): number =>
    requirements.filter(({ level, status }) => isMust(level) && wanted.includes(status)).length;
  const errors = (...codes: FindingCode[]): number =>
    findings.filter(({ severity, code }) => severity === 'error' && codes.includes(code)).length;
  const staleErrors = errors('stale-report') + stale.length;
  const missingCells = findings.filter(
    ({ severity, code, cell }) => severity === 'error' && code === 'test-not-run' && cell,
  ).length;
  const exceptedCells = requirements
    .filter(({ cells }) => cells)
    .flatMap(({ cells = [] }) => cells)
    .filter(({ state }) => state === 'excepted').length;
  // A project that has none keeps the execution digest that it had before there was such a status.
  const { inspected, ...others } = summary.byStatus;
  return {
    requirements: summary.total,
    byStatus: inspected > 0 ? summary.byStatus : others,
    passed: summary.passed ?? 0,
    errors: summary.errors + stale.length,
    unobservedErrors: errors(...UNOBSERVED),
    ...(staleErrors > 0 && { staleErrors }),
    ...(missingCells > 0 && { missingCells }),
    ...(exceptedCells > 0 && { exceptedCells }),
    baselined: summary.baselined,
    failedTests: tests('failed', 'expected-failure'),
    unobservedTests: tests('not-run', 'skipped'),
    vacuousTests: tests('vacuous'),
    flakyTests: tests('flaky'),
    mustDeviations: musts('deviation'),
    mustGaps: musts('gap', 'partial', 'unmapped'),
    ...(musts('inspected') > 0 && { mustsInspected: musts('inspected') }),
  };
}

const some = (count: number, noun: string, rest: string): string[] =>
  count > 0 ? [`${plural(count, noun)} ${rest}`] : [];

/** The baseline excuses nothing here, and neither signature nor signer is an input. */
export function resultOf(
  counts: Counts,
  { policy }: Scenario,
  withResults: boolean,
): { result: AttestedResult; reasons: string[] } {
  const { staleErrors = 0, missingCells = 0 } = counts;
  const against = [
    ...some(counts.errors - counts.unobservedErrors - staleErrors, 'error', 'in the check'),
    ...some(counts.failedTests, 'cited test', 'failed'),
    ...some(counts.mustDeviations, 'MUST', 'knowingly not followed'),
  ];
  const missing = [
    ...(withResults ? some(counts.unobservedTests, 'cited test', 'not observed') : ['no test results']),
    ...(withResults && counts.passed === 0 ? ['no requirement passed a test'] : []),
    ...some(missingCells, 'required cell', 'not observed'),
    ...some(counts.unobservedErrors - missingCells, 'error', 'about a test that did not run'),
    ...(staleErrors > 0 ? ['stale-report: a source changed after a report was written'] : []),
    ...some(counts.vacuousTests, 'cited test', 'also passed against a broken subject'),
    ...some(policy.controls.filter(({ skipped }) => skipped).length, 'configured control', 'left out'),
    ...some(counts.mustGaps, 'MUST', 'not fully tested'),
    ...some(counts.mustsInspected ?? 0, 'MUST', 'inspected, and not tested'),
    ...some(counts.baselined, 'finding', 'accepted in the baseline'),
  ];
  const result = against.length > 0 ? 'FAIL' : missing.length > 0 ? 'INCOMPLETE' : 'PASS';
  return { result, reasons: [...against, ...missing] };
}
