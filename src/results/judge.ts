import { addTo, groupBy } from '../model/collections.js';
import { plural } from '../model/phrases.js';
import type { Evidence, Report, Result } from '../model/result.js';
import type { Test } from '../model/test.js';
import type { Claimants } from './claimants.js';
import { passedOnRetry } from './names/index.js';
import { across, isPass, worst } from './outcomes.js';

export interface Claimed extends Claimants {
  result: Result;
  report: Report;
}

/** What each case of a test came to in each report, by the case's reported name. */
type Cases = Map<string, Evidence[]>;

const caseOf = ({ container, groups = [], name }: Result): string => [container, ...groups, name].join('\0');
const evidenceOf = ({ outcome, message, skippedFor }: Result): Evidence => ({ outcome, message, skippedFor });

/** Cases of a family are named in the message, since the reference does not say which failed. */
function ofCase(test: Test, repeats: Result[]): Evidence {
  const result = worst(repeats) as Result;
  if (passedOnRetry(test.language, repeats)) return { outcome: 'flaky', message: result.message };
  if (isPass(result.outcome) || result.name.endsWith(test.name)) return evidenceOf(result);
  return { ...evidenceOf(result), message: [result.name, result.message].filter(Boolean).join(': ') };
}

/** What holds for each of several tests that a report cannot tell apart. */
function ofLookalikes(count: number, claims: Claimed[]): Evidence {
  const result = worst(claims.map((claim) => claim.result)) as Result;
  const problem = `The report cannot tell ${count} tests of this name apart`;
  if (!isPass(result.outcome)) {
    const allAlike = claims.every((claim) => claim.result.outcome === result.outcome) && claims.length >= count;
    return allAlike
      ? evidenceOf(result)
      : { ...evidenceOf(result), message: `${problem}, and not all passed. ${result.message ?? ''}`.trim() };
  }
  // Shards add up, but the same run in two formats does not.
  const isFamily = claims.some(({ owners }) => owners.some(({ test }) => test.parameterised));
  const counts = [...groupBy(claims, ({ report }) => report.format).values()].map(({ length }) => length);
  if (counts.some((found) => (isFamily ? found >= count : found % count === 0))) return evidenceOf(result);
  return { outcome: 'not-run', message: `${problem}, and has ${plural(Math.max(...counts), 'result')} for them.` };
}

/** With fewer failures than tests, one of them did not fail, and each may be that one. */
function survivorAmong(count: number, claims: Claimed[]): Evidence | undefined {
  const results = claims.map(({ result }) => result);
  const passed = results.find(({ outcome }) => isPass(outcome));
  return passed && results.filter(({ outcome }) => !isPass(outcome)).length < count ? evidenceOf(passed) : undefined;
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
      else unsettled.push(...inReport);
      // A failure is held against every test that may have caused it. A pass proves only the closest.
      for (const { result, rivals } of isControl || (isExact && inReport.length <= owners.length) ? [] : inReport) {
        if (result.outcome === 'failed')
          for (const rival of rivals) record(rival, caseOf(result), ofCase(rival, [result]));
      }
    }
    const survivor = isControl ? survivorAmong(owners.length, unsettled) : undefined;
    const isShared = unsettled.length > 0 && owners.length > 0;
    const shared = survivor ?? (isShared ? ofLookalikes(owners.length, unsettled) : undefined);
    for (const { test } of owners) {
      if (shared?.outcome === 'not-run') doubts.set(test, shared);
      else if (shared) record(test, caseOf(unsettled[0]?.result as Result), shared);
    }
    for (const { test, fit } of pool.flatMap((claim) => claim.owners))
      seenCases.set(test, (seenCases.get(test) ?? new Set()).add(fit.case));
  }
  for (const [parent, below] of groupBy(
    claims.flatMap((claim) => claim.parents.map((test) => ({ test, claim }))),
    ({ test }) => test,
  )) {
    recordAll(
      parent,
      below.map(({ claim }) => claim),
    );
  }

  const judged = new Map(doubts);
  for (const [test, own] of cases) {
    const evidence = worst([...own.values()].flatMap((reports) => across(reports, isControl) ?? [])) as Evidence;
    const missing = test.cases?.find((name) => !seenCases.get(test)?.has(name));
    const incomplete = isPass(evidence.outcome) && missing !== undefined;
    judged.set(
      test,
      incomplete ? { outcome: 'not-run', message: `Its case "${missing}" has no result.` } : withMark(test, evidence),
    );
  }
  return judged;
}
