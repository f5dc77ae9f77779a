import type { Finding } from '../model/finding.js';
import type { MatrixRequirement } from '../model/matrix.js';

/** What the mapping says of one requirement, and what is wrong with that. */
export interface Claim extends Pick<
  MatrixRequirement,
  'status' | 'origin' | 'mappedAt' | 'reason' | 'note' | 'issue' | 'sameAs' | 'awaitsReview' | 'tests'
> {
  /** All but `gap` and `unmapped`, which follow from the status and the requirement's own level. */
  findings: Finding[];
  /** Its entry gave no status. A finding says why, so `unmapped` would only repeat it. */
  broken?: true;
  /** A fault elsewhere hides what it would be, so the baseline cannot be judged against it. */
  uncertain?: true;
}

/** By requirement id, across all specs. */
export type Claims = Map<string, Claim>;

/** The name of the spec that an id belongs to by its form. */
export function specOfId(id: string): string {
  return id.slice(0, Math.max(0, id.lastIndexOf('-')));
}
