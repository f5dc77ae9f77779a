import { isDeepStrictEqual } from 'node:util';
import type { Finding } from '../model/finding.js';
import { plural } from '../model/phrases.js';
import type { RequirementsFile } from '../model/requirement.js';

function difference(stored: RequirementsFile, current: RequirementsFile): string {
  const countMissing = (from: RequirementsFile, of: RequirementsFile): number => {
    const ids = new Set(from.requirements.map(({ id }) => id));
    return of.requirements.filter(({ id }) => !ids.has(id)).length;
  };
  const [added, gone] = [countMissing(stored, current), countMissing(current, stored)];
  return added + gone === 0
    ? 'the ids are the same, but other fields differ'
    : `${plural(added, 'id')} would come and ${gone} would go`;
}

/** Compares by value, so that line ends and a formatter's layout do not matter. */
export function outOfDate(
  file: string,
  stored: RequirementsFile | undefined,
  current: RequirementsFile,
): Finding | undefined {
  if (stored && isDeepStrictEqual(stored, JSON.parse(JSON.stringify(current)))) return undefined;
  return {
    code: 'out-of-date',
    severity: 'error',
    message: stored
      ? `The requirements of "${current.spec}" are not what the pages give now: ${difference(stored, current)}.`
      : `The requirements of "${current.spec}" have not been extracted.`,
    remedy: 'Run `spec-matrix extract`, and commit the result.',
    file,
    ...(stored && { line: 1 }),
  };
}
