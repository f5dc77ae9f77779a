import type { ResolvedId } from '../changes/history.js';
import { groupBy } from '../model/collections.js';
import { isStub, type Entry } from '../model/entry.js';
import type { Finding } from '../model/finding.js';
import { splitId } from '../model/id.js';
import type { Link } from '../model/link.js';
import type { Ids } from './ids.js';
import { needsReview, wasRemoved } from './retired.js';
import type { Links, SpecInputs } from './spec-inputs.js';

/** A stub counts as no entry, so a spare or stale one is untidy and no more. */
const severityOf = (entry: Entry): Finding['severity'] => (isStub(entry) ? 'warning' : 'error');

function duplicate(entry: Entry, first: Entry): Finding {
  const { id, place } = entry;
  const message = `${id} is already listed${first.id === id ? '' : `, as ${first.id},`} at ${first.place.file}:${first.place.line}.`;
  const remedy = isStub(entry) ? 'Remove this stub.' : 'Merge the two entries into one.';
  return { code: 'duplicate-id', severity: severityOf(entry), message, remedy, id, ...place };
}

/** The finding for an entry or stub that counts for no present requirement of its spec. */
function outdated(entry: Entry, resolved: ResolvedId, spec: string, ids: Ids): Finding {
  const about = { id: entry.id, ...entry.place };
  if (isStub(entry) && 'was' in resolved) {
    const message = `This stub is for ${entry.id}, which was ${resolved.kind}.`;
    return { code: 'stale-id', severity: 'warning', message, remedy: 'Run `spec-matrix sync`.', ...about };
  }
  if (resolved.kind === 'reworded') return { ...needsReview(resolved), ...about };
  if (resolved.kind === 'removed') {
    const remedy = 'Move what is still of use to another entry. `spec-matrix sync --prune` deletes this one.';
    return { ...wasRemoved(resolved, remedy), ...about };
  }
  const remedy =
    ids.resolve(entry.id).kind === 'unknown'
      ? `${ids.hint(entry.id)}If the sentence was reworded, move the entry to its new id; if it is gone, remove the entry.`
      : `It belongs to the spec "${splitId(entry.id).spec}": move the entry to that mapping.`;
  const message = `The spec "${spec}" has no requirement ${entry.id}.`;
  return { code: 'stale-id', severity: severityOf(entry), message, remedy, ...about };
}

function linkOf(entry: Entry, rivals: Entry[], faults: Finding[]): Link {
  const { id, place, status, sameAs, reason, note, issue, reviewedFor, except } = entry;
  const tests = rivals.length === 0 ? (entry.tests ?? []) : [entry, ...rivals].flatMap((one) => one.tests ?? []);
  const findings = rivals.length === 0 ? faults : faults.concat(rivals.map((rival) => duplicate(rival, entry)));
  if (entry.invalid || rivals.length > 0)
    return { id, origin: 'entry', place, note, issue, tests, findings, invalid: true };
  return { id, origin: 'entry', place, status, sameAs, reason, note, issue, reviewedFor, except, tests, findings };
}

/** One link for each id that the mapping of a spec lists. */
export function entryLinks({ spec, file, mapping }: SpecInputs, ids: Ids): Links {
  const faults = groupBy(mapping.findings, ({ id }) => id);
  const { links, findings }: Links = { links: [], findings: [...(faults.get(undefined) ?? [])] };

  groupBy(mapping.entries, (entry) => ids.present(entry.id)).forEach((listed, id) => {
    const rivals = listed.filter((one) => !isStub(one));
    const entry = rivals.shift();
    const first = (entry ?? listed[0]) as Entry;
    listed.forEach((other) => {
      if (other !== first && other.id === first.id && isStub(other)) findings.push(duplicate(other, first));
    });
    const ownFaults =
      entry && faults.size > 0 ? [...new Set(listed.map((one) => one.id))].flatMap((one) => faults.get(one) ?? []) : [];
    const link = linkOf(first, rivals, ownFaults);
    const resolved = splitId(id).spec === spec.name ? ids.resolve(first.id) : ({ kind: 'unknown' } as const);
    // A stub claims nothing, so it needs no review.
    const isPresent =
      resolved.kind === 'reworded' ? !entry && resolved.requirement.id === id : 'requirement' in resolved;
    links.push([isPresent ? id : undefined, link]);
    if (isPresent) return;
    if (file) findings.push(outdated(first, resolved, spec.name, ids));
    if (entry && resolved.kind === 'reworded')
      links.push([
        resolved.requirement.id,
        { id: first.id, origin: 'entry', place: first.place, tests: [], awaitsReview: true },
      ]);
  });
  return { links, findings };
}
