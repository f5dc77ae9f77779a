import { groupBy } from '../model/collections.js';
import type { Matrix } from '../model/matrix.js';
import { fixPacks, type FixPack } from './fix-packs.js';
import { score, type Profile, type Scores } from './grade.js';

export interface Grade extends Scores {
  version: 1;
  title: string;
  fixPacks: FixPack[];
}

/** The baseline excuses nothing here, and neither does `check.levels`. */
export function gradeMatrix(matrix: Matrix, { profile }: { profile?: Profile } = {}): Grade {
  const { title, specs, requirements, findings, baselined, runs } = matrix;
  const obstacle = findings.some(({ code }) => code === 'pin-mismatch')
    ? 'The pages of a spec differ from its lock.'
    : undefined;
  const topics = new Map(
    specs.flatMap(({ name, pages }) => {
      const titles = groupBy(pages, (page) => page.title);
      const prefix = specs.length > 1 ? `${name}, ` : '';
      return pages.map(
        (page) =>
          [`${name}/${page.page}`, prefix + (titles.get(page.title)?.length === 1 ? page.title : page.page)] as const,
      );
    }),
  );
  return {
    version: 1,
    title,
    ...score(requirements, { basis: runs.length > 0 ? 'results' : 'claimed', obstacle, profile }),
    fixPacks: fixPacks(
      requirements,
      [...findings, ...baselined],
      ({ spec, page }) => topics.get(`${spec}/${page}`) ?? page,
    ),
  };
}
