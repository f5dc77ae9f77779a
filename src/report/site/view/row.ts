import { inRevision } from '../../../check/narrow.js';
import { groupBy } from '../../../model/collections.js';
import type { Finding } from '../../../model/finding.js';
import type { Matrix, MatrixRequirement } from '../../../model/matrix.js';
import type { Outcome } from '../../../model/test.js';
import { hrefOf } from '../addresses.js';
import type { Part, Site } from '../locals.js';
import { VERDICTS_OF } from './states.js';

export const FACETS = ['revision', 'status', 'verdict', 'run', 'level', 'party', 'finding', 'spec', 'page'] as const;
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
    case 'revision':
      return row.revisions ?? [];
    case 'party':
      return row.parties.length > 0 ? row.parties : [NO_PARTY];
    case 'finding':
      return row.findings.map(({ code }) => code);
    default:
      return [row[facet]];
  }
}

function meets(row: Row, facet: Facet, filter: Filter): boolean {
  const wanted = filter[facet] ?? [];
  if (facet === 'status' || facet === 'level') return wanted.includes(row[facet]);
  return valuesOf(row, facet, filter).some((value) => wanted.includes(value));
}

/** The facets of the filter that the row does not meet. */
export function missedFacets(row: Row, filter: Filter): Facet[] {
  return FACETS.filter((facet) => filter[facet]?.length && !meets(row, facet, filter));
}

const NOT_SHOWN = { file: true, line: true, endLine: true, keywords: true, anchor: true, afterReview: true };

/** A requirement with its findings: all that a row shows, in the build and in the browser alike. */
export interface Row extends Omit<MatrixRequirement, keyof typeof NOT_SHOWN> {
  findings: (Pick<Finding, 'code' | 'messageParts' | 'revisions' | 'cell'> &
    Partial<Pick<Finding, 'message' | 'remedy'>> & { accepted?: true })[];
  /** In a row of one revision: its name, and the page of the sentence in each revision. */
  shownIn?: string;
  pages?: Record<string, string>;
}

/** A row with the place, status, verdict and findings that one revision gives it. It keeps all its cells. */
export function rowIn(row: Row, revision = ''): Row {
  const own = inRevision(row as Row & MatrixRequirement, revision);
  if (!own) return row;
  return {
    ...own,
    cells: row.cells,
    findings: row.findings.filter(({ revisions }) => revisions?.includes(revision) ?? true),
    shownIn: revision,
    pages: Object.fromEntries(Object.entries(row.byRevision ?? {}).map(([name, { page }]) => [name, page])),
  };
}

/** What a run's column shows. The only run has the row's verdict, in which a missing cell counts. */
export const verdictUnder = ({ verdict, verdicts = {} }: Row, label: string): Outcome | undefined =>
  label in verdicts && Object.keys(verdicts).length === 1 ? (verdict ?? undefined) : verdicts[label];

/** A filter with one revision shows each row as that revision has it. */
export const rowsUnder = (rows: Row[], { revision }: Filter): Row[] =>
  revision?.length === 1 ? rows.map((row) => rowIn(row, revision[0])) : rows;

/** What rows need to know of the site around them. */
export interface SiteInfo {
  /** The labels of the runs; none without results. */
  runs: string[];
  specs: string[];
  annotated: string[];
  /** `folder` leads there from this site's root. */
  parts?: (Pick<Part, 'spec' | 'revision' | 'folder'> & { isAnnotated: boolean })[];
  filesUrl?: string;
  /** The way to the site's root from the page that shows the row. */
  root: string;
}

/** What `data.js` gives the matrix page. */
export interface MatrixData {
  rows: Row[];
  siteInfo: SiteInfo;
  /** For each retired id whose sentence has another id now, that id. */
  successors: Record<string, string>;
  /** The same where the sentence has other words too. */
  reworded: Record<string, string>;
}

/** Most fields of a requirement are undefined, and a row without them is far quicker to make and to write as JSON. */
function shownOf(requirement: MatrixRequirement): Omit<Row, 'findings'> {
  const row: Record<string, unknown> = {};
  for (const key in requirement) {
    const value = requirement[key as keyof MatrixRequirement];
    if (value !== undefined && !(key in NOT_SHOWN)) row[key] = value;
  }
  return row as Omit<Row, 'findings'>;
}

export function rowsOf({ requirements, findings, baselined }: Matrix): Row[] {
  const all: (Finding & { accepted?: true })[] = [
    // A stale item of the baseline is no fault of its requirement.
    ...findings.filter(({ listed }) => !listed),
    ...baselined.map((finding) => ({ ...finding, accepted: true as const })),
  ];
  // A finding of an entry that awaits review shows on the sentence that it would move to.
  const bySuccessor = groupBy(all, ({ successor }) => successor);
  const own = groupBy(all, ({ id }) => id);
  return requirements.map((requirement) => {
    const row = shownOf(requirement);
    if (!own.has(row.id) && !bySuccessor.has(row.id)) return Object.assign(row, { findings: [] });
    const about = new Set([...(own.get(row.id) ?? []), ...(bySuccessor.get(row.id) ?? [])]);
    const shown = [...about].map(({ code, message, messageParts, remedy, revisions, cell, accepted }) => ({
      code,
      // These only repeat the status, and most rows of a new project have one.
      ...(code !== 'unmapped' && code !== 'gap' && { message, messageParts, remedy }),
      revisions,
      cell,
      accepted,
    }));
    return Object.assign(row, { findings: shown });
  });
}

/** The way from the root of a site to that of a part. */
export const wayTo = (part: Part, site: Site): string => (part === site.part ? '' : site.top + hrefOf(part.folder));

export function siteInfoOf(site: Site, root: string): SiteInfo {
  const { matrix, annotated, checkout } = site;
  const parts = site.parts.map((part) => {
    return {
      spec: part.spec,
      revision: part.revision,
      folder: wayTo(part, site),
      isAnnotated: part.articles.length > 0,
    };
  });
  const [runs, specs] = [matrix.runs.map(({ label }) => label), matrix.specs.map(({ name }) => name)];
  return {
    runs,
    specs,
    annotated: [...annotated],
    ...(parts.length > 0 && { parts }),
    filesUrl: checkout?.filesUrl,
    root,
  };
}

/** The rows that meet every facet of the filter. */
export function rowsMatching(rows: Row[], filter: Filter): Row[] {
  return FACETS.reduce(
    (left, facet) => (filter[facet]?.length ? left.filter((row) => meets(row, facet, filter)) : left),
    rowsUnder(rows, filter),
  );
}
