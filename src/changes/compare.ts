import type { Requirement } from '../model/requirement.js';
import { matchMoved } from './match-moved.js';
import { matchReworded } from './match-reworded.js';
import { placeChanged, type Placed, type Sentence } from './place.js';

export type { Sentence };

export interface Link {
  before: Sentence;
  after: Requirement;
}

/** Each sentence of either version is in exactly one list. */
export interface Comparison {
  /** The same id, though perhaps on another page. */
  kept: Link[];
  /** The same words under a new id. */
  moved: Link[];
  /** Similar words, or a twin that cannot be told from the others for certain. */
  reworded: Link[];
  removed: Sentence[];
  added: Requirement[];
}

export function compareRequirements(before: Sentence[], after: Requirement[]): Comparison {
  const old = new Map(before.map((sentence) => [sentence.id, sentence]));
  const kept = after.flatMap((requirement) => {
    const sentence = old.get(requirement.id);
    return sentence ? { before: sentence, after: requirement } : [];
  });
  const shared = new Set(kept.map((link) => link.after.id));
  let [gone, come] = [placeChanged(before, shared), placeChanged(after, shared)];

  function take(links: Map<Placed, Placed<Requirement>>): Link[] {
    const sources = new Map([...links].map(([from, to]) => [to, from.sentence]));
    const taken = come.flatMap((to) => {
      const source = sources.get(to);
      return source ? { before: source, after: to.sentence } : [];
    });
    [gone, come] = [gone.filter((from) => !links.has(from)), come.filter((to) => !sources.has(to))];
    return taken;
  }

  const moved = take(matchMoved(gone, come));
  const reworded = take(
    matchReworded(
      gone,
      come,
      [...before, ...after].map(({ text }) => text),
    ),
  );
  return {
    kept,
    moved,
    reworded,
    removed: gone.map(({ sentence }) => sentence),
    added: come.map(({ sentence }) => sentence),
  };
}
