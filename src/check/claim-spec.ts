import { groupBy } from '../model/collections.js';
import { isStub, type Entry } from '../model/entry.js';
import type { Finding } from '../model/finding.js';
import { applyRules } from './apply-rules.js';
import type { Cite } from './cite-tests.js';
import type { Claim, Claims } from './claim.js';
import type { SpecInputs } from './inputs.js';

export interface Lookups {
  cite: Cite;
  /** The name of the spec that has this id. */
  ownerOf: (id: string) => string | undefined;
  hint: (id: string) => string;
}

/** A stub counts as no entry, so a spare or stale one is untidy and no more. */
const severityOf = (entry: Entry): Finding['severity'] => (isStub(entry) ? 'warning' : 'error');

function duplicate(entry: Entry, first: Entry): Finding {
  const { id, place } = entry;
  const stub = isStub(entry);
  const message = `${id} is already listed at ${first.place.file}:${first.place.line}.`;
  const remedy = stub ? 'Remove this stub.' : 'Merge the two entries into one.';
  return { code: 'duplicate-id', severity: severityOf(entry), message, remedy, id, ...place };
}

function stale(entry: Entry, spec: string, { ownerOf, hint }: Lookups): Finding {
  const { id, place } = entry;
  const owner = ownerOf(id);
  const remedy = owner
    ? `It belongs to the spec "${owner}": move the entry to that mapping.`
    : `${hint(id)}If the sentence was reworded, move the entry to its new id; if it is gone, remove the entry.`;
  const message = `The spec "${spec}" has no requirement ${id}.`;
  return { code: 'stale-id', severity: severityOf(entry), message, remedy, id, ...place };
}

/** The claim of an entry that is no stub. One that is invalid or has a rival gives no status. */
function claimOf(entry: Entry, rivals: Entry[], faults: Finding[], cite: Cite): Claim {
  const { id, place, status, sameAs, reason, note, issue } = entry;
  const cited = cite(rivals.length > 0 ? [entry, ...rivals].flatMap(({ tests }) => tests ?? []) : entry.tests, { id });
  const findings = [...faults, ...rivals.map((rival) => duplicate(rival, entry)), ...cited.findings];
  if (entry.invalid || rivals.length > 0) {
    return { status: 'unmapped', mappedAt: place, note, issue, tests: [], findings, broken: true, uncertain: true };
  }
  const { tests } = cited;
  return {
    status: status ?? 'unmapped',
    origin: 'entry',
    mappedAt: place,
    reason,
    note,
    issue,
    sameAs,
    tests,
    findings,
  };
}

/**
 * Gives each requirement of one spec the claim of its entry, or else of a rule; `sameAs` is not yet followed.
 * `findings` holds those that belong to no claim.
 */
export function claimSpec(
  { spec, file, mapping }: SpecInputs,
  lookups: Lookups,
): { claims: Claims; findings: Finding[] } {
  const claims: Claims = new Map();
  const ruled = file && applyRules(mapping.rules, file, lookups.cite);
  const faults = groupBy(mapping.findings, ({ id }) => id);
  const findings = [...(faults.get(undefined) ?? []), ...(ruled?.findings ?? [])];
  const stubs = new Map<string, Entry>();

  for (const [id, listed] of groupBy(mapping.entries, (entry) => entry.id)) {
    const [entry, ...rivals] = listed.filter((candidate) => !isStub(candidate));
    const first = entry ?? listed[0];
    if (!first) continue;
    for (const other of listed) if (other !== first && isStub(other)) findings.push(duplicate(other, first));
    const claim = entry && claimOf(entry, rivals, faults.get(id) ?? [], lookups.cite);
    if (lookups.ownerOf(id) !== spec.name) {
      if (file) findings.push(stale(first, spec.name, lookups));
      findings.push(...(claim?.findings ?? []));
    } else if (claim) claims.set(id, claim);
    else stubs.set(id, first);
  }

  for (const { id } of file?.requirements ?? []) {
    if (claims.has(id)) continue;
    const stub = stubs.get(id);
    const claim = ruled?.claims.get(id) ?? { status: 'unmapped', mappedAt: stub?.place, tests: [], findings: [] };
    const remarks = { note: stub?.note ?? claim.note, issue: stub?.issue ?? claim.issue };
    claims.set(id, { ...claim, ...remarks, uncertain: mapping.rulesIncomplete });
  }
  return { claims, findings };
}
