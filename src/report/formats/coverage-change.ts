import { compareRequirements } from '../../changes/compare.js';
import type { Matrix, MatrixRequirement } from '../../model/matrix.js';

export interface CoverageChange {
  gained: MatrixRequirement[];
  /** Present sentences that were covered before, under this id or an earlier one. */
  lost: MatrixRequirement[];
  /** Newly `n/a` or `app`, which raises every percentage with no test. */
  excused: MatrixRequirement[];
}

/** The claim alone, since the base has no results. */
const isCovered = (row?: MatrixRequirement): boolean =>
  row?.status === 'tested' && row.tests.every(({ file, mark }) => file !== undefined && !mark);
const isExcused = (row?: MatrixRequirement): boolean => row?.status === 'n/a' || row?.status === 'app';

export function coverageChange(base: Matrix, head: Matrix): CoverageChange {
  const old = new Map(base.requirements.map((row) => [row.id, row]));
  const { kept, moved, reworded } = compareRequirements(base.requirements, head.requirements);
  const before = new Map([...kept, ...moved, ...reworded].map((link) => [link.after.id, old.get(link.before.id)]));
  return {
    gained: head.requirements.filter((row) => isCovered(row) && !isCovered(before.get(row.id))),
    lost: head.requirements.filter((row) => !isCovered(row) && isCovered(before.get(row.id))),
    excused: head.requirements.filter((row) => isExcused(row) && !isExcused(before.get(row.id))),
  };
}
