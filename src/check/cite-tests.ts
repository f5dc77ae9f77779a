import type { Citation } from '../model/entry.js';
import type { Finding, Problem } from '../model/finding.js';
import type { CitedTest } from '../model/matrix.js';
import type { Test, TestMark } from '../model/test.js';
import type { Matched } from '../results/match.js';
import { isPass } from '../results/outcomes.js';
import { reportsOf, suiteOf } from '../suites/index.js';
import type { OutsideRunner, SuiteLookup } from '../suites/suite.js';
import { indexTests, resolveReference } from '../tests/resolve.js';
import { nearTags, rowsWith, TAG_PREFIX, tagOf, testsTagged } from '../tests/tag-reference.js';
import type { TestIndex } from '../tests/test-index.js';
import { TAGGED_ROWS, type Grid, type TaggedRows } from './cells.js';
import type { Challenge } from './controls.js';
import { evidenceFor, type TestEvidence } from './test-evidence.js';

/** Looks up the tests that an entry or rule cites. `about` names it in the findings. */
export type Cite = (
  citations: Citation[] | undefined,
  about: Pick<Finding, 'id' | 'rule'>,
) => { tests: CitedTest[]; findings: Finding[] };

interface Lookup {
  test: CitedTest;
  problems: Problem[];
  declared?: Test;
  byRevision?: TestEvidence['byRevision'];
  rows?: TaggedRows;
}

const BY_REVISION = new WeakMap<CitedTest, TestEvidence['byRevision']>();

/** A cited test by the results of one revision alone. */
export function testIn(test: CitedTest, revision: string): CitedTest {
  const own = BY_REVISION.get(test)?.get(revision);
  if (!own || (test.outcome === 'vacuous' && isPass(own.outcome))) return test;
  const { ref, file, line, mark, controls } = test;
  const [narrowed, rows] = [{ ref, file, line, mark, ...own, controls }, TAGGED_ROWS.get(test)];
  if (rows) TAGGED_ROWS.set(narrowed, rows);
  return narrowed;
}

const CANDIDATES_SHOWN = 5;

const MARKS: Record<TestMark, [state: string, action: string]> = {
  skip: ['is skipped', 'Let it run'],
  todo: ['is a todo', 'Write it'],
  fails: ['is expected to fail', 'Make it pass'],
};

function listOf(tests: Test[]): string {
  const lines = tests.slice(0, CANDIDATES_SHOWN).map(({ ref }) => `\n  ${ref}`);
  return lines.join('') + (tests.length > lines.length ? `\n  and ${tests.length - lines.length} more` : '');
}

function emptyBody({ ref, file, line }: Test): Problem {
  const message = `The test "${ref}" has an empty body, so it checks nothing.`;
  const remedy = `Write it (${file}:${line}), cite another test, or give the status gap in its place.`;
  return { code: 'empty-test', severity: 'error', message, remedy };
}

function found(test: Test): Lookup {
  const { ref, file, line, mark, onlyLine, empty } = test;
  if (!mark) return { test: { ref, file, line }, problems: empty ? [emptyBody(test)] : [], declared: test };
  const [state, action] = onlyLine
    ? [`is passed over for the "only" in line ${onlyLine}`, 'Take that out']
    : MARKS[mark];
  const message = `The test "${ref}" ${state}, so it checks nothing.`;
  const remedy = `${action} (${file}:${onlyLine ?? line}), cite another test, or give the status gap in its place.`;
  return {
    test: { ref, file, line, mark },
    problems: [{ code: 'skipped-test', severity: 'error', message, remedy }],
    declared: test,
  };
}

function ambiguous(ref: string, candidates: Test[]): Lookup {
  const message = `"${ref}" names ${candidates.length} tests.`;
  return {
    test: { ref },
    problems: [{ code: 'ambiguous-test', severity: 'error', message, remedy: `Cite one:${listOf(candidates)}` }],
  };
}

function missing(ref: string, suggestions: Test[]): Lookup {
  const [first, second] = suggestions;
  const remedy = second
    ? `Did you mean one of these?${listOf(suggestions)}`
    : first
      ? `Did you mean "${first.ref}"?`
      : 'Cite a test as "file > group > name"; `spec-matrix tests WORDS` finds it. If that does not, see tests.include and tests.wrappers in the configuration.';
  return {
    test: { ref },
    problems: [{ code: 'missing-test', severity: 'error', message: `There is no test "${ref}".`, remedy }],
  };
}

function missingTag(index: TestIndex, ref: string, tag: string): Lookup {
  const near = nearTags(index, tag).map((one) => `"${one}"`);
  const remedy =
    near.length > 0
      ? `Did you mean ${near.join(' or ')}?`
      : index.tests.some(({ tags }) => tags)
        ? `\`spec-matrix tests ${TAG_PREFIX}\` lists the tests that have tags.`
        : "No test has any. Name the mark that tags your tests in the configuration, as in tests: { tags: ['requirement'] }.";
  const message = `No test has the tag "${tag}".`;
  return { test: { ref }, problems: [{ code: 'missing-test', severity: 'error', message, remedy }] };
}

