import type { Ids } from '../links/ids.js';
import { needsReview } from '../links/retired.js';
import type { Finding } from '../model/finding.js';
import { addTests, type Claim, type Claims } from './model.js';

const LOOP_SHOWN = 6;

function broken(claim: Claim, ...findings: Finding[]): Claim {
  return { ...claim, status: 'unmapped', origin: undefined, findings: [...claim.findings, ...findings], broken: true };
}

function inLoop(id: string, claim: Claim, loop: string[]): Claim {
  const path = loop.length > LOOP_SHOWN ? [...loop.slice(0, LOOP_SHOWN), '…'] : [...loop, loop[0]];
  const message = `The entry for ${id} is in a sameAs loop: ${path.join(' → ')}.`;
  const remedy = 'Give one of them tests or a status in place of sameAs.';
  const finding: Finding = { code: 'invalid-entry', severity: 'error', message, remedy, id, ...claim.mappedAt };
  return { ...broken(claim, finding), uncertain: true };
}

function withoutTarget(id: string, claim: Claim, target: string, hint: string): Claim {
  const message = `The entry for ${id} is the same as ${target}, and there is no such requirement.`;
  const remedy = `${hint}Point sameAs at a present id, or give the entry its own tests or status.`;
  return broken(claim, { code: 'stale-id', severity: 'error', message, remedy, id, ...claim.mappedAt });
}

/** The inherited findings keep their place, which is where they are fixed. */
function takeOn(id: string, claim: Claim, target: Claim): Claim {
  const inherited = target.findings
    .filter((one) => !(target.unreviewed && one.code === 'needs-review'))
    .map((finding) => ({ ...finding, id, via: finding.via ?? finding.id }));
  return {
    ...addTests({ ...claim }, target.tests, inherited),
    status: target.status,
    origin: target.status === 'unmapped' ? undefined : 'entry',
    reason: claim.reason ?? target.reason,
    awaitsReview: target.awaitsReview,
    broken: target.broken,
    uncertain: target.uncertain,
  };
}

/** The claims of all entries with `sameAs`, each followed to the end of its chain, and completed before another takes it on. */
export function followSameAs(claims: Claims, ids: Ids, complete: (id: string, claim: Claim) => Claim): Claims {
  const followed: Claims = new Map();
  claims.forEach(({ sameAs }, start) => {
    if (sameAs === undefined) return;
    // A loop and not recursion, since a chain may be as long as the spec.
    const chain = new Map<string, [claim: Claim, target: string]>();
    let at = start;
    for (let claim = claims.get(at); claim?.sameAs && !followed.has(at) && !chain.has(at); claim = claims.get(at)) {
      chain.set(at, [claim, claim.sameAs]);
      at = ids.present(claim.sameAs);
    }
    const passed = [...chain.keys()];
    const loop = chain.has(at) ? passed.slice(passed.indexOf(at)) : [];
    const looping = new Set(loop);

    for (const [id, [claim, written]] of [...chain].reverse()) {
      const [targetId, resolved] = [ids.present(written), ids.resolve(written)];
      const target = followed.get(targetId) ?? claims.get(targetId);
      if (looping.has(id)) followed.set(id, inLoop(id, claim, loop));
      else if (resolved.kind === 'reworded')
        followed.set(id, {
          ...broken(claim, { ...needsReview(resolved), id, ...claim.mappedAt }),
          awaitsReview: written,
        });
      else if (target) followed.set(id, complete(id, takeOn(id, claim, target)));
      else if (ids.isUnread(targetId)) followed.set(id, { ...broken(claim), uncertain: true });
      else followed.set(id, withoutTarget(id, claim, targetId, ids.hint(targetId)));
    }
  });
  return followed;
}
