// What it means when one report has a name several times: attempts, twins, or a run that was repeated.
import { posix } from 'node:path';
import { compareText, groupBy, highest, remembered } from '../model/collections.js';
import { plural } from '../model/phrases.js';
import type { Evidence, Report, Result } from '../model/result.js';
import { didNotRun, evidenceOf, isPass, worst } from './outcomes.js';
import { fullTitle, type Placed } from './place.js';
import { pathOf, type Candidate } from './test-lookup.js';

/** How often a report ran each Go test, as with `-count` or `-cpu`. 0 if it does not show that. */
type TimesRun = (report: Report) => number;

/** Only a test that never failed tells, since no runner tries it again. */
export function timesRunIn(results: Placed[]): TimesRun {
  const isFunction = ({ owners: [owner, twin] }: Placed): boolean =>
    !twin && owner?.test.language === 'go' && owner.test.groups.length === 0;
  return remembered((report: Report) => {
    const own = results.filter((placed) => placed.report === report && isFunction(placed));
    const tests = [...groupBy(own, ({ owners }) => owners[0]?.test).values()];
    const counts = tests.flatMap((all) => (all.some(({ result }) => result.outcome === 'failed') ? [] : all.length));
    return highest([0, ...counts]);
  });
}

/** Whether the repeats of one name in a report are attempts that ended in a pass. */
export function passedOnRetry(language: string, repeats: Result[], report: Report, timesRun: TimesRun): boolean {
  if (repeats.length < 2) return false;
  // pytest-rerunfailures writes each failed attempt as a pass.
  if (language === 'python') return repeats.every(({ outcome }) => outcome === 'passed');
  if (language !== 'go' || repeats.at(-1)?.outcome !== 'passed') return false;
  if (!repeats.some(({ outcome }) => outcome === 'failed')) return false;
  // gotestsum's JUnit lists all failures first, also under `-count`. Go's own events show where a run ends.
  return (timesRun(report) || Number(report.format === 'go')) === 1;
}

/** Go numbers the twins as they start, while a report lists them as they end, or by outcome. */
const startKey = ({ result }: Placed): string =>
  result.name.replace(/#(\d+)/g, (_, digits: string) => `~${digits.padStart(9, '0')}`);

/** The result of each of several tests of one name, in their order, if the report tells which is whose. */
export function resultsOfTwins(owners: Candidate[], results: Placed[]): Placed[] | undefined {
  if (results.length !== owners.length || !owners.every(({ test, fit }) => fit.ordered && !test.parameterised))
    return undefined;
  const first = owners[0]?.test;
  if (first?.language !== 'go') return results;
  const isNumbered = new Set(results.map(fullTitle)).size === results.length;
  return isNumbered && owners.every(({ test }) => test.file === first.file)
    ? results.toSorted((a, b) => compareText(startKey(a), startKey(b)))
    : undefined;
}

/** Whether files of one Go package declare the same function. Build constraints then keep them apart, in any run. */
function excludeEachOther(owners: Candidate[]): boolean {
  const tests = owners.flatMap(({ test }) => (test.language === 'go' && test.namespace ? test : []));
  const functions = groupBy(tests, ({ file, namespace = '', groups, name }) =>
    pathOf(posix.dirname(file), [namespace, groups[0] ?? name]),
  );
  return [...functions.values()].some((same) => same.some(({ file }) => file !== same[0]?.file));
}

/** With fewer failures than tests, one of them did not fail, and each may be that one. */
function survivorAmong(count: number, claims: Placed[]): Evidence | undefined {
  const results = claims.map(({ result }) => result);
  const passed = results.find(({ outcome }) => isPass(outcome));
  return passed && results.filter(({ outcome }) => !isPass(outcome)).length < count ? evidenceOf(passed) : undefined;
}

/** The reports that ran a test which another one ran too. They are no shards, and may repeat any other result. */
export function rerunsAmong(results: Placed[]): Set<Report> {
  const sure = results.filter(({ owners, result }) => owners.length === 1 && !didNotRun(result.outcome));
  const repeats = groupBy(sure, (one) => [one.report.format, one.owners[0]?.test.ref, fullTitle(one)].join('\0'));
  const reports = [...repeats.values()].map((same) => new Set(same.map(({ report }) => report)));
  return new Set(reports.flatMap((some) => (some.size > 1 ? [...some] : [])));
}

/** What holds for each of several tests that a report cannot tell apart. */
export function ofLookalikes(count: number, claims: Placed[], isControl: boolean, reruns: Set<Report>): Evidence {
  const survivor = isControl ? survivorAmong(count, claims) : undefined;
  if (survivor) return survivor;
  const result = worst(claims.map((claim) => claim.result)) as Result;
  const problem = `The report cannot tell ${count} tests of this name apart`;
  if (!isPass(result.outcome)) {
    const allAlike = claims.every((claim) => claim.result.outcome === result.outcome) && claims.length >= count;
    return allAlike
      ? evidenceOf(result)
      : { ...evidenceOf(result), message: `${problem}, and not all passed. ${result.message ?? ''}`.trim() };
  }
  const owners = claims[0]?.owners ?? [];
  if (excludeEachOther(owners))
    return {
      outcome: 'not-run',
      message: `${problem}, and a build holds only one. Rename them, or name the files that you never build in tests.exclude.`,
    };
  // Shards add up, but a rerun or the same run in two formats does not.
  const isFamily = claims.some(({ owners }) => owners.some(({ test }) => test.parameterised));
  const runs = [...groupBy(claims, ({ report }) => (reruns.has(report) ? report : report.format)).values()];
  const counts = runs.map(({ length }) => length);
  const rows = owners.reduce((sum, { test }) => sum + (test.rows ?? 1), 0);
  // Of rows that name no test, only a numbering that starts anew shows that another test ran.
  const started = highest(runs.map((own) => own.filter(({ result }) => /^\D*1(?!\d)/.test(result.name)).length));
  const allRan = !owners.some(({ fit }) => fit.nameless) || started >= count;
  if (allRan && counts.some((found) => (isFamily ? found >= rows : found % count === 0))) return evidenceOf(result);
  return { outcome: 'not-run', message: `${problem}, and has ${plural(highest(counts), 'result')} for them.` };
}
