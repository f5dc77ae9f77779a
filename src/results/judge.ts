import { addAll, addTo, groupBy, highest } from '../model/collections.js';
import type { Evidence, FailedCase, Report } from '../model/result.js';
import type { Outcome, Test } from '../model/test.js';
import { dotted, templateOf } from './names/naming.js';
import { across, evidenceOf, hasFailed, isPass, worst } from './outcomes.js';
import { describe, fullTitle, hasOneName, homeOf, isOfHook, type Placed } from './place.js';
import { ofLookalikes, passedOnRetry, rerunsAmong, resultsOfTwins, timesRunIn } from './repeats.js';
import type { Blame } from './scopes.js';
import { subtestsByParent } from './subtests.js';

/** What one run shows of a test. */
export interface Judged {
  evidence: Evidence;
  /** The names of its cases that passed. */
  passedCases: string[];
}

/** Undefined if no result is kept. */
export type Judge = (keep?: Keep) => Judged | undefined;

export interface Judging {
  /** In a control's run a failure speaks for a test, so no test gets a failure that may be another's. */
  isControl: boolean;
  /** Why a report's pass does not count for a test, if it does not. */
  withhold: (test: Test, placed: Placed) => Evidence | undefined;
  /** The subtests that a test starts under no condition. */
  startedBy: (test: Test) => Test[];
}

/** All that is known of a test so far. */
interface Tally {
  /** What each case came to in each report, by its name. The test as a whole is the case with no name. */
  cases: Map<string, Evidence[]>;
  /** For each case, the most times that one report has it. */
  repeats: Map<string, number>;
  /** Those of `Test.cases` that have a result. */
  seen: Set<string | undefined>;
  /** Rows that may be its own, though a test of a closer name took them. */
  lent: number;
  /** It has a result that is no subtest's, and that is not in doubt. */
  answered?: true;
  doubt?: Evidence;
}

/** A method's name with nothing after it but empty brackets, or the labels of Swift. */
const isPlainName = ({ name, aliases = [] }: Test, reported: string): boolean =>
  [name, ...aliases].some(
    (title) => reported.replace(/\((?:\w+:)*\)$/, '').endsWith(title) || reported.endsWith(title),
  );

/** The same in each format of report. A class, module or package counts only where it is not the test's own. */
function caseName(test: Test, placed: Placed): string {
  const isFamily = test.parameterised ?? test.subclasses ?? test.reportedAs;
  if (!isFamily && !placed.parents.includes(test) && isPlainName(test, placed.result.name)) return '';
  const isHome = test.language !== 'javascript' && `.${dotted(placed.container ?? '')}`.endsWith(`.${homeOf(test)}`);
  return fullTitle(isHome || hasOneName(test) ? { ...placed, container: undefined } : placed);
}

/** A runner may show an expected failure or a todo as a pass. The source knows better. */
function withMark({ mark }: Test, evidence: Evidence): Evidence {
  if (!mark || !isPass(evidence.outcome)) return evidence;
  return {
    outcome: mark === 'fails' ? 'expected-failure' : 'skipped',
    message: 'The report shows a pass, but the source marks it otherwise.',
  };
}

/** A filter may have left out a row of a table that the source spells out. */
function missingRows(test: Test, { seen, repeats, lent }: Tally): string | undefined {
  const missing = test.cases?.find((name) => !seen.has(name));
  if (missing !== undefined) return `Its case "${missing}" has no result.`;
  const found = [...repeats.values()].reduce((sum, count) => sum + count, lent);
  if (repeats.size === 0 || found >= (test.rows ?? 0)) return undefined;
  return `Its source gives ${test.rows} cases, and the report has ${found}.`;
}

/** Go passes a parent whose subtests a filter left out, or whose loop found no rows. */
function missingSubtest(subtests: Test[], tallies: Map<Test, Tally>): string | undefined {
  for (const test of subtests) {
    const tally = tallies.get(test);
    const missing = tally ? missingRows(test, tally) : `Its subtest "${test.name}" has no result.`;
    if (missing) return missing;
  }
  return undefined;
}

/** What is left of a case's name without the words that its test always has. */
export function varyingPart({ groups, name, parameterised }: Test, title: string): string {
  const fixed = [...groups, name].flatMap((one) => templateOf(one, parameterised)).map((part) => part.trim());
  // Go writes a space as an underscore.
  const remove = (rest: string, part: string): string =>
    rest.replace(rest.includes(part) ? part : part.replaceAll(' ', '_'), '\n');
  return fixed
    .filter((part) => /[\p{L}\p{N}]/u.test(part))
    .sort((a, b) => b.length - a.length)
    .reduce(remove, title);
}

