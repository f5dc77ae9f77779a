import { addTo } from '../model/collections.js';
import type { Requirement } from '../model/requirement.js';
import { pairOff, type Candidate } from './pair-off.js';
import { closeness, closenessScore, type Closeness, type Placed } from './place.js';
import { profiler, similarity, type Profile, type Word } from './similarity.js';

const PLACE_WEIGHT = 0.4;
/** A sentence is compared with those that share its rarest words or its place, up to about this many of each. */
const MAX_COMPARED = 60;

/** The further a sentence went, the more alike it must be: a missed link is better than a false one. */
function needed({ page, heading, neighbours }: Closeness, isTwin: boolean): number {
  if (!page && !heading && neighbours === 0) return isTwin ? Infinity : 0.8;
  if (page && heading) return neighbours === 2 ? 0.5 : 0.58;
  return 0.68;
}

function placeKeys({ sentence, headings, above }: Placed): string[] {
  return [`\n${sentence.page}\n${headings.at(-1)}`, `\n${above || sentence.page}`];
}

/**
 * Links each sentence to a similar one that took its place. Identical twins that `matchMoved` could not tell apart are
 * linked here too, so that a person looks at them. `texts` holds every sentence of both versions.
 */
export function matchReworded(
  gone: Placed[],
  come: Placed<Requirement>[],
  texts: string[],
): Map<Placed, Placed<Requirement>> {
  if (gone.length === 0 || come.length === 0) return new Map();
  const profileOf = profiler(texts);
  const index = new Map<Word | string, { after: Placed<Requirement>; profile: Profile }[]>();
  for (const after of come) {
    const item = { after, profile: profileOf(after.wording) };
    for (const key of [...item.profile.whole.words, ...placeKeys(after)]) addTo(index, key, item);
  }

  const candidates: Candidate<Placed, Placed<Requirement>>[] = [];
  for (const before of gone) {
    const profile = profileOf(before.wording);
    const byRarity = profile.whole.words.map((word) => index.get(word) ?? []).sort((a, b) => a.length - b.length);
    const compared = new Set(placeKeys(before).flatMap((key) => index.get(key)?.slice(0, MAX_COMPARED) ?? []));
    const limit = compared.size + MAX_COMPARED;
    for (const items of byRarity)
      for (const item of items.slice(0, Math.max(0, limit - compared.size))) compared.add(item);
    for (const { after, profile: other } of compared) {
      const alike = similarity(profile, other);
      if (alike < 0.5) continue;
      const near = closeness(before, after);
      if (alike < needed(near, before.wording === after.wording)) continue;
      candidates.push({ before, after, score: alike + PLACE_WEIGHT * closenessScore(near) });
    }
  }
  return pairOff(candidates);
}
