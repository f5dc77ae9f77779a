import { addTo } from '../model/collections.js';

export interface Candidate<Before, After> {
  before: Before;
  after: After;
  score: number;
}

/**
 * Links one to one, the best first. With `margin`, a link is made only where no other free candidate of either side
 * comes that near to its score, and the sides of such a tie stay unlinked.
 */
export function pairOff<Before, After>(candidates: Candidate<Before, After>[], margin?: number): Map<Before, After> {
  const ranked = candidates.toSorted((a, b) => b.score - a.score);
  const bySide = new Map<Before | After, Candidate<Before, After>[]>();
  for (const candidate of margin === undefined ? [] : ranked) {
    for (const side of [candidate.before, candidate.after]) addTo(bySide, side, candidate);
  }
  const links = new Map<Before, After>();
  const [linked, tied] = [new Set<Before | After>(), new Set<Before | After>()];
  const isFree = ({ before, after }: Candidate<Before, After>): boolean => !linked.has(before) && !linked.has(after);
  for (const candidate of ranked) {
    const { before, after, score } = candidate;
    if (!isFree(candidate) || tied.has(before) || tied.has(after)) continue;
    const hasRival = [before, after].some((side) => {
      const rival = bySide.get(side)?.find((other) => other !== candidate && isFree(other));
      return rival !== undefined && rival.score > score - (margin ?? 0);
    });
    (hasRival ? tied : linked).add(before).add(after);
    if (!hasRival) links.set(before, after);
  }
  return links;
}
