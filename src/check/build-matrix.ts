import { groupBy } from '../model/collections.js';
import type { Matrix, MatrixRequirement, MatrixSpec } from '../model/matrix.js';
import type { Claims } from './claim.js';
import { collectFindings } from './collect-findings.js';
import type { CheckInputs, SpecInputs } from './inputs.js';
import { fillAnchor, linksOf } from './links.js';
import { settleClaims } from './settle-claims.js';
import { summarise, totalsOf } from './totals.js';

/** A token in the address of a repository must not reach a published matrix. */
const withoutCredentials = (repo?: string): string | undefined => repo?.replace(/^(https?:\/\/)[^/]*@/i, '$1');

function buildSpec(
  { spec, folder, file }: SpecInputs,
  claims: Claims,
  faulty: Set<string | undefined>,
): { spec: MatrixSpec; requirements: MatrixRequirement[] } {
  const { name, title = name } = spec;
  const { repo = spec.repo, ref = spec.ref, path = spec.path, commit, pages = [] } = file?.source ?? {};
  const { commitUrl, pageTemplate } = linksOf(spec.url, { repo, commit, path });
  const templates = new Map(pages.map((page) => [page.page, pageTemplate(page)]));

  const requirements = (file?.requirements ?? []).map((requirement): MatrixRequirement => {
    const { id, page, anchor } = requirement;
    const { status = 'unmapped', origin, mappedAt, reason, note, issue, sameAs, tests = [] } = claims.get(id) ?? {};
    const url = fillAnchor(templates.get(page), anchor);
    const met = status === 'tested' && !faulty.has(id);
    const judged = {
      spec: name,
      url,
      status,
      origin,
      mappedAt,
      reason,
      note,
      issue,
      sameAs,
      tests,
      verdict: null,
      met,
    };
    return Object.assign({}, requirement, judged);
  });

  const onPage = groupBy(requirements, ({ page }) => page);
  return {
    requirements,
    spec: {
      name,
      title,
      folder,
      repo: withoutCredentials(repo),
      ref,
      commit,
      path,
      commitUrl,
      totals: totalsOf(requirements),
      pages: pages.map((page) => ({
        ...page,
        url: fillAnchor(templates.get(page.page), ''),
        totals: totalsOf(onPage.get(page.page)),
      })),
      retired: file?.retired ?? [],
    },
  };
}

/** The whole check, as a pure function. */
export function buildMatrix(inputs: CheckInputs): Matrix {
  const { claims, findings: unclaimed } = settleClaims(inputs);
  const { findings, baselined } = collectFindings(inputs, claims, unclaimed);
  const faulty = new Set(
    [...findings, ...baselined].filter(({ severity }) => severity === 'error').map(({ id }) => id),
  );
  const built = inputs.specs.map((spec) => buildSpec(spec, claims, faulty));
  const specs = built.map(({ spec }) => spec);
  const requirements = built.flatMap((spec) => spec.requirements);
  return {
    version: 1,
    title: inputs.title ?? specs.map(({ title }) => title).join(', '),
    specs,
    requirements,
    summary: summarise({ requirements, findings, baselined }),
    findings,
    baselined,
  };
}
