import { groupBy } from '../model/collections.js';
import type { Requirement } from '../model/requirement.js';
import { pairOff, type Candidate } from './pair-off.js';
import { closeness, closenessScore, type Placed } from './place.js';

/** More twins than this under one heading of one page are past telling apart. */
const MAX_PAIRS = 2500;

/**
 * Links sentences that kept their words but not their id, because a twin came or went. An entry follows such a link
 * unasked, so it is made only where the place leaves no doubt.
 */
export function matchMoved(gone: Placed[], come: Placed<Requirement>[]): Map<Placed, Placed<Requirement>> {
  const byHeading = ({ wording, headings }: Placed): string => `${wording}\n${headings.at(-1) ?? ''}`;
  const byWholePlace = ({ sentence, headings }: Placed): string => `${sentence.page}\n${headings.join('\t')}`;
  const candidates: Candidate<Placed, Placed<Requirement>>[] = [];

  function consider(befores: Placed[], afters: Placed<Requirement>[]): void {
    if (befores.length * afters.length > MAX_PAIRS) return;
    for (const before of befores) {
      for (const after of afters) {
        const near = closeness(before, after);
        if (near.section && (near.page || near.neighbours > 0) && near.context !== false) {
          candidates.push({ before, after, score: closenessScore(near) });
        }
      }
    }
  }

  const arrivals = groupBy(come, byHeading);
  for (const [key, befores] of groupBy(gone, byHeading)) {
    const afters = arrivals.get(key) ?? [];
    if (befores.length * afters.length <= MAX_PAIRS) consider(befores, afters);
    else {
      const placed = groupBy(afters, byWholePlace);
      for (const [place, some] of groupBy(befores, byWholePlace)) consider(some, placed.get(place) ?? []);
    }
  }
  return pairOff(candidates, 0.05);
}
