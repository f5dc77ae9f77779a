import { groupBy } from '../model/collections.js';
import type { Requirement } from '../model/requirement.js';
import type { Claim, Claims } from './claim.js';

const hasEntry = (claim: Claim): boolean =>
  claim.origin === 'entry' ||
  claim.origin === 'covers' ||
  claim.origin === 'shipped' ||
  !!(claim.sameAs ?? claim.awaitsReview ?? claim.broken);

/** New claims for the alternatives with no entry: `n/a` once another of their group is tested, with no finding. */
export function excuseAlternatives(requirements: Requirement[], claimOf: (id: string) => Claim | undefined): Claims {
  const changed: Claims = new Map();
  const alternatives = requirements.filter(({ anyOf }) => anyOf !== undefined);
  for (const group of groupBy(alternatives, ({ anyOf }) => anyOf).values()) {
    const members = group.flatMap(({ id }) => {
      const claim = claimOf(id);
      return claim ? { id, claim } : [];
    });
    const chosen = members.find(({ claim }) => claim.status === 'tested' && claim.findings.length === 0);
    const uncertain = members.some(({ claim }) => claim.uncertain);
    for (const { id, claim } of members) {
      if (hasEntry(claim)) continue;
      if (chosen) {
        const reason = `One of its group of alternatives is enough, and ${chosen.id} is tested.`;
        const mappedAt = claim.origin === 'rule' ? undefined : claim.mappedAt;
        changed.set(id, { ...claim, status: 'n/a', origin: 'any-of', reason, mappedAt, tests: [] });
      } else if (uncertain) changed.set(id, { ...claim, uncertain });
    }
  }
  return changed;
}
