import type { Declaration } from '../../model/test.js';

/** One test of a listing, named as its runner reports it. */
export interface Listed extends Pick<Declaration, 'name' | 'mark'> {
  /** The class, suite or package that the runner reports it under. */
  group?: string;
  /** Its source, as the listing writes it. */
  source?: string;
  sourceLine?: number;
  /** Its line in the listing. */
  line: number;
  clauses?: string[];
  /** How parsing would know it: its groups and name in the source, and the language if there is no source. */
  declared?: { titles: string[]; language?: string };
}
