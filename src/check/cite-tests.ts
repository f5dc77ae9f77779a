import type { Citation } from '../model/entry.js';
import type { Finding } from '../model/finding.js';
import type { CitedTest } from '../model/matrix.js';
import type { Test, TestMark } from '../model/test.js';
import { indexTests, resolveReference } from '../tests/resolve.js';

/** Looks up the tests that an entry or rule cites. `about` names it in the findings. */
export type Cite = (
  citations: Citation[] | undefined,
  about: Pick<Finding, 'id' | 'rule'>,
) => { tests: CitedTest[]; findings: Finding[] };

interface Lookup {
  test: CitedTest;
  problem?: Pick<Finding, 'code' | 'message' | 'remedy'>;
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

function found({ ref, file, line, mark }: Test): Lookup {
  if (!mark) return { test: { ref, file, line } };
  const [state, action] = MARKS[mark];
  const message = `The test "${ref}" ${state}, so it checks nothing.`;
  const remedy = `${action} (${file}:${line}), cite another test, or give the status gap in its place.`;
  return { test: { ref, file, line, mark }, problem: { code: 'skipped-test', message, remedy } };
}

function ambiguous(ref: string, candidates: Test[]): Lookup {
  const message = `"${ref}" names ${candidates.length} tests.`;
  return { test: { ref }, problem: { code: 'ambiguous-test', message, remedy: `Cite one:${listOf(candidates)}` } };
}

function missing(ref: string, suggestions: Test[]): Lookup {
  const [first, second] = suggestions;
  const remedy = second
    ? `Did you mean one of these?${listOf(suggestions)}`
    : first
      ? `Did you mean "${first.ref}"?`
      : 'Cite a test as "file > group > name". If it exists, see tests.include and tests.wrappers in the configuration.';
  return { test: { ref }, problem: { code: 'missing-test', message: `There is no test "${ref}".`, remedy } };
}

export function citer(all: Test[]): Cite {
  const index = indexTests(all);
  const lookups = new Map<string, Lookup>();
  const lookUp = (ref: string): Lookup => {
    const result = resolveReference(index, ref);
    if (result.kind === 'found') return found(result.test);
    return result.kind === 'ambiguous' ? ambiguous(ref, result.candidates) : missing(ref, result.suggestions);
  };

  return (citations = [], about) => {
    const tests = new Map<string, CitedTest>();
    const findings: Finding[] = [];
    for (const { ref, place } of citations) {
      const lookup = lookups.get(ref) ?? lookUp(ref);
      lookups.set(ref, lookup);
      const { test, problem } = lookup;
      if (tests.has(test.ref)) continue;
      tests.set(test.ref, test);
      if (problem) findings.push({ ...problem, severity: 'error', ...about, test: test.ref, ...place });
    }
    return { tests: [...tests.values()], findings };
  };
}
