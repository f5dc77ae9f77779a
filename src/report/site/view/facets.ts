import type { Row } from './row.js';
import { VERDICTS_OF } from './states.js';

export const FACETS = ['status', 'verdict', 'run', 'level', 'party', 'finding', 'spec', 'page'] as const;
export type Facet = (typeof FACETS)[number];

/** The chosen values of each facet. A row needs one of them in every facet that has any. */
export type Filter = Partial<Record<Facet, readonly string[]>>;

/** The party of a sentence that names none. */
export const NO_PARTY = 'none';

/** A chosen run narrows what `verdict` means, and a chosen verdict what `run` does. */
export function valuesOf(row: Row, facet: Facet, { run, verdict }: Filter): string[] {
  switch (facet) {
    case 'verdict':
      return run?.length ? run.flatMap((label) => row.verdicts?.[label] ?? []) : row.verdict ? [row.verdict] : [];
    case 'run':
      return Object.entries(row.verdicts ?? {}).flatMap(([label, outcome]) =>
        (verdict?.length ? verdict.includes(outcome) : !VERDICTS_OF['not-run'].includes(outcome)) ? label : [],
      );
    case 'party':
      return row.parties.length > 0 ? row.parties : [NO_PARTY];
    case 'finding':
      return row.findings.map(({ code }) => code);
    default:
      return [row[facet]];
  }
}

/** The facets of the filter that the row does not meet. */
export function missedFacets(row: Row, filter: Filter): Facet[] {
  return FACETS.filter(
    (facet) => filter[facet]?.length && !valuesOf(row, facet, filter).some((value) => filter[facet]?.includes(value)),
  );
}
