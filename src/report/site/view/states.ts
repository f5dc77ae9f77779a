import { STATUS_MEANINGS, type Status } from '../../../model/entry.js';
import type { Outcome } from '../../../model/test.js';

/** What one icon and colour say of a requirement: its status, or what the results show. */
export type State = Status | 'passed' | 'failed' | 'not-run';

export const VERDICTS_OF: Record<'passed' | 'failed' | 'not-run', Outcome[]> = {
  passed: ['passed', 'flaky'],
  failed: ['failed', 'expected-failure', 'vacuous'],
  'not-run': ['not-run', 'skipped'],
};

/** In the order of a bar: evidence, claims, open work, and last what does not apply. */
export const STATES: Record<State, { label: string; meaning: string }> = {
  passed: { label: 'Passed', meaning: 'Tests check it, and the results show that they passed.' },
  tested: { label: 'Tested', meaning: 'The mapping says that tests check it. That is a claim, not a result.' },
  'not-run': { label: 'Not run', meaning: 'A test of it was skipped or has no result. It may also count as partial.' },
  failed: { label: 'Failed', meaning: 'A test of it failed or proves nothing. It may also count as partial.' },
  partial: { label: 'Partial', meaning: STATUS_MEANINGS.partial },
  inspected: { label: 'Inspected', meaning: STATUS_MEANINGS.inspected },
  deviation: { label: 'Deviation', meaning: STATUS_MEANINGS.deviation },
  gap: { label: 'Gap', meaning: STATUS_MEANINGS.gap },
  unmapped: { label: 'Unmapped', meaning: STATUS_MEANINGS.unmapped },
  app: { label: 'App', meaning: STATUS_MEANINGS.app },
  'n/a': { label: 'N/A', meaning: STATUS_MEANINGS['n/a'] },
};

export function stateOfOutcome(outcome: Outcome): State {
  return VERDICTS_OF.passed.includes(outcome) ? 'passed' : VERDICTS_OF.failed.includes(outcome) ? 'failed' : 'not-run';
}

/** Whatever the status, a test that did not pass shows. Only `tested` turns green. */
export function stateOf({ status, verdict }: { status: Status; verdict?: Outcome | null }): State {
  const shown = verdict ? stateOfOutcome(verdict) : status;
  return shown === 'passed' && status !== 'tested' ? status : shown;
}

/** The class that gives a state its colour and icon. */
export const classOf = (state: State): string => (state === 'n/a' ? 'is-na' : `is-${state}`);

export const outcomeLabel = (outcome: Outcome): string =>
  outcome.replace('-', ' ').replace(/^./, (first) => first.toUpperCase());

export const applies = (status: Status): boolean => status !== 'n/a' && status !== 'app';
