import type { Finding } from '../model/finding.js';
import { excuseAlternatives } from './any-of.js';
import { citer } from './cite-tests.js';
import { claimSpec } from './claim-spec.js';
import type { Claims } from './claim.js';
import { idHinter } from './id-hints.js';
import type { CheckInputs } from './inputs.js';
import { followSameAs } from './same-as.js';

/** The final claim of every requirement. `findings` holds those that belong to no requirement's claim. */
export function settleClaims({ specs, tests }: CheckInputs): { claims: Claims; findings: Finding[] } {
  const owners = new Map<string, string>();
  for (const { spec, file } of specs) for (const { id } of file?.requirements ?? []) owners.set(id, spec.name);
  const unread = new Set(specs.filter(({ file }) => !file).map(({ spec }) => spec.name));
  const ids = [...owners.keys()];
  const lookups = { cite: citer(tests), ownerOf: (id: string) => owners.get(id), hint: idHinter(ids) };

  const claims: Claims = new Map();
  const adopt = (more: Claims): void => more.forEach((claim, id) => claims.set(id, claim));
  const findings = specs.flatMap((spec) => {
    const own = claimSpec(spec, lookups);
    adopt(own.claims);
    return own.findings;
  });

  // An alternative may be tested through sameAs, and sameAs may lead to an excused alternative: so it is followed twice.
  const followed = followSameAs(claims, unread, () => '');
  for (const { file } of specs) {
    adopt(excuseAlternatives(file?.requirements ?? [], (id) => followed.get(id) ?? claims.get(id)));
  }
  adopt(followSameAs(claims, unread, idHinter(ids)));
  return { claims, findings };
}
