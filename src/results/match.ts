import { addAll, groupBy } from '../model/collections.js';
import type { Account, Evidence, Report, Result, Run, Unplaced } from '../model/result.js';
import type { Test } from '../model/test.js';
import { freshness } from './freshness.js';
import { judge, varyingPart, type Keep } from './judge.js';
import { locator } from './locate.js';
import type { Unit } from './names/naming.js';
import { describe, isPlaced, placeResults, type Placed } from './place.js';
import { blames, type Blame } from './scopes.js';
import { startedFinder } from './subtests.js';
import { lookUpTests } from './test-lookup.js';

const DOUBTS = {
  fails: 'The report shows a pass, but cannot show whether it was declared to fail as it ran.',
  skip: 'The report shows a pass, but would show a skip as a pass too.',
};

/** Makes the function that tells why a reported pass proves nothing about a test, where it does not. */
function withholder(root: string, results: Placed[]): (test: Test, placed: Placed) => Evidence | undefined {
  const changedSince = freshness(root);
  const reports = new Map(
    [...groupBy(results, ({ report }) => report)].map(([report, own]) => {
      const tests = own.flatMap(({ owners, parents }) => [...owners.map(({ test }) => test), ...parents]);
      const sources = new Set(tests.filter(({ language }) => language !== 'report').map(({ file }) => file));
      return [
        report,
        {
          changed: new Set(changedSince(report.file, [...sources])),
          // A set-up file holds for whole test files.
          showsExpectations: new Set(
            own.filter(({ result }) => result.showsExpectation).map(({ result }) => result.file),
          ),
          showsSkips: report.format === 'swift' || own.some(({ result }) => result.outcome === 'skipped'),
        },
      ];
    }),
  );

  return ({ file, mayTurn }, { report, result }) => {
    const known = reports.get(report);
    if (known?.changed.has(file))
      return { outcome: 'not-run', withheld: 'stale', message: `${file} changed after ${report.file} was written.` };
    const isShown = mayTurn === 'skip' ? known?.showsSkips : known?.showsExpectations.has(result.file);
    return mayTurn && !isShown ? { outcome: 'not-run', withheld: mayTurn, message: DOUBTS[mayTurn] } : undefined;
  };
}

export interface Sources {
  root: string;
  tests: Test[];
  /** Every test file, even one with no test, so that a reported path is never taken for its namesake's. */
  files: string[];
  units: Map<string, Unit>;
}

/** A clause of a report, and the test that gave it. */
export interface Clause {
  clause: string;
  test: Test;
}

export interface MatchedRun extends Run {
  account: Account;
  unplaced: Unplaced[];
}

export type { Keep };

export interface Matched {
  runs: MatchedRun[];
  /** A test with no result is `not-run`. */
  evidenceOf: (test: Test, label: string) => Evidence;
  /**
   * The same by the results that `keep` keeps, which gets the label and the varying part of each name. It is `elsewhere`
   * if it keeps none, and undefined if there are none.
   */
  evidenceIn: (ref: string, label: string, keep: Keep) => Evidence | 'elsewhere' | undefined;
  /** The label and the varying part of the name of a test's case. */
  varyingIn: (test: Test, label: string, name: string) => string;
  /** The names of the cases that passed, for the test with this reference. */
  passedCases: (ref: string, label: string) => string[];
  clauses: Clause[];
  /** Tests that are known only from a report, in which they name requirements. */
  reported: Test[];
}

const MAX_LISTED = 100;

function accountFor(results: Placed[], blamed: Blame[]): Pick<MatchedRun, 'account' | 'unplaced'> {
  const inScope = new Set(blamed.filter(({ kind }) => kind === 'scope').map(({ placed }) => placed));
  const rest = results.filter((placed) => !isPlaced(placed) && !inScope.has(placed));
  const left = rest.filter(({ outside }) => !outside);
  const those = (failed: boolean): Placed[] => left.filter(({ result }) => (result.outcome === 'failed') === failed);
  const unplaced = [...those(true), ...those(false).slice(0, MAX_LISTED)].map((placed) => {
    const { outcome, message } = placed.result;
    return { name: describe(placed), report: placed.report.file, outcome, message };
  });
  const [read, leftOver] = [results.length, left.length];
  return { account: { read, placed: read - rest.length, outside: rest.length - leftOver, leftOver }, unplaced };
}

/** Gives each result its place, and each test its outcome under each label. */
export function matchRuns({ root, tests, files, units }: Sources, runs: Run[], isControl = false): Matched {
  const [locate, lookup] = [locator(root, files), lookUpTests(tests, units)];
  const startedBy = startedFinder(lookup);
  const reported = new Map<string, Test>();
  const clauses: Clause[] = [];

  function reportedTest({ file, container, groups = [], name, line = 1 }: Result, report: Report): Test {
    const path = [container ?? file?.replace(/^.*[\\/]/, '') ?? report.format, ...groups, name];
    const ref = path.join(' > ').replace(/\s+/g, ' ');
    const test = reported.get(ref) ?? { ref, file: report.file, language: 'report', groups, name, line, endLine: line };
    reported.set(ref, test);
    return test;
  }

  /** A result that names requirements is a test even if no source shows it. */
  function withClauses(placed: Placed): Placed {
    const { result, owners, report } = placed;
    if (!result.clauses?.length || result.scope) return placed;
    const only = owners.length === 1 ? owners[0]?.test : undefined;
    const test = only ?? reportedTest(result, report);
    addAll(
      clauses,
      result.clauses.map((clause) => ({ clause, test })),
    );
    return only ? placed : { ...placed, parents: [...placed.parents, test] };
  }

  const matched = runs.map((run) => {
    const byReport = run.reports.map((report) => placeResults(lookup, report, locate(report)).map(withClauses));
    const [results, blamed] = [byReport.flat(), byReport.flatMap((placed) => blames(lookup, placed))];
    const judged = judge(results, blamed, {
      isControl,
      startedBy,
      withhold: isControl ? () => undefined : withholder(root, results),
    });
    const byRef = new Map([...judged].map(([{ ref }, own]) => [ref, own]));
    return { run: { ...run, ...accountFor(results, blamed) }, byRef };
  });
  const byLabel = new Map(matched.map(({ run, byRef }) => [run.label, byRef]));

  return {
    runs: matched.map(({ run }) => run),
    evidenceOf: ({ ref }, label) => byLabel.get(label)?.get(ref)?.()?.evidence ?? { outcome: 'not-run' },
    evidenceIn(ref, label, keep) {
      const judged = byLabel.get(label)?.get(ref);
      return judged && (judged((varying, outcome) => keep(`${label}\n${varying}`, outcome))?.evidence ?? 'elsewhere');
    },
    varyingIn: (test, label, name) => `${label}\n${varyingPart(test, name)}`,
    passedCases: (ref, label) => byLabel.get(label)?.get(ref)?.()?.passedCases ?? [],
    clauses,
    reported: [...reported.values()],
  };
}
