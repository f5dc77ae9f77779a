import { collectLinks, exceptionsOf } from '../links/collect.js';
import type { Ids } from '../links/ids.js';
import { formsOf, needsReviewFor, unreviewedRevisions, type Forms } from '../links/reviews.js';
import { addAll, addTo, groupBy } from '../model/collections.js';
import { needsResults, type Finding } from '../model/finding.js';
import type { Link } from '../model/link.js';
import type { Requirement } from '../model/requirement.js';
import { gridMaker, TAGGED_ROWS, judgeCells, type Grid } from './cells.js';
import { citationChecker, type Cite } from './cite-tests.js';
import { challenger } from './controls.js';
import { addTests, type CheckInputs, type Claim, type Claims } from './model.js';
import { followSameAs } from './same-as.js';

const isStub = (link: Link): boolean =>
  link.origin === 'entry' && !(link.status ?? link.sameAs ?? link.invalid ?? link.awaitsReview);

const isShipped = (link: Link): boolean => link.origin === 'shipped';
const isCode = (link: Link): boolean => link.origin === 'code';
const isRuleWithStatus = (link: Link): boolean => link.origin === 'rule' && link.status !== undefined;

/** A requirement takes its status from the first of these that it has. With none, it is `unmapped`. */
const PRECEDENCE: ((link: Link) => boolean | undefined)[] = [
  (link) => link.origin === 'entry' && !link.awaitsReview && !isStub(link),
  (link) => link.admits,
  (link) => link.origin === 'covers' && !link.awaitsReview,
  (link) => link.origin === 'citation',
  (link) => link.awaitsReview && link.origin !== 'code',
  (link) => link.origin === 'any-of',
  isRuleWithStatus,
  isShipped,
  (link) => link.origin === 'code' && !link.awaitsReview,
  isCode,
];

const OVERRIDE = 'An entry with the status inspected, n/a, app, deviation or gap overrides that.';

const excuses = ({ origin, status }: Link): boolean => origin === 'rule' && (status === 'n/a' || status === 'app');

function decidingLink(all: Link[]): Link | undefined {
  // What the project says that it implements applies to it, whatever a rule says of the whole page.
  const links = all.some(isCode) ? all.filter((link) => !excuses(link)) : all;
  for (const applies of PRECEDENCE) {
    const link = links.find(applies);
    if (link) return link;
  }
  return undefined;
}

/** What the project's own links say. An entry or a test that names it takes the place of a rule's status alone. */
function claimOf(id: string, links: Link[], cite: Cite): Claim {
  const link = decidingLink(links);
  const stub = links.find(isStub);
  const rule = links.find(isRuleWithStatus);
  const isOwn = (link?.origin === 'entry' || link?.origin === 'citation') && !link.awaitsReview;
  const remarks = isOwn ? link : link?.awaitsReview ? undefined : (rule ?? link);
  const claim: Claim = {
    status: link?.status ?? 'unmapped',
    origin: link?.invalid || link?.awaitsReview ? undefined : link?.origin,
    mappedAt: link?.place ?? stub?.place,
    reason: link?.reason,
    note: stub?.note ?? remarks?.note,
    issue: stub?.issue ?? remarks?.issue,
    sameAs: link?.sameAs,
    awaitsReview: link?.awaitsReview && link.id,
    tests: [],
    findings: link?.findings ?? [],
    broken: link?.invalid,
    uncertain: link?.invalid,
    unmappedIn: link?.unmappedIn,
  };
  if (links.some(({ code }) => code?.length)) {
    const code = links.flatMap((one) => one.code ?? []);
    claim.code = [...new Map(code.map((at) => [`${at.file}:${at.line}`, at])).values()];
  }
  for (const other of links) {
    if (other.tests.length === 0 || other.origin === 'shipped') continue;
    if (other.rule === undefined) {
      const { tests, findings } = cite(other.tests, { id });
      addTests(claim, other.invalid ? [] : tests, findings);
    } else if (link === other || (link?.origin === 'covers' && !link.awaitsReview))
      addTests(claim, cite(other.tests, { rule: other.rule }).tests, []);
  }
  return claim;
}

/** An entry counts in another revision only if its sentence means the same there, or it was read against that. */
function requireReview(id: string, claim: Claim, forms: Forms | undefined, links: Link[] = []): void {
  if (!forms || (claim.origin !== 'entry' && claim.origin !== 'covers')) return;
  const revisions = unreviewedRevisions(forms, links.find(({ reviewedFor }) => reviewedFor)?.reviewedFor);
  if (revisions.length === 0) return;
  claim.unreviewed = revisions;
  const findings = needsReviewFor(id, forms, revisions).map((problem) => ({ ...problem, id, ...claim.mappedAt }));
  claim.findings = [...claim.findings, ...findings];
}

/** Tests that come through `sameAs` are judged anew, since the two requirements may have other cells. */
function inOwnCells(id: string, claim: Claim, cite: Cite): Claim {
  const { mappedAt: place, sameAs: via, status } = claim;
  if (!place || (status !== 'tested' && status !== 'partial')) return claim;
  const { tests, findings } = cite(
    claim.tests.map((test) => ({ ref: TAGGED_ROWS.get(test)?.ref ?? test.ref, place })),
    { id },
  );
  const ofResults = findings.filter(({ code }) => needsResults(code)).map((finding) => ({ ...finding, via }));
  return { ...claim, tests, findings: [...claim.findings.filter(({ code }) => !needsResults(code)), ...ofResults] };
}

