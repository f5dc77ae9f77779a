import { addAll, addTo, groupBy } from '../model/collections.js';
import type { Evidence, Result } from '../model/result.js';
import type { Test } from '../model/test.js';
import { caseOf, type Claimed } from './claimants.js';
import { ofLookalikes } from './lookalikes.js';
import { passedOnRetry } from './names/index.js';
import { across, evidenceOf, isPass, worst } from './outcomes.js';
import { subtestsByParent } from './subtests.js';

/** What each case of a test came to in each report, by the case's reported name. */
type Cases = Map<string, Evidence[]>;

/** Cases of a family are named in the message, since the reference does not say which failed. */
function ofCase(test: Test, repeats: Result[]): Evidence {
  const result = worst(repeats) as Result;
  if (passedOnRetry(test.language, repeats)) return { outcome: 'flaky', message: result.message };
  if (isPass(result.outcome) || result.name.endsWith(test.name)) return evidenceOf(result);
  return { ...evidenceOf(result), message: [result.name, result.message].filter(Boolean).join(': ') };
}

/** A runner may show an expected failure or a todo as a pass. The source knows better. */
function withMark({ mark }: Test, evidence: Evidence): Evidence {
  if (!mark || !isPass(evidence.outcome)) return evidence;
  return {
    outcome: mark === 'fails' ? 'expected-failure' : 'skipped',
    message: 'The report shows a pass, but the source marks it otherwise.',
  };
}

/**
 * What happened to each test that has a result among the reports of one run. In a control's run a failure speaks for
 * a test, so there the doubt runs the other way: no test gets a failure that may be another's.
 */
export function judge(claims: Claimed[], isControl: boolean): Map<Test, Evidence> {
  const cases = new Map<Test, Cases>();
  const doubts = new Map<Test, Evidence>();
  /** Those with a result that is no subtest's, and that is not in doubt. */
  const answered = new Set<Test>();
  const seenCases = new Map<Test, Set<string | undefined>>();
  function record(test: Test, key: string, evidence: Evidence): void {
    const own = cases.get(test) ?? new Map<string, Evidence[]>();
    cases.set(test, own);
    addTo(own, key, evidence);
  }
  function recordAll(test: Test, some: Claimed[]): void {
    for (const inReport of groupBy(some, ({ report }) => report).values()) {
      for (const [key, repeats] of groupBy(
        inReport.map(({ result }) => result),
        caseOf,
      ))
        record(test, key, ofCase(test, repeats));
    }
  }

  // Subtests come first, so that a parent's message names the one that failed.
  for (const [parent, below] of subtestsByParent(claims)) recordAll(parent, below);

  for (const pool of groupBy(claims, ({ owners }) => owners.map(({ test }) => test.ref).join('\n')).values()) {
    const owners = pool[0]?.owners ?? [];
    const unsettled: Claimed[] = [];
    for (const inReport of groupBy(pool, ({ report }) => report).values()) {
      const isExact = inReport.every((claim) => claim.owners.every(({ fit }) => fit.literal === undefined));
      const inOrder =
        isExact &&
        inReport.length === owners.length &&
        owners.every(({ test, fit }) => fit.ordered && !test.parameterised);
      if (owners.length === 1 || inOrder)
        owners.forEach(({ test }, index) => recordAll(test, inOrder ? inReport.slice(index, index + 1) : inReport));
      else addAll(unsettled, inReport);
      // A failure is held against every test that may have caused it. A pass proves only the closest.
      for (const { result, rivals } of isControl || (isExact && inReport.length <= owners.length) ? [] : inReport) {
        if (result.outcome === 'failed')
          for (const rival of rivals) record(rival, caseOf(result), ofCase(rival, [result]));
      }
    }
    const isShared = unsettled.length > 0 && owners.length > 0;
    const shared = isShared ? ofLookalikes(owners.length, unsettled, isControl) : undefined;
    for (const { test } of owners) {
      if (shared?.outcome === 'not-run') doubts.set(test, shared);
      else if (shared) record(test, caseOf(unsettled[0]?.result as Result), shared);
      if (shared?.outcome !== 'not-run' || unsettled.length < pool.length) answered.add(test);
    }
    for (const { test, fit } of pool.flatMap((claim) => claim.owners))
      seenCases.set(test, (seenCases.get(test) ?? new Set()).add(fit.case));
  }

  const judged = new Map(doubts);
  for (const [test, own] of cases) {
    const evidence = worst([...own.values()].flatMap((reports) => across(reports, isControl) ?? [])) as Evidence;
    if (doubts.has(test) && !answered.has(test) && isPass(evidence.outcome)) continue;
    const missing = test.cases?.find((name) => !seenCases.get(test)?.has(name));
    const incomplete = isPass(evidence.outcome) && missing !== undefined;
    judged.set(
      test,
      incomplete ? { outcome: 'not-run', message: `Its case "${missing}" has no result.` } : withMark(test, evidence),
    );
  }
  return judged;
}
