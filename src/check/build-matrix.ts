import { isDeepStrictEqual } from 'node:util';
import { referentOf, sameReferent } from '../changes/referent.js';
import { idsOf, type Ids } from '../links/ids.js';
import { formsOf } from '../links/reviews.js';
import type { SpecInputs } from '../links/spec-inputs.js';
import { factsOf } from '../mapping/guide.js';
import { REVISION, type CellVerdict } from '../model/cell.js';
import { groupBy } from '../model/collections.js';
import type { Status } from '../model/entry.js';
import type { Guide } from '../model/guide.js';
import type { Finding } from '../model/finding.js';
import type { Matrix, MatrixRequirement, MatrixSpec, RevisionRow } from '../model/matrix.js';
import { pinnedAt, type Referent, type Requirement } from '../model/requirement.js';
import type { Outcome } from '../model/test.js';
import { withoutCredentials } from '../pin/source.js';
import { isPass, worst } from '../results/outcomes.js';
import { isCounted } from './cells.js';
import { testIn } from './cite-tests.js';
import { collectFindings } from './collect-findings.js';
import { summariseControls } from './controls.js';
import type { CheckInputs, Claim, Claims } from './model.js';
import { bearsOn, inRevision } from './narrow.js';
import { fillAnchor, linksOf } from './spec-urls.js';
import { settleStatuses } from './status.js';
import { verdictsOf } from './test-evidence.js';
import { summarise, summariseRun, totalsOf } from './totals.js';

const UNMAPPED: Claim = { status: 'unmapped', tests: [], findings: [] };

function mappedFor({ awaitsReview }: Claim, requirement: Requirement, ids: Ids): Referent | undefined {
  const resolved = awaitsReview === undefined ? undefined : ids.resolve(awaitsReview);
  const isOwn = resolved?.kind === 'reworded' && resolved.requirement.id === requirement.id;
  return isOwn && !sameReferent(resolved.was, requirement) ? referentOf(resolved.was) : undefined;
}

/** The cells that count toward a verdict. */
const countedCells = ({ cells, findings }: Claim): CellVerdict[] =>
  cells?.filter((cell) => isCounted(cell, findings)) ?? [];

const isMet = (status: Status, verdict: Outcome | null, errors: Finding[]): boolean =>
  status === 'tested' && errors.length === 0 && (verdict === null || isPass(verdict));

function revisionRow(
  revision: string,
  form: Requirement,
  url: string | undefined,
  claim: Claim,
  errors: Finding[],
): RevisionRow {
  const { id, number, page, file, line, endLine, section, anchor, context, introduces, subject } = form;
  const place = { number, page, file, line, endLine, section, anchor, url, context, introduces, subject };
  if (claim.unreviewed?.includes(revision))
    return { ...place, status: 'unmapped', awaitsReview: id, tests: [], verdict: null, met: false };
  if (claim.unmappedIn?.includes(revision))
    return { ...place, status: 'unmapped', tests: [], verdict: null, met: false };
  const tests = claim.tests.map((test) => testIn(test, revision));
  const { verdict, verdicts } = verdictsOf(
    tests,
    countedCells(claim).filter(({ cell }) => cell[REVISION] === revision),
  );
  const { status, origin, awaitsReview } = claim;
  const met = isMet(
    status,
    verdict,
    errors.filter((finding) => bearsOn(finding, revision)),
  );
  return {
    ...place,
    status,
    origin,
    awaitsReview,
    ...(!isDeepStrictEqual(tests, claim.tests) && { tests }),
    verdict,
    verdicts,
    met,
  };
}

