import type { Matrix, MatrixRequirement } from '../model/matrix.js';
import { STRENGTH } from '../model/requirement.js';
import { filterRequirements, type Filters } from './filters.js';
import { takePage, type Paged, type Paging } from './paging.js';

export interface RequirementList extends Paged {
  requirements: MatrixRequirement[];
}

function listOf(all: MatrixRequirement[], paging: Paging): RequirementList {
  const { items, ...paged } = takePage(all, paging);
  return { requirements: items, ...paged };
}

/** In the order of the specs. */
export function listRequirements(matrix: Matrix, query: Filters & Paging = {}): RequirementList {
  return listOf(filterRequirements(matrix, query), query);
}

/** What to look at next: the unmapped requirements, unless a status is asked for, with the strongest levels first. */
export function reviewQueue(matrix: Matrix, query: Filters & Paging = {}): RequirementList {
  const open = filterRequirements(matrix, { ...query, status: query.status?.length ? query.status : ['unmapped'] });
  return listOf(
    open.toSorted((a, b) => STRENGTH[b.level] - STRENGTH[a.level]),
    query,
  );
}
