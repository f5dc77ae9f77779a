import type { Result } from '../../../model/result.js';
import { outcomeOf } from '../format.js';
import { numberOf, textOf, type Fields } from '../json.js';

/** A case of a listing stays among the results, as `not-run`, until it is joined to its run. */
export type MtestResult = Result & { listed?: true };

const STATUSES = {
  pass: 'passed',
  flaky: 'flaky',
  skip: 'skipped',
  xfail: 'expected-failure',
  invalid: 'not-run',
  fail: 'failed',
  xpass: 'failed',
  timeout: 'failed',
  infra: 'failed',
} as const;

const EXPLANATIONS = new Map<unknown, string>([
  ['invalid', 'The case was invalid: it neither passed nor failed.'],
  ['xpass', 'It passed, but was expected to fail.'],
  ['timeout', 'It ran out of time.'],
  ['infra', 'The machine could not run it.'],
]);

export function describeFailure({ file, line, message, expected, actual }: Fields): string {
  const place = textOf(file) && `${[textOf(file), numberOf(line)].filter(Boolean).join(':')}: `;
  const values = (expected ?? actual) === undefined ? '' : ` (expected ${String(expected)}, got ${String(actual)})`;
  return `${place ?? ''}${textOf(message) ?? ''}${values}`;
}

function skippedFor(reason: string): Result['skippedFor'] {
  if (/^(?:only|not) on\b/.test(reason)) return 'platform';
  return /^(?:missing capability|unsupported):/.test(reason) ? 'capability' : undefined;
}

/** For an `end` event, or a case of the store. */
export function verdictOf(
  { status, reason }: Fields,
  failures: string,
): Pick<Result, 'outcome' | 'message' | 'skippedFor'> {
  const { outcome, message } = outcomeOf(STATUSES, status);
  const why = textOf(reason) ?? EXPLANATIONS.get(status);
  return {
    outcome,
    message: [message, why, failures].filter(Boolean).join('\n'),
    skippedFor: outcome === 'skipped' ? skippedFor(why ?? '') : undefined,
  };
}