/** Field by field, since spreading an object this wide is many times slower. The compiler sees that none is left out. */
function rowOf(
  requirement: Requirement,
  claim: Claim,
  spec: string,
  url: string | undefined,
  errors: Finding[],
  ids: Ids,
  guide: Guide | undefined,
  byRevision?: Record<string, RevisionRow>,
): MatrixRequirement {
  const { verdict: own, verdicts } = verdictsOf(claim.tests, countedCells(claim));
  // A pass in one revision undoes no skip in another.
  const outcomes =
    byRevision && [own, ...Object.values(byRevision).map((one) => one.verdict)].filter((one) => one !== null);
  const verdict = (outcomes && worst(outcomes.map((outcome) => ({ outcome })))?.outcome) ?? own;
  return {
    id: requirement.id,
    number: requirement.number,
    page: requirement.page,
    file: requirement.file,
    line: requirement.line,
    endLine: requirement.endLine,
    section: requirement.section,
    anchor: requirement.anchor,
    level: requirement.level,
    keywords: requirement.keywords,
    parties: requirement.parties,
    text: requirement.text,
    context: requirement.context,
    introduces: requirement.introduces,
    subject: requirement.subject,
    anyOf: requirement.anyOf,
    spec,
    revisions: requirement.revisions,
    url,
    facts: factsOf(guide, requirement),
    status: claim.status,
    origin: claim.origin,
    mappedAt: claim.mappedAt,
    reason: claim.reason,
    note: claim.note,
    issue: claim.issue,
    sameAs: claim.sameAs,
    awaitsReview: claim.awaitsReview,
    afterReview: undefined,
    mappedFor: mappedFor(claim, requirement, ids),
    tests: claim.tests,
    code: claim.code,
    verdict,
    verdicts,
    cells: claim.cells,
    byRevision,
    met: !claim.unmappedIn && isMet(claim.status, verdict, errors),
  } satisfies Record<keyof MatrixRequirement, unknown>;
}

/** Makes the function that gives the address of a section of one spec or revision. */
function addresses({
  spec,
  file,
}: Pick<SpecInputs, 'spec' | 'file'>): (page: string, anchor: string, included?: string) => string | undefined {
  const { repo = spec.repo, path = spec.path, commit, download, pages = [] } = file?.source ?? {};
  const { pageTemplate } = linksOf(spec.url, { repo, commit, path, download });
  const isOneFile = pages.some((page) => page.file === path?.split('/').at(-1));
  const templates = new Map(pages.map((page) => [page.page, pageTemplate(page)]));
  return (page, anchor, included) =>
    fillAnchor(included ? pageTemplate({ page, file: included }, isOneFile) : templates.get(page), anchor);
}

function describeSpec(
  inputs: Pick<SpecInputs, 'spec' | 'folder' | 'file'>,
  rows: MatrixRequirement[],
  withResults: boolean,
): MatrixSpec {
  const { spec, folder, file } = inputs;
  const { repo = spec.repo, ref = spec.ref, path = spec.path, commit, pages = [] } = file?.source ?? {};
  const [urlOf, onPage] = [addresses(inputs), groupBy(rows, ({ page }) => page)];
  return {
    name: spec.name,
    title: spec.title ?? spec.name,
    folder,
    repo: repo && withoutCredentials(repo),
    ref,
    commit,
    path,
    ...(file?.source.download !== undefined && pinnedAt(file.source)),
    commitUrl: linksOf(spec.url, { repo, commit, path }).commitUrl,
    totals: totalsOf(rows, withResults),
    pages: pages.map((page) => ({
      ...page,
      url: urlOf(page.page, ''),
      totals: totalsOf(onPage.get(page.page), withResults),
    })),
    retired: file?.retired ?? [],
    lastChange: file?.lastChange,
  };
}

