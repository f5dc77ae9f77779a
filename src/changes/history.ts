import { groupBy, indexBy } from '../model/collections.js';
import type { Requirement, Retired } from '../model/requirement.js';
import { wordingOf } from '../model/wording.js';
import { headingsOf } from './place.js';
import { sameReferent } from './referent.js';

/** What an id stands for today. `requirement` is the present sentence, at the end of any chain of changes. */
export type ResolvedId<Present = Requirement> =
  | { kind: 'current'; requirement: Present }
  | { kind: 'moved' | 'reworded'; requirement: Present; was: Retired }
  | { kind: 'removed'; was: Retired }
  | { kind: 'unknown' };

export interface History<Present = Requirement> {
  /**
   * A retired id can come back for another twin. An entry under it may then mean either sentence, so it is `reworded`
   * into itself until the entry says with `generation` which use of the id it means. The same holds for an id whose
   * sentence points at something else than it did.
   */
  resolveId(id: string, generation?: number): ResolvedId<Present>;
  /** The `generation` that an entry needs under this id; undefined where there is no doubt. */
  generationOf(id: string): number | undefined;
  /** The retired sentences that lead to this present id, the oldest first. */
  predecessorsOf(id: string): Retired[];
}

interface End<Present> {
  /** Absent when the chain ends in a removal. */
  requirement?: Present;
  /** No link of the chain was a rewording. */
  certain: boolean;
}

function samePlace(a: Retired, b: Retired | Requirement): boolean {
  const placeOf = (sentence: typeof b): string =>
    [sentence.page, ...headingsOf(sentence), wordingOf(sentence.context ?? '')].join('\t');
  return a.id === b.id && placeOf(a) === placeOf(b);
}

/** Where the chain from each record ends. Read from the newest, each successor is the next use of its id. */
function chainEnds<Present extends Requirement>(
  retired: Retired[],
  present: Map<string, Present>,
): Map<Retired, End<Present>> {
  const ends = new Map<Retired, End<Present>>();
  const nextUse = new Map<string, Retired>();
  const endOf = (id: string): End<Present> => {
    const record = nextUse.get(id);
    return (record && ends.get(record)) ?? { requirement: present.get(id), certain: true };
  };
  for (const record of retired.toReversed()) {
    const later = nextUse.get(record.id) ?? present.get(record.id);
    // A sentence that was taken out and then put back where it stood is the same sentence.
    const restored = record.change === 'removed' && later !== undefined && samePlace(record, later);
    const successor = restored ? record.id : record.successor;
    const end = successor === undefined ? { certain: true } : endOf(successor);
    ends.set(record, { ...end, certain: end.certain && (record.change !== 'reworded' || successor === record.id) });
    nextUse.set(record.id, record);
  }
  return ends;
}

export function historyOf<Present extends Requirement>(file: {
  requirements: Present[];
  retired: Retired[];
}): History<Present> {
  const present = indexBy(file.requirements, ({ id }) => id);
  const records = groupBy(file.retired, ({ id }) => id);
  const ends = chainEnds(file.retired, present);
  let predecessors: Map<string | undefined, Retired[]> | undefined;

  function resolveId(id: string, generation?: number): ResolvedId<Present> {
    const current = present.get(id);
    const all = records.get(id);
    if (!all) return current ? { kind: 'current', requirement: current } : { kind: 'unknown' };
    // With no generation, or one that this id never had, the entry may date from any use of the id.
    const meant =
      generation !== undefined && generation <= all.length + 1 ? all.slice(generation - 1, generation) : all;
    const was = meant.at(-1);
    if (!was) return current ? { kind: 'current', requirement: current } : resolveId(id);
    // An entry with no generation was written for what the id pointed at first: a later one would have been given one.
    const [first = was] = meant;
    const latest = ends.get(first)?.requirement;
    if (latest && latest === (current ?? ends.get(was)?.requirement) && !sameReferent(first, latest))
      return { kind: 'reworded', requirement: latest, was: first };
    if (current) {
      // Words that were changed and then changed back are what the entry was written for.
      const other = meant.findLast((record) => {
        const end = ends.get(record);
        return end?.requirement !== current || (!end.certain && !samePlace(record, current));
      });
      return other ? { kind: 'reworded', requirement: current, was: other } : { kind: 'current', requirement: current };
    }
    const requirement = ends.get(was)?.requirement;
    if (!requirement) return { kind: 'removed', was };
    const certain = meant.every((record) => ends.get(record)?.certain && ends.get(record)?.requirement === requirement);
    return { kind: certain ? 'moved' : 'reworded', requirement, was };
  }

  return {
    resolveId,
    generationOf: (id) =>
      present.has(id) && resolveId(id).kind !== 'current' ? (records.get(id)?.length ?? 0) + 1 : undefined,
    predecessorsOf: (id) =>
      (predecessors ??= groupBy(file.retired, (record) => ends.get(record)?.requirement?.id)).get(id) ?? [],
  };
}
