export const FINDING_CODES = [
  'pin-mismatch',
  'out-of-date',
  'suite-version',
  'invalid-entry',
  'duplicate-id',
  'stale-id',
  'needs-review',
  'unused-rule',
  'missing-test',
  'ambiguous-test',
  'skipped-test',
  'test-failed',
  'test-not-run',
  'vacuous-test',
  'wrong-failure',
  'test-not-reached',
  'flaky-test',
  'unreadable-test-file',
  'loose-covers',
  'gap',
  'unmapped',
  'stale-baseline',
] as const;
export type FindingCode = (typeof FINDING_CODES)[number];

export const FROM_RESULTS: FindingCode[] = [
  'test-failed',
  'test-not-run',
  'vacuous-test',
  'wrong-failure',
  'test-not-reached',
  'flaky-test',
];

export interface Finding {
  code: FindingCode;
  /** Only an error fails the check. */
  severity: 'error' | 'warning';
  message: string;
  /** What to do about it. */
  remedy: string;
  id?: string;
  /** The test that it is about: its full reference, or the citation when that names no single test. */
  test?: string;
  /** The labelled run that it comes from. */
  label?: string;
  /** The rule that it is about, named by its spec and selectors. */
  rule?: string;
  /** The requirement that `id` took it from, through `sameAs`. */
  via?: string;
  /** On `needs-review`: the sentence that took the place of `id`. */
  successor?: string;
  /** On `stale-baseline`: the item of the baseline. */
  listed?: Accepted;
  /** Relative to the project's root, with forward slashes. */
  file?: string;
  line?: number;
  column?: number;
}

/** What the baseline knows a finding by. `file` is only for a finding about a whole file. */
export type Accepted = Pick<Finding, 'code' | 'id' | 'test' | 'label' | 'rule' | 'file'>;