function buildSpec(
  inputs: SpecInputs,
  claims: Claims,
  errors: Map<string | undefined, Finding[]>,
  withResults: boolean,
  ids: Ids,
): { spec: MatrixSpec; requirements: MatrixRequirement[] } {
  const { spec, file, revisions } = inputs;
  const [urlOf, forms] = [addresses(inputs), formsOf(revisions)];
  const urls = new Map(revisions?.map((revision) => [revision.name, addresses(revision)]));
  const requirements = (file?.requirements ?? []).map((requirement) => {
    const { id, page, anchor } = requirement;
    const claim = claims.get(id) ?? UNMAPPED;
    const faults = errors.get(id) ?? [];
    if (!revisions)
      return rowOf(requirement, claim, spec.name, urlOf(page, anchor, requirement.file), faults, ids, inputs.guide);
    const own = [...(forms.get(id) ?? [])].map(
      ([name, form]) =>
        [name, revisionRow(name, form, urls.get(name)?.(form.page, form.anchor, form.file), claim, faults)] as const,
    );
    const guide = revisions.find(({ name }) => name === own.at(-1)?.[0])?.guide;
    return rowOf(requirement, claim, spec.name, own.at(-1)?.[1].url, faults, ids, guide, Object.fromEntries(own));
  });
  const described = describeSpec(inputs, requirements, withResults);
  if (!revisions) return { requirements, spec: described };
  const each = revisions.map((revision) => {
    const rows = requirements.flatMap((row) => inRevision(row, revision.name) ?? []);
    const own = describeSpec(revision, rows, withResults);
    return {
      ...own,
      name: revision.name,
      title: own.title.includes(revision.name) ? own.title : `${own.title} ${revision.name}`,
    };
  });
  const pageUrls = new Map(each.flatMap(({ pages }) => pages.map(({ page, url }) => [page, url] as const)));
  const pages = described.pages.map((page) => ({ ...page, url: pageUrls.get(page.page) }));
  const title = described.title.replace(` ${spec.revision}`, '');
  return { requirements, spec: { ...described, title, pages, revisions: each } };
}

/** Checks again as if every rewording were accepted, and gives the outcome to each row that waits for that. */
function addAfterReview(inputs: CheckInputs, requirements: MatrixRequirement[]): void {
  const formsIn = (row: MatrixRequirement): RevisionRow[] => [row, ...Object.values(row.byRevision ?? {})];
  const waiting = requirements.filter(
    (row) => row.awaitsReview ?? (row.byRevision && formsIn(row).some(({ awaitsReview }) => awaitsReview)),
  );
  if (waiting.length === 0) return;
  const ids = idsOf(inputs.specs, true);
  const { claims, findings } = settleStatuses(inputs, ids, true);
  const errors = errorsById([...findings, ...[...claims.values()].flatMap((claim) => claim.findings)]);
  const built = inputs.specs.flatMap(
    (spec) => buildSpec(spec, claims, errors, inputs.results !== undefined, ids).requirements,
  );
  const accepted = new Map(built.map((row) => [row.id, row]));
  for (const row of waiting) {
    const whole = accepted.get(row.id) ?? row;
    const outcomes = formsIn(whole);
    for (const [at, form] of formsIn(row).entries()) {
      const { status, tests = whole.tests, met } = outcomes[at] ?? whole;
      if (form === row || form.awaitsReview) form.afterReview = { status, tests, met };
    }
  }
}

/** A stale item of the baseline says that its requirement is better than it was. */
const errorsById = (findings: Finding[]): Map<string | undefined, Finding[]> =>
  groupBy(
    findings.filter(({ severity, code }) => severity === 'error' && code !== 'stale-baseline'),
    ({ id }) => id,
  );

/** The whole check, as a pure function. */
export function buildMatrix(inputs: CheckInputs): Matrix {
  const ids = idsOf(inputs.specs);
  const { claims, findings: unclaimed } = settleStatuses(inputs, ids);
  const { findings, baselined } = collectFindings(inputs, claims, unclaimed, ids);
  const errors = errorsById([...findings, ...baselined]);
  const built = inputs.specs.map((spec) => buildSpec(spec, claims, errors, inputs.results !== undefined, ids));
  const specs = built.map(({ spec }) => spec);
  const requirements = built.flatMap((spec) => spec.requirements);
  addAfterReview(inputs, requirements);
  const runs = inputs.results?.runs.map((run) => summariseRun(run, requirements)) ?? [];
  return {
    version: 1,
    title: inputs.title ?? specs.map(({ title }) => title).join(', '),
    specs,
    ...(inputs.axes.length > 0 && { axes: inputs.axes }),
    runs,
    controls: summariseControls(inputs, requirements),
    ...inputs.suites?.reduce((fields, suite) => ({ ...fields, ...suite.summarise(requirements) }), {}),
    requirements,
    ...(inputs.cited && { citations: inputs.cited.citations }),
    summary: summarise({ runs, requirements, findings, baselined }),
    findings,
    baselined,
  };
}
