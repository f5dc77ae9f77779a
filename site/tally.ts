import type { MatrixRequirement } from '../src/model/matrix.js';
import type { Filter } from '../src/report/site/view/row.js';
import { applies, stateOf, STATES, VERDICTS_OF, type State } from '../src/report/site/view/states.js';

export type Counted = Pick<MatrixRequirement, 'status' | 'verdict'>;

export interface Tally {
  total: number;
  /** All but `n/a` and `app`. */
  applicable: number;
  tested: number;
  passed: number;
  /** The parts of a bar, in which each row stands once. */
  parts: [state: State, count: number][];
  /** The rows that `filterOf` selects for each state that occurs. A partial row that failed counts as both. */
  states: [state: State, count: number][];
}

export const APPLICABLE: Filter = { status: ['tested', 'partial', 'inspected', 'deviation', 'gap', 'unmapped'] };

/** The findings that a cited test gives whatever the results. */
export const UNUSABLE_TEST = ['missing-test', 'ambiguous-test', 'skipped-test', 'empty-test'];

const IN_ORDER = Object.keys(STATES) as State[];

export function tally(rows: Counted[]): Tally {
  const byState = new Map<State, number>();
  const byStatus = new Map<State, number>();
  let applicable = 0;
  rows.forEach((row) => {
    const state = stateOf(row);
    byState.set(state, (byState.get(state) ?? 0) + 1);
    byStatus.set(row.status, (byStatus.get(row.status) ?? 0) + 1);
    if (applies(row.status)) applicable++;
  });
  const tested = byStatus.get('tested') ?? 0;
  // `tested` gives way to the results, and is counted only while some row has none.
  if (!byState.has('tested')) byStatus.delete('tested');
  const sizes = (sizeOf: (state: State) => number | undefined): Tally['states'] =>
    IN_ORDER.filter(sizeOf).map((state) => [state, sizeOf(state) ?? 0]);
  return {
    total: rows.length,
    applicable,
    tested,
    passed: byState.get('passed') ?? 0,
    parts: sizes((state) => byState.get(state)),
    states: sizes((state) => byStatus.get(state) ?? byState.get(state)),
  };
}

/** The filter that selects the rows in one state. */
export function filterOf(state: State): Filter {
  if (state === 'passed') return { status: ['tested'], verdict: VERDICTS_OF.passed };
  return state === 'failed' || state === 'not-run' ? { verdict: VERDICTS_OF[state] } : { status: [state] };
}

/** Rounded down, so that 100% means all. */
export function percent(part: number, whole: number): string {
  return whole === 0 ? '–' : `${Math.floor((100 * part) / whole)}%`;
}