/** Whether a result counts, by the varying part of its name. */
export type Keep = (varying: string, outcome: Outcome) => boolean;

function conclude(test: Test, tally: Tally, isControl: boolean, keep?: Keep): Judged | undefined {
  const kept = [...tally.cases].flatMap(([name, reports]) => {
    const evidence = across(reports, isControl);
    return evidence && (keep?.(varyingPart(test, name), evidence.outcome) ?? true) ? { name, ...evidence } : [];
  });
  // A parent's own result only sums up its subtests, so it goes with those that are left out.
  const isPartial = kept.length < tally.cases.size;
  const isOwnFailure = ![...tally.cases].some(
    ([name, all]) => name !== '' && all.some(({ outcome }) => hasFailed(outcome)),
  );
  const cases = kept.filter(({ name, outcome }) => !isPartial || name !== '' || (isOwnFailure && hasFailed(outcome)));
  const named = cases.filter(({ name }) => name !== '');
  // A parent fails with its subtests, so the message names one of them.
  const first = worst([...named, ...cases]);
  if (!first || (tally.doubt && !tally.answered && isPass(first.outcome)))
    return tally.doubt && keep?.('', 'not-run') !== false ? { evidence: tally.doubt, passedCases: [] } : undefined;
  const passedCases = named.filter(({ outcome }) => isPass(outcome)).map(({ name }) => name);
  const { name, ...evidence } = first;
  if (isPass(evidence.outcome)) {
    const message = missingRows(test, tally);
    return { evidence: message ? { outcome: 'not-run', message } : withMark(test, evidence), passedCases };
  }
  const failed = named.filter(({ outcome }) => hasFailed(outcome));
  const own =
    named.length > 0 && failed.length === 0 && hasFailed(evidence.outcome) ? [{ ...first, name: test.name }] : [];
  const failures = [...failed, ...own].map(({ name, outcome, message }): FailedCase => ({ name, outcome, message }));
  const message =
    name === '' || name.endsWith(test.name) ? evidence.message : [name, evidence.message].filter(Boolean).join(': ');
  return { evidence: { ...evidence, message, ...(failures.length > 0 && { cases: failures }) }, passedCases };
}

/** Adds a failure around a test to what the test's own results show. It stands beside the failed cases as one more. */
function withBlame(test: Test, own: Judged | undefined, { placed, kind }: Blame, isControl: boolean): Judged {
  const said = `${describe(placed)}: ${placed.result.message ?? 'failed'}`;
  const message = kind === 'unplaced' ? `A failure with no place may be its own. ${said}` : said;
  if (isControl) return own ?? { evidence: { outcome: 'not-run', message }, passedCases: [] };
  const failure = { outcome: 'failed', message } as const;
  const hasCases =
    own?.evidence.cases ?? own?.passedCases[0] ?? test.parameterised ?? test.subclasses ?? test.reportedAs;
  const others = own?.evidence.cases?.filter(({ name }) => name !== test.name) ?? [];
  const evidence = own?.evidence.outcome === 'failed' ? own.evidence : failure;
  return {
    evidence: hasCases ? { ...evidence, cases: [...others, { name: test.name, ...failure }] } : evidence,
    passedCases: [],
  };
}

const MAX_BLAMES = 64;

/** The groups that a failure around tests names. A file, a class or a hook's own name says nothing of a cell. */
function groupTitle(placed: Placed): string {
  const { result, groups, files, container = '' } = placed;
  if (!files?.length && groups.length === 0) return '';
  return [
    container.includes('.') ? '' : container,
    ...groups,
    result.scope || isOfHook(placed) ? '' : result.name,
  ].join(' > ');
}

