import { compareRequirements, type Comparison, type Link, type Sentence } from '../changes/compare.js';
import { historyOf, type ResolvedId } from '../changes/history.js';
import { sameReferent, withReferent } from '../changes/referent.js';
import type { RequirementsFile } from '../model/requirement.js';
import { wordingOf } from '../model/wording.js';

/**
 * Compares any earlier file with the present one. Where the stored history says what became of an id, that holds, since
 * `check` and `accept` go by it. Only the other sentences are matched afresh.
 */
export function compareSince(base: RequirementsFile | undefined, current: RequirementsFile): Comparison {
  const { requirements: before = [], retired: earlier = [] } = base ?? {};
  const isAncestor = earlier.every(({ id }, index) => current.retired[index]?.id === id);
  const history = historyOf({ ...current, retired: current.retired.slice(isAncestor ? earlier.length : 0) });
  // What a sentence pointed at is taken from the history, which holds it in today's reading. A file of the first release
  // holds none, and on the same pages it cannot have changed.
  const isComparable = base?.digest !== undefined && base.digest.pages !== current.digest?.pages;
  const resolutions = before.map((sentence): { sentence: Sentence; resolved: ResolvedId } => {
    const resolved = history.resolveId(sentence.id);
    if (!('requirement' in resolved)) return { sentence, resolved };
    const { requirement } = resolved;
    const known = 'was' in resolved ? resolved.was : isComparable ? sentence : requirement;
    const hasSameWords =
      resolved.kind === 'reworded' &&
      !sameReferent(known, requirement) &&
      wordingOf(sentence.text) === wordingOf(requirement.text);
    const kind = requirement.id === sentence.id ? 'current' : 'moved';
    return { sentence: withReferent(sentence, known), resolved: hasSameWords ? { ...resolved, kind } : resolved };
  });

  const links = new Map<string, ['kept' | 'moved' | 'reworded', Link]>();
  const removed = new Set<string>();
  for (const { sentence, resolved } of resolutions) {
    if (resolved.kind === 'current')
      links.set(sentence.id, ['kept', { before: sentence, after: resolved.requirement }]);
  }
  for (const { sentence, resolved } of resolutions) {
    if (resolved.kind === 'current' || resolved.kind === 'unknown') continue;
    if (resolved.kind === 'removed' || links.has(resolved.requirement.id)) removed.add(sentence.id);
    else links.set(resolved.requirement.id, [resolved.kind, { before: sentence, after: resolved.requirement }]);
  }

  if (resolutions.some(({ resolved }) => resolved.kind === 'unknown')) {
    // The kept sentences stay in, as the neighbours that the matching goes by.
    const fresh = compareRequirements(
      resolutions.flatMap(({ sentence, resolved }) =>
        resolved.kind === 'current' || resolved.kind === 'unknown' ? sentence : [],
      ),
      current.requirements.filter(({ id }) => (links.get(id)?.[0] ?? 'kept') === 'kept'),
    );
    for (const kind of ['moved', 'reworded'] as const)
      for (const link of fresh[kind]) links.set(link.after.id, [kind, link]);
    for (const { id } of fresh.removed) removed.add(id);
  }

  const comparison: Comparison = {
    kept: [],
    moved: [],
    reworded: [],
    removed: before.filter(({ id }) => removed.has(id)),
    added: [],
  };
  for (const requirement of current.requirements) {
    const link = links.get(requirement.id);
    if (link) comparison[link[0]].push(link[1]);
    else comparison.added.push(requirement);
  }
  return comparison;
}
