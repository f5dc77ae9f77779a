import { groupBy } from '../model/collections.js';
import { STATUSES } from '../model/entry.js';
import type { Matrix, MatrixRequirement, MatrixRun, Summary, Totals } from '../model/matrix.js';
import { LEVELS } from '../model/requirement.js';
import type { Run } from '../model/result.js';
import type { MatchedRun } from '../results/match.js';
import { isPass } from '../results/outcomes.js';

export function totalsOf(requirements: MatrixRequirement[] = [], withResults: boolean): Totals {
  const byStatus = Object.fromEntries(STATUSES.map((status) => [status, 0])) as Totals['byStatus'];
  let [passed, met] = [0, 0];
  requirements.forEach((requirement) => {
    byStatus[requirement.status]++;
    if (requirement.status === 'tested' && isPass(requirement.verdict)) passed++;
    if (requirement.met) met++;
  });
  return { total: requirements.length, byStatus, passed: withResults ? passed : null, met };
}

export function summarise({
  requirements,
  findings,
  baselined,
  runs,
}: Pick<Matrix, 'runs' | 'requirements' | 'findings' | 'baselined'>): Summary {
  const atLevel = groupBy(requirements, ({ level }) => level);
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  return {
    ...totalsOf(requirements, runs.length > 0),
    byLevel: Object.fromEntries(
      LEVELS.map((level) => [level, totalsOf(atLevel.get(level), runs.length > 0)]),
    ) as Summary['byLevel'],
    errors,
    warnings: findings.length - errors,
    baselined: baselined.length,
  };
}

export function describeReports(reports: Run['reports']): MatrixRun['reports'] {
  return reports.map(({ file, format, results, withheld }) => ({
    file,
    format,
    results: results.length,
    ...(withheld && { withheld }),
  }));
}

export const passedUnder = (label: string, requirements: MatrixRequirement[]): number =>
  requirements.filter(({ status, verdicts }) => status === 'tested' && isPass(verdicts?.[label])).length;

export function summariseRun(
  { label, reports, account, unplaced }: MatchedRun,
  requirements: MatrixRequirement[],
): MatrixRun {
  return {
    label,
    reports: describeReports(reports),
    passed: passedUnder(label, requirements),
    account,
    unplaced,
  };
}