/** What happened to each test that the reports of one run bear on. */
export function judge(
  results: Placed[],
  blames: Blame[],
  { isControl, withhold, startedBy }: Judging,
): Map<Test, Judge> {
  const timesRun = timesRunIn(results);
  const tallies = new Map<Test, Tally>();
  function tallyOf(test: Test): Tally {
    const tally = tallies.get(test) ?? { cases: new Map(), repeats: new Map(), seen: new Set(), lent: 0 };
    tallies.set(test, tally);
    return tally;
  }
  function add(test: Test, name: string, evidence: Evidence, from: Placed): void {
    addTo(tallyOf(test).cases, name, (isPass(evidence.outcome) && withhold(test, from)) || evidence);
  }
  function addResults(test: Test, inReport: Placed[], areRows: boolean): void {
    for (const [name, repeats] of groupBy(inReport, (placed) => caseName(test, placed))) {
      const all = repeats.map(({ result }) => result);
      const result = worst(all);
      const from = repeats.find((placed) => placed.result === result);
      if (!result || !from) continue;
      const isRetry = passedOnRetry(test.language, all, from.report, timesRun);
      add(test, name, isRetry ? { outcome: 'flaky', message: result.message } : evidenceOf(result), from);
      // In JavaScript, the rows of a table and the projects of a run may all have one title.
      const more = test.language === 'javascript' ? all.filter(({ outcome }) => hasFailed(outcome)).slice(1) : [];
      more.forEach((again, at) => add(test, `${name || test.name} #${at + 2}`, evidenceOf(again), from));
      if (more.length > 0 && name === '') add(test, test.name, evidenceOf(result), from);
      // Some runners give one result for a whole table.
      const isWhole = all.length === 1 && isPlainName(test, result.name) && from.owners[0]?.fit.literal === undefined;
      const { repeats: counts } = tallyOf(test);
      if (areRows && !isWhole) counts.set(name, highest([counts.get(name) ?? 0, all.length]));
    }
  }
  const byReport = (some: Placed[]): Map<Report, Placed[]> => groupBy(some, ({ report }) => report);

  for (const [parent, below] of subtestsByParent(results))
    for (const inReport of byReport(below).values()) addResults(parent, inReport, false);

  let reruns: Set<Report> | undefined;
  for (const pool of groupBy(results, ({ owners }) => owners.map(({ test }) => test.ref).join('\n')).values()) {
    const owners = pool[0]?.owners ?? [];
    if (owners.length === 0) continue;
    const unsettled: Placed[] = [];
    for (const inReport of byReport(pool).values()) {
      const isExact = inReport.every((placed) => placed.owners.every(({ fit }) => fit.literal === undefined));
      const inOrder = isExact && owners.length > 1 ? resultsOfTwins(owners, inReport) : undefined;
      if (owners.length === 1 || inOrder)
        owners.forEach(({ test }, at) => addResults(test, inOrder?.slice(at, at + 1) ?? inReport, true));
      else addAll(unsettled, inReport);
      const expected = owners.reduce((sum, { test }) => sum + (test.rows ?? (isExact ? 1 : Infinity)), 0);
      for (const rival of new Set(inReport.flatMap(({ rivals }) => rivals)))
        tallyOf(rival).lent += Math.max(0, inReport.length - expected);
      // A failure is held against every test that may have caused it. A pass proves only the closest.
      for (const placed of isControl || (isExact && inReport.length <= owners.length) ? [] : inReport) {
        if (placed.result.outcome === 'failed') for (const rival of placed.rivals) addResults(rival, [placed], false);
      }
    }
    const shared =
      unsettled.length > 0
        ? ofLookalikes(owners.length, unsettled, isControl, (reruns ??= rerunsAmong(results)))
        : undefined;
    for (const { test } of owners) {
      const tally = tallyOf(test);
      const failed = unsettled.filter(({ result }) => hasFailed(result.outcome));
      const shown =
        shared && hasFailed(shared.outcome) ? failed : [...byReport(unsettled).values()].flatMap(([one]) => one ?? []);
      if (shared?.outcome === 'not-run') tally.doubt = shared;
      else if (shared) for (const placed of shown) add(test, caseName(test, placed), shared, placed);
      if (shared?.outcome !== 'not-run' || unsettled.length < pool.length) tally.answered = true;
      if (shared && shared.outcome !== 'not-run') tally.lent += unsettled.length;
    }
    for (const { test, fit } of pool.flatMap((placed) => placed.owners)) tallyOf(test).seen.add(fit.case);
  }

  const blamed = new Map<Test, Blame[]>();
  for (const blame of blames) {
    for (const test of blame.tests) if ((blamed.get(test)?.length ?? 0) < MAX_BLAMES) addTo(blamed, test, blame);
  }
  function judgeOne(test: Test, keep?: Keep): Judged | undefined {
    const tally = tallies.get(test);
    const concluded = tally && conclude(test, tally, isControl, keep);
    const message = isPass(concluded?.evidence.outcome) ? missingSubtest(startedBy(test), tallies) : undefined;
    const own: Judged | undefined =
      concluded && message ? { ...concluded, evidence: { outcome: 'not-run', message } } : concluded;
    // The hook of a group with a computed name belongs to that group's cell.
    const scopeOf = ({ placed, kind }: Blame): string =>
      kind === 'scope' && test.groups.length + Number(!!test.reportedAs) > 0 ? groupTitle(placed) : '';
    const blame = blamed.get(test)?.find((one) => keep?.(varyingPart(test, scopeOf(one)), 'failed') ?? true);
    return blame ? withBlame(test, own, blame, isControl) : own;
  }
  return new Map([...tallies.keys(), ...blamed.keys()].map((test) => [test, (keep) => judgeOne(test, keep)]));
}