/** Each test with a tag. A tagged row that cannot count stands beside its test, so that no other row hides it. */
function tagged(index: TestIndex, ref: string, tag: string): Lookup[] {
  const lookups = testsTagged(index, tag).flatMap((test): Lookup[] => {
    const rows = rowsWith(test, tag);
    if (!rows || test.mark) return [found(test)];
    const own = { ...found(test), rows: { ref, names: rows.flatMap(({ name }) => name ?? []) } };
    const mark = rows.find((row) => row.mark)?.mark;
    if (!mark) return [own];
    const { file, line } = test;
    const [state, action] = MARKS[mark];
    const message = `The case of "${test.ref}" that has the tag "${tag}" ${state}, so it checks nothing.`;
    const remedy = `${action} (${file}:${line}), or take the tag off it.`;
    return [
      own,
      { test: { ref, file, line, mark }, problems: [{ code: 'skipped-test', severity: 'error', message, remedy }] },
    ];
  });
  return lookups.length > 0 ? lookups : [missingTag(index, ref, tag)];
}

/** What a run reported exists. Otherwise the suite says, and a doubt that it has is left to the results if any. */
function inSuite(suite: OutsideRunner, ref: string, isReported: boolean, withResults: boolean): Lookup {
  const { test, problem }: SuiteLookup = isReported ? { test: suite.testOf(ref) } : suite.lookUp(ref);
  const severity = test ? 'warning' : 'error';
  const problems: Problem[] = problem && !(test && withResults) ? [{ code: 'missing-test', severity, ...problem }] : [];
  return { test: { ref, file: test?.file }, problems, declared: test };
}

export function citationChecker(
  all: Test[],
  results?: Matched,
  challenge?: Challenge,
  gridOf?: (id: string) => Grid | undefined,
): Cite {
  const index = indexTests(all.filter(({ ref }) => !suiteOf(ref)));
  const reported = new Set(results?.reported.map(({ ref }) => ref));
  const lookups = new Map<string, Lookup[]>();
  const lookUp = (ref: string): Lookup[] => {
    const suite = suiteOf(ref);
    if (suite) return [inSuite(suite, ref, reported.has(ref), results !== undefined)];
    const tag = tagOf(index, ref);
    if (tag !== undefined) return tagged(index, ref, tag);
    const result = resolveReference(index, ref);
    if (result.kind === 'found') return [found(result.test)];
    return [result.kind === 'ambiguous' ? ambiguous(ref, result.candidates) : missing(ref, result.suggestions)];
  };
  const withEvidence = (ref: string, lookup: Lookup, grid: Grid | undefined): Lookup => {
    if (!results) return lookup;
    const suite = suiteOf(ref);
    const { declared } = lookup;
    const { fields, problems, byRevision } = evidenceFor(declared, results, grid);
    const remedy = suite?.remedyIfNotRun?.(ref, reportsOf(suite, results.runs));
    const explained = problems.map((one) => (remedy && one.code === 'test-not-run' ? { ...one, remedy } : one));
    return { ...lookup, test: { ...lookup.test, ...fields }, problems: [...lookup.problems, ...explained], byRevision };
  };

  /** All but an exact reference without results is dear to find again, and so is kept. */
  function lookupsOf(ref: string, grid: Grid | undefined): Lookup[] {
    const exact = results ? undefined : index.byReference.get(ref);
    if (exact) return [found(exact)];
    const key = grid ? `${grid.key}\0${ref}` : ref;
    let all = lookups.get(key);
    if (!all) lookups.set(key, (all = lookUp(ref).map((lookup) => withEvidence(ref, lookup, grid))));
    return all;
  }

  return (citations = [], about) => {
    const tests: CitedTest[] = [];
    const findings: Finding[] = [];
    // Most requirements cite one test, and need no set.
    let seen: Set<string> | undefined;
    const grid = results && about.id !== undefined ? gridOf?.(about.id) : undefined;
    for (const { ref, place } of citations) {
      for (const lookup of lookupsOf(ref, grid)) {
        const challenged = lookup.declared && challenge?.(lookup.declared, lookup.test, about.id);
        const { test } = challenged ?? lookup;
        const problems = challenged ? [...lookup.problems, ...challenged.problems] : lookup.problems;
        if (tests[0] && (seen ??= new Set([tests[0].ref])).has(test.ref)) continue;
        seen?.add(test.ref);
        tests.push(test);
        if (lookup.byRevision) BY_REVISION.set(test, lookup.byRevision);
        if (lookup.rows) TAGGED_ROWS.set(test, lookup.rows);
        for (const problem of problems) findings.push({ ...problem, ...about, test: test.ref, ...place });
      }
    }
    return { tests, findings };
  };
}
