import type { ShippedMapping } from '../mapping/shipped.js';
import { addTo, groupBy } from '../model/collections.js';
import type { Entry } from '../model/entry.js';
import type { Finding } from '../model/finding.js';
import type { Link } from '../model/link.js';
import { plural } from '../model/phrases.js';
import type { Requirement } from '../model/requirement.js';
import { CONFIG_FILE } from '../project/layout.js';
import type { Ids } from './ids.js';
import { sentencePlacer, type Links, type SpecInputs } from './spec-inputs.js';

type ShippedEntry = Entry & Omit<ShippedMapping, 'entries'>;

const IDS_SHOWN = 5;

function lacking(spec: string, file: string, ids: string[]): Finding {
  const shown = ids.slice(0, IDS_SHOWN).join(', ') + (ids.length > IDS_SHOWN ? ', …' : '');
  return {
    code: 'stale-id',
    severity: 'warning',
    message: `The shipped ${file} maps ${plural(ids.length, 'sentence')} that "${spec}" lacks or words otherwise: ${shown}`,
    remedy: 'They count for nothing. Map a reworded sentence yourself if its tests still hold.',
    file: CONFIG_FILE,
  };
}

/** A test of one party says nothing of another, so a sentence that binds several needs a whole test of each. */
function statusOf({ parties }: Requirement, entries: ShippedEntry[]): Pick<Link, 'status' | 'reason'> {
  const whole = entries.filter(({ status }) => status === 'tested');
  const isWhole = (party: string): boolean => whole.some((entry) => entry.party === party);
  const isTested =
    parties.length > 1 ? parties.every(isWhole) : parties.some(isWhole) || whole.length === entries.length;
  if (isTested) return { status: 'tested' };
  const untried = parties.length > 1 ? parties.filter((party) => !entries.some((one) => one.party === party)) : [];
  const reasons = [
    ...entries.flatMap(({ status, reason }) => (status === 'partial' && reason ? reason : [])),
    ...(untried.length > 0 ? [`It also binds the ${untried.join(' and the ')}, which these tests do not try.`] : []),
  ];
  return { status: 'partial', reason: [...new Set(reasons)].join(' ') };
}

/** One link for each requirement that shipped mappings reach, and a warning for each file with entries that fit none. */
export function shippedLinks(inputs: SpecInputs, ids: Ids): Links {
  const reached = new Map<Requirement, ShippedEntry[]>();
  const unused = new Map<string, string[]>();
  for (const { entries, file, party, revision } of inputs.file ? inputs.shipped : []) {
    for (const entry of entries) {
      const resolved = ids.resolve(entry.id);
      // It was not written at any point of this project's history, so a change of block there says nothing of it.
      const isOwn =
        resolved.kind === 'reworded' && resolved.was.successor === entry.id && resolved.requirement.id === entry.id;
      if (resolved.kind === 'current' || resolved.kind === 'moved' || isOwn)
        addTo(reached, resolved.requirement, { ...entry, file, party, revision });
      else addTo(unused, file, entry.id);
    }
  }
  const placeOf = sentencePlacer(inputs);
  const links = [...reached].map(([requirement, entries]): [string, Link] => {
    const { id } = requirement;
    const files = entries.flatMap(({ tests = [], file }) => tests.map(({ ref }) => [ref, file] as const));
    const tests = files.map(([ref]) => ({ ref, place: placeOf(requirement) }));
    const note = entries.find((entry) => entry.note)?.note;
    // What one revision's mapping tests whole says nothing of another revision.
    const byRevision = groupBy(entries, ({ revision }) => revision);
    const statuses = [...byRevision.values()].map((own) => statusOf(requirement, own));
    const weakest = statuses.find(({ status }) => status === 'partial') ?? statuses[0];
    const others = requirement.revisions?.filter((name) => !byRevision.has(name));
    const unmappedIn = others?.length ? others : undefined;
    return [id, { id, origin: 'shipped', ...weakest, tests, note, shippedIn: new Map(files), unmappedIn }];
  });
  return { links, findings: [...unused].map(([file, lost]) => lacking(inputs.spec.name, file, [...new Set(lost)])) };
}
