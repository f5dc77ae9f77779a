import type { Finding, FindingCode } from '../../model/finding.js';
import { groupBy, remembered } from '../../model/collections.js';
import type { CitedTest, Matrix, MatrixRequirement } from '../../model/matrix.js';
import { firstLine, shorten } from '../../model/phrases.js';
import { DEFAULT_LABEL } from '../../model/result.js';
import { SUITES } from '../../suites/index.js';
import { assertionOf } from './assertion.js';
import { masker } from './mask.js';

const LONGEST_ASSERTION = 1000;
const KEPT_END = 400;

/** A long assertion names what it got first, and what it expected last. */
function withoutMiddle(text: string): string {
  if (text.length <= LONGEST_ASSERTION) return text;
  const end = text.slice(-KEPT_END).replace(/^[\udc00-\udfff]/, '');
  return `${shorten(text, LONGEST_ASSERTION - KEPT_END - 2)}\n…${end}`;
}

/** These quote only the spec and the mapping, which are published whole. */
const OWN_WORDS: FindingCode[] = ['unmapped', 'gap', 'needs-review', 'stale-id'];

/** Names that come from the project's own files, and that tie the parts of a matrix together. */
const KEPT = new Set(['id', 'label', 'rule', 'code', 'outcome']);

/** What the source says of a test. */
const OF_SOURCE = new Set(['ref', 'file', 'line', 'mark']);

type Change = (text: string, key: string) => string;

/** A copy with each text changed, however deep. So a field that the model gains is masked unless it is in `KEPT`. */
function mapTexts<Value>(value: Value, change: Change, key = ''): Value {
  if (typeof value === 'string') return (KEPT.has(key) ? value : change(value, key)) as Value;
  if (Array.isArray(value)) return value.map((item: unknown) => mapTexts(item, change, key)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, mapTexts(item, change, name)])) as Value;
}

/** Makes a function that gives what the reports said of the thing that a finding is about, the likeliest first. */
function quotable({ requirements, runs }: Matrix): (finding: Finding) => (string | undefined)[] {
  // One test has other evidence in each revision, and for a requirement of other revisions.
  const cited = (): CitedTest[] =>
    requirements.flatMap((row) => [row, ...Object.values(row.byRevision ?? {})]).flatMap(({ tests }) => tests ?? []);
  let tests: Map<string, CitedTest[]> | undefined;
  return ({ code, test = '', label = DEFAULT_LABEL, case: name, message }) => {
    tests ??= groupBy(cited(), ({ ref }) => ref);
    const evidence = tests.get(test)?.flatMap((one) => one.runs?.[label] ?? []) ?? [];
    const unplaced = code === 'unplaced-failure' ? runs.flatMap((run) => run.unplaced) : [];
    return [
      ...evidence.map(({ cases }) => cases?.find((one) => one.name === name)),
      ...evidence,
      ...unplaced.filter((one) => message.includes(one.name)),
      ...unplaced,
    ].map((one) => one?.message);
  };
}

/**
 * The matrix as others may see it. Of what a report says, only the assertion is left, and credentials, tokens and home
 * folders are masked. No status, verdict or count changes.
 */
export function publishable(matrix: Matrix): Matrix {
  let made: ReturnType<typeof masker> | undefined;
  const mask = remembered((text: string) => (made ??= masker())(text));
  const assertion = remembered((message: string) => withoutMiddle(assertionOf(mask(message))));
  const fromReports = <Value>(value: Value): Value =>
    mapTexts(value, (text, key) => (key === 'message' ? assertion(text) : mask(text)));
  const saidOf = quotable(matrix);
  // A title in the source is no report's text. Masking would spoil one such as "rejects token: expired".
  const inSource = new Set<string>();
  matrix.requirements.forEach((row) =>
    (row.afterReview?.tests ?? row.tests).forEach(({ ref, line }) => line !== undefined && inSource.add(ref)),
  );
  function publishTest(test: CitedTest): CitedTest {
    if (!inSource.has(test.ref)) return fromReports(test);
    if (Object.keys(test).every((key) => OF_SOURCE.has(key))) return test;
    return { ...test, ...fromReports(Object.fromEntries(Object.entries(test).filter(([key]) => !OF_SOURCE.has(key)))) };
  }

  function withTests<Row extends { tests?: CitedTest[]; afterReview?: { tests: CitedTest[] } }>(row: Row): Row {
    const tests = row.tests?.map(publishTest);
    const own = tests?.some((test, at) => test !== row.tests?.[at]) ? { ...row, tests } : row;
    return row.afterReview ? { ...own, afterReview: withTests(row.afterReview) } : own;
  }
  function publishRow(row: MatrixRequirement): MatrixRequirement {
    if (!row.byRevision) return withTests(row);
    const each = Object.entries(row.byRevision).map(([name, own]) => [name, withTests(own)] as const);
    return { ...withTests(row), byRevision: Object.fromEntries(each) };
  }
  const withRepo = <Spec extends { repo?: string }>(spec: Spec): Spec => ({
    ...spec,
    repo: spec.repo && mask(spec.repo),
  });

  function publishFinding(finding: Finding): Finding {
    if (OWN_WORDS.includes(finding.code)) return finding;
    const { test = '' } = finding;
    const maskRest = (text: string): string =>
      inSource.has(test) ? text.split(test).map(mask).join(test) : mask(text);
    const masked = mapTexts(finding, maskRest);
    // It quotes a report's first line, which is already cut short and may be printed text. So it is quoted anew.
    const said = saidOf(finding).find((text) => text && finding.message.includes(firstLine(text)));
    if (!said) return masked;
    const at = finding.message.lastIndexOf(firstLine(said));
    const [before, after] = [finding.message.slice(0, at), finding.message.slice(at + firstLine(said).length)];
    const quote = firstLine(assertion(said).replace(/\s+/g, ' '));
    return {
      ...masked,
      message: (quote ? maskRest(before) + quote : maskRest(before).replace(/: $/, '.')) + mask(after),
    };
  }

  return {
    ...matrix,
    specs: matrix.specs.map((spec) => ({ ...withRepo(spec), revisions: spec.revisions?.map(withRepo) })),
    runs: fromReports(matrix.runs),
    controls: fromReports(matrix.controls),
    ...fromReports(SUITES.reduce((fields, suite) => ({ ...fields, ...suite.summaryOf(matrix) }), {})),
    requirements: matrix.requirements.map(publishRow),
    findings: matrix.findings.map(publishFinding),
    baselined: matrix.baselined.map(publishFinding),
  };
}
