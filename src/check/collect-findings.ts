import type { Ids } from '../links/ids.js';
import { sentencePlacer } from '../links/spec-inputs.js';
import { addAll, groupBy } from '../model/collections.js';
import type { Place } from '../model/entry.js';
import { FINDING_CODES, type Finding, type FindingCode } from '../model/finding.js';
import { NOT_TESTED } from '../model/link.js';
import type { Matrix } from '../model/matrix.js';
import { idWithNumber } from '../model/numbers.js';
import { excerpt } from '../model/phrases.js';
import { isMust, type Requirement } from '../model/requirement.js';
import { applyBaseline } from './baseline.js';
import { evaluatedBy } from './evaluated.js';
import { restsOnRun, type CheckInputs, type Claim, type Claims } from './model.js';
import { unplacedFailures } from './test-evidence.js';

/** The `unmapped` or `gap` finding that a claim's status calls for. `sentence` is the place to show with no stub. */
function gapFinding(requirement: Requirement, claim: Claim, sentence: Place): Finding | undefined {
  const { id, level, text } = requirement;
  const { status, sameAs, reason = '' } = claim;
  if (claim.broken || claim.awaitsReview || (status !== 'unmapped' && status !== 'gap' && status !== 'partial'))
    return undefined;
  const subject = `${idWithNumber(requirement)} (${level})${sameAs ? `, the same as ${sameAs},` : ''}`;
  const common = { id, ...(claim.mappedAt ?? sentence) };
  if (status === 'unmapped' || restsOnRun(claim)) {
    const seen = status === 'partial' ? ', and this run sees only a part' : '';
    const message = `${subject} is unmapped${seen}: ${excerpt(text)}`;
    const remedy = sameAs
      ? `Map ${sameAs}, or give this entry its own tests or status.`
      : `Give it an entry in the mapping: { tests: ['file > group > name'] }, or a status and a reason.`;
    return { code: 'unmapped', severity: 'error', message, remedy, ...common };
  }
  const state = status === 'gap' ? 'has no test' : 'is tested only in part';
  const message =
    reason === NOT_TESTED
      ? `${subject} is implemented, not tested: ${excerpt(text)}`
      : `${subject} ${state}: ${excerpt(reason)}`;
  const remedy = 'Write the missing test, and map the requirement as tested.';
  return { code: 'gap', severity: 'error', message, remedy, ...common };
}

/** A claim that a shipped mapping gives has its findings in that mapping's revisions, and is unmapped in the others. */
function findingsOf(requirement: Requirement, claim: Claim, sentence: Place): { own: Finding[]; gaps: Finding[] } {
  const gap = gapFinding(requirement, claim, sentence);
  const { unmappedIn } = claim;
  const gaps = gap ? [gap] : [];
  if (!unmappedIn) return { own: claim.findings, gaps };
  const revisions = requirement.revisions?.filter((name) => !unmappedIn.includes(name));
  const here = (findings: Finding[]): Finding[] => findings.map((finding) => ({ revisions, ...finding }));
  const rest = gapFinding(requirement, { ...claim, status: 'unmapped' }, sentence);
  if (!rest || gap?.code === 'unmapped') return { own: here(claim.findings), gaps };
  return { own: here(claim.findings), gaps: [...here(gaps), { ...rest, revisions: unmappedIn }] };
}

/** The findings that show a MUST to be unchecked, and that `--fail-on-must-gap` therefore lets nothing excuse. */
function mustGapCodes({ level }: Requirement, { status, tests, findings, unmappedIn }: Claim): FindingCode[] {
  if (!isMust(level)) return [];
  if (status !== 'tested' || unmappedIn) return ['unmapped', 'gap', 'stale-id', 'needs-review'];
  const empty = new Set(findings.filter(({ code }) => code === 'empty-test').map(({ test }) => test));
  const hasUsableTest = tests.some(({ ref, file, mark }) => file !== undefined && !mark && !empty.has(ref));
  return hasUsableTest ? [] : ['missing-test', 'ambiguous-test', 'skipped-test', 'empty-test'];
}

/** Causes before their effects, and within a code in the order of the spec. */
function inOrder(findings: Finding[]): Finding[] {
  const byCode = groupBy(findings, ({ code }) => code);
  return FINDING_CODES.flatMap((code) => byCode.get(code) ?? []);
}

function forced(finding: Finding): Finding {
  return { ...finding, remedy: `${finding.remedy}\nWith --fail-on-must-gap, no baseline or level excuses it.` };
}

/** Every finding of a check, split into those that stand and those that the baseline accepts. */
export function collectFindings(
  inputs: CheckInputs,
  claims: Claims,
  unclaimed: Finding[],
  ids: Ids,
): Pick<Matrix, 'findings' | 'baselined'> {
  const all = [...inputs.findings, ...unclaimed, ...unplacedFailures(inputs.results)];
  const outsideLevels: Finding[] = [];
  const inexcusable = new Map<string | undefined, FindingCode[]>();

  for (const spec of inputs.specs) {
    const placeOf = sentencePlacer(spec);
    for (const requirement of spec.file?.requirements ?? []) {
      const { id, level } = requirement;
      const claim = claims.get(id);
      if (!claim) continue;
      if (inputs.failOnMustGap) inexcusable.set(id, mustGapCodes(requirement, claim));
      if (claim.status === 'tested' && claim.findings.length === 0 && !claim.unmappedIn) continue;
      const { own, gaps } = findingsOf(requirement, claim, placeOf(requirement));
      addAll(all, own);
      addAll(inputs.levels.includes(level) ? all : outsideLevels, gaps);
    }
  }

  // The flag acts after the baseline, so that it never changes what is stale.
  const accepted = applyBaseline(all, inputs.baseline, evaluatedBy(inputs, claims), (id) => ids.present(id));
  const { findings, baselined } = (inputs.suites ?? []).reduce((sorted, suite) => suite.excuse(sorted), accepted);
  const isForced = ({ id, successor, code }: Finding): boolean =>
    [id, successor].some((about) => inexcusable.get(about)?.includes(code));
  return {
    findings: inOrder([...findings, ...[...baselined, ...outsideLevels].filter(isForced).map(forced)]),
    baselined: inOrder(baselined.filter((finding) => !isForced(finding))),
  };
}
