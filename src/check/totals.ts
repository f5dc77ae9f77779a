import { groupBy } from '../model/collections.js';
import { STATUSES } from '../model/entry.js';
import type { Matrix, MatrixRequirement, Summary, Totals } from '../model/matrix.js';
import { LEVELS } from '../model/requirement.js';

export function totalsOf(requirements: MatrixRequirement[] = []): Totals {
  const byStatus = Object.fromEntries(STATUSES.map((status) => [status, 0])) as Totals['byStatus'];
  let met = 0;
  for (const requirement of requirements) {
    byStatus[requirement.status]++;
    if (requirement.met) met++;
  }
  return { total: requirements.length, byStatus, met };
}

export function summarise({
  requirements,
  findings,
  baselined,
}: Pick<Matrix, 'requirements' | 'findings' | 'baselined'>): Summary {
  const atLevel = groupBy(requirements, ({ level }) => level);
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  return {
    ...totalsOf(requirements),
    byLevel: Object.fromEntries(LEVELS.map((level) => [level, totalsOf(atLevel.get(level))])) as Summary['byLevel'],
    errors,
    warnings: findings.length - errors,
    baselined: baselined.length,
  };
}