/** Shipped tests show beside any status, but only a status that rests on tests has their findings. */
function withShipped(id: string, claim: Claim, link: Link | undefined, cite: Cite): Claim {
  if (!link || claim.broken || claim.awaitsReview || claim.origin === 'any-of') return claim;
  const cited = cite(
    link.tests.map(({ ref, place }) => ({ ref, place: claim.mappedAt ?? place })),
    { id },
  );
  const findings = (claim.status === 'tested' || claim.status === 'partial' ? cited.findings : []).map((one) => ({
    ...one,
    remedy: `${one.remedy}\nThe test comes from spec-matrix's ${link.shippedIn?.get(one.test ?? '')}. ${OVERRIDE}`,
  }));
  return addTests({ ...claim }, cited.tests, findings);
}

/** Once one alternative is tested with no finding, those that only a rule or nothing maps are `n/a`. */
function alternatives(
  requirements: Requirement[],
  claimFor: (id: string) => Claim | undefined,
): [string, Link | undefined][] {
  const groups = groupBy(
    requirements.filter(({ anyOf }) => anyOf !== undefined),
    ({ anyOf }) => anyOf,
  );
  return [...groups.values()].flatMap((group) => {
    const members = group.map(({ id }) => ({ id, ...claimFor(id) }));
    const chosen = members.find(({ status, findings }) => status === 'tested' && findings?.length === 0);
    if (!chosen && !members.some(({ uncertain }) => uncertain)) return [];
    const reason = `One of its group of alternatives is enough, and ${chosen?.id} is tested.`;
    return members
      .filter(
        ({ origin = 'rule', sameAs, awaitsReview, broken }) => origin === 'rule' && !(sameAs ?? awaitsReview ?? broken),
      )
      .map(({ id }): [string, Link | undefined] => [
        id,
        chosen && { id, origin: 'any-of', status: 'n/a', reason, tests: [] },
      ]);
  });
}

/** The claim of every requirement. `findings` holds those that belong to no requirement's claim. */
export function settleStatuses(
  inputs: CheckInputs,
  ids: Ids,
  asAccepted = false,
): { claims: Claims; findings: Finding[] } {
  const { specs, tests, results, axes } = inputs;
  const links = collectLinks(specs, tests, results?.clauses ?? [], axes, ids, inputs.cited, inputs.code);
  const { linked, findings } = links;
  const grids = new Map<string, Grid | undefined>();
  for (const { spec, file, knownRevisions } of results ? specs : []) {
    if (knownRevisions.kept.length + axes.length === 0) continue;
    const gridOf = gridMaker(spec.name, knownRevisions, axes);
    for (const one of file?.requirements ?? []) {
      const others = decidingLink(linked.get(one.id) ?? [])?.unmappedIn;
      const mapped = others ? { ...one, revisions: one.revisions?.filter((name) => !others.includes(name)) } : one;
      grids.set(one.id, gridOf(mapped, exceptionsOf(one.id, links, ids)));
    }
  }
  const all = [...tests, ...(results?.reported ?? [])];
  const cite = citationChecker(all, results, challenger(inputs, ids), (id) => grids.get(id));
  for (const link of links.loose) {
    const about = link.rule === undefined ? { id: ids.present(link.id) } : { rule: link.rule };
    addAll(findings, [...(link.findings ?? []), ...cite(link.tests, about).findings]);
  }

  const claims: Claims = new Map();
  const forms = new Map(specs.flatMap(({ revisions }) => [...formsOf(revisions)]));
  const complete = (id: string, claim: Claim, own = linked.get(id)): Claim =>
    withShipped(
      id,
      claim.sameAs !== undefined && grids.size > 0 ? inOwnCells(id, claim, cite) : claim,
      own?.find(isShipped),
      cite,
    );
  function settle(id: string, isUncertain: boolean | undefined): void {
    const own = linked.get(id) ?? [];
    const claim = claimOf(id, own, cite);
    if (forms.size > 0 && !asAccepted) requireReview(id, claim, forms.get(id), own);
    if (isUncertain && claim.origin !== 'entry') claim.uncertain = true;
    // Whether an entry with sameAs rests on its shipped tests depends on the status that it takes on.
    claims.set(id, claim.sameAs === undefined ? complete(id, claim, own) : claim);
  }
  for (const { file, mapping } of specs)
    for (const { id } of file?.requirements ?? []) settle(id, mapping.rulesIncomplete);

  // An alternative may be tested through sameAs, and sameAs may lead to an excused alternative: so it is followed twice.
  const followed = followSameAs(claims, ids, complete);
  for (const { file, mapping } of specs) {
    for (const [id, link] of alternatives(file?.requirements ?? [], (id) => followed.get(id) ?? claims.get(id))) {
      if (link) addTo(linked, id, link);
      settle(id, !link || mapping.rulesIncomplete);
    }
  }
  for (const [id, claim] of followSameAs(claims, ids, complete)) claims.set(id, claim);
  for (const [id, grid] of grids) {
    const claim = claims.get(id);
    if (results && grid && claim && (claim.status === 'tested' || claim.status === 'partial')) {
      const { cells, problems } = judgeCells(id, grid, claim.tests, results);
      const missing = problems.map((problem) => ({ ...problem, id, ...claim.mappedAt }));
      claims.set(id, { ...claim, cells, findings: [...claim.findings, ...missing] });
    }
  }
  return { claims, findings };
}
