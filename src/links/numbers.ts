// What the spec's own numbers name today, and whether a link by number was written for those words.
import { markedMessage } from '../changes/word-diff.js';
import { historyOf, type History } from '../changes/history.js';
import type { Sentence } from '../changes/place.js';
import { blockText, sameReferent } from '../changes/referent.js';
import { byNumber } from '../changes/renumber.js';
import { sha256 } from '../files/hash.js';
import { addTo, groupBy, remembered } from '../model/collections.js';
import type { Entry } from '../model/entry.js';
import type { Problem } from '../model/finding.js';
import { numberIn } from '../model/numbers.js';
import { excerpt } from '../model/phrases.js';
import type { Requirement, RequirementsFile } from '../model/requirement.js';
import { wordingOf } from '../model/wording.js';
import { changeOfWords } from './retired.js';
import type { SpecInputs } from './spec-inputs.js';

export type NumberedSpec = Pick<SpecInputs, 'spec' | 'file' | 'revisions'> & { mapping: { entries: Entry[] } };

/** A sentence that a number names. */
export interface Named {
  requirement: Requirement;
  number: string;
  /** The number as a command takes it: with the name of its spec where several specs have numbers. */
  name: string;
  /** While its links by number wait for `accept`: what the number named before, and what has become of that. */
  review?: { was: Sentence; isReworded: boolean; now?: Requirement };
}

export type ResolvedNumber =
  | { kind: 'named'; sentences: Named[] }
  | { kind: 'fault'; problem: Problem }
  /** It is no number: a tag may say anything. */
  | { kind: 'other' };

/** What `accept` writes into `reviewedAs`. It holds for these words only, wherever their entry is moved. */
export function reviewMark({ number, requirement }: Named): string {
  const { text, subject = '' } = requirement;
  const words = [text, subject, blockText(requirement)].map((part) => wordingOf(part).replaceAll(' ', ''));
  return `${number}@${sha256(words.join('\n')).slice(0, 8)}`;
}

/** `2.1.3` and `10.4` look alike, and so do `REQ-7` and `REQ-12`. Names with no digit do if they start alike, as `io.read` and `io.write`. */
function shapeOf(number: string): string {
  const text = number.toLowerCase();
  return /\d/.test(text) ? text.replace(/\d+/g, '0').replace(/(?:\.0)+/g, '.0') : text.replace(/([.:/-]).*/, '$1');
}

/** One number on two rules that say different things. */
function isUsedTwice(sentences: Requirement[]): boolean {
  const places = [...groupBy(sentences, ({ page, anchor }) => `${page}#${anchor}`).values()];
  return new Set(places.map((own) => own.map(({ text }) => wordingOf(text)).join('\n'))).size > 1;
}

const fault = (message: string, remedy: string): ResolvedNumber => ({
  kind: 'fault',
  problem: { code: 'stale-id', severity: 'error', message, remedy },
});

interface Index {
  spec: string;
  /** The number that a text spells, be it bare or as the whole marker. */
  read(text: string): string;
  has(number: string): boolean;
  looksLike(text: string): boolean;
  resolve(number: string): ResolvedNumber;
}

function indexOf({ spec, file, revisions, mapping }: NumberedSpec, isAlone: boolean): Index {
  const parts = revisions ?? [{ spec, file }];
  const files = parts.flatMap((part) => part.file ?? []);
  const patterns = parts.flatMap((part) => (part.spec.numbers ? new RegExp(`^(?:${part.spec.numbers})$`) : []));
  const present = files.map(({ requirements }) => byNumber(requirements));
  const former = files.map(({ formerNumbers = [] }) => groupBy(formerNumbers, ({ number }) => number));
  const known = new Set([...present, ...former].flatMap((numbers) => [...numbers.keys()]));
  const shapes = new Set([...known].map((number = '') => shapeOf(number)));
  let history: History | undefined;
  const resolveOld = ({ id }: { id: string }): ReturnType<History['resolveId']> =>
    (history ??= historyOf(file as RequirementsFile)).resolveId(id, history.generationOf(id));
  const successorOf = (was: { id: string }): Requirement | undefined => {
    const resolved = resolveOld(was);
    return 'requirement' in resolved ? resolved.requirement : undefined;
  };
  const marks = new Map<string | undefined, string[]>();
  for (const { id, reviewedAs = [] } of mapping.entries)
    for (const mark of reviewedAs) addTo(marks, successorOf({ id })?.id, mark);
  const isSame = (was: Sentence, now: Requirement): boolean =>
    was.id === now.id
      ? sameReferent(was, now)
      : resolveOld(was).kind === 'moved' && successorOf(was)?.id === now.id && sameReferent(was, now);

  function vanished(number: string): ResolvedNumber {
    const [was] = former.flatMap((numbers) => numbers.get(number) ?? []).at(-1)?.named ?? [];
    if (!was)
      return fault(
        `No requirement of "${spec.name}" has the number ${number}.`,
        'Name a present number, or take this one out. `spec-matrix list` shows them.',
      );
    const successor = successorOf(was);
    const remedy = successor
      ? `That sentence is now ${successor.number ?? successor.id}${isSame(was, successor) ? '' : ', in other words'}. Write that in its place.`
      : 'That sentence was removed. Take the number out.';
    return fault(`The number ${number} names nothing now. It named: ${excerpt(was.text)}`, remedy);
  }

  function resolve(number: string): ResolvedNumber {
    const each = present.map((numbers) => numbers.get(number) ?? []);
    const oldest = each.find(({ length }) => length > 0);
    if (!oldest) return vanished(number);
    const twice = each.find(isUsedTwice);
    if (twice) {
      const ids = twice.map(({ id, page, line }) => `${id} (${page}, line ${line})`);
      return fault(
        `The spec gives the number ${number} to several rules.`,
        `Name the one that is meant by its id: ${excerpt(ids.join(', '))}`,
      );
    }
    const name = isAlone ? number : `${spec.name}:${number}`;
    const sentences = new Map<string, Named>();
    for (const [at, own] of each.entries()) {
      for (const requirement of own.filter(({ id }) => !sentences.has(id))) {
        // A link may date from any of these, and like an entry it was written for the oldest revision.
        const earlier = [
          oldest,
          ...former
            .slice(0, at + 1)
            .flatMap((numbers) => numbers.get(number) ?? [])
            .map(({ named }) => named),
        ];
        const other = earlier.findLast((named) => !named.some((was) => isSame(was, requirement)));
        const named: Named = { requirement, number, name };
        if (other && !marks.get(requirement.id)?.includes(reviewMark(named))) {
          const gone = other.filter((was) => !own.some((now) => isSame(was, now)));
          const was =
            other.find((one) => successorOf(one)?.id === requirement.id) ?? gone[0] ?? other[0] ?? requirement;
          const now = successorOf(was);
          named.review = { was, now, isReworded: now?.id === requirement.id };
        }
        sentences.set(requirement.id, named);
      }
    }
    return { kind: 'named', sentences: [...sentences.values()] };
  }

  const asMarker = (text: string): string | undefined => patterns.map((one) => numberIn(one.exec(text))).find(Boolean);
  return {
    spec: spec.name,
    read: (text) => (known.has(text) ? text : (asMarker(text) ?? text.replace(/\.$/, ''))),
    has: (number) => present.some((numbers) => numbers.has(number)),
    looksLike: (text) =>
      known.has(text) || shapes.has(shapeOf(text.replace(/\.$/, ''))) || asMarker(text) !== undefined,
    resolve,
  };
}

/** Makes the function that tells what a tag names, if it is a number: `2.1.3`, `Requirement 2.1.3` or `wire:2.1.3`. */
export function numberResolver(specs: NumberedSpec[]): (text: string) => ResolvedNumber {
  const numbered = specs.filter((one) => (one.revisions ?? [one]).some(({ spec }) => spec.numbers !== undefined));
  let indexes: Index[] | undefined;

  function resolve(written: string): ResolvedNumber {
    // While a spec cannot be read, any number may be one of its own.
    if (numbered.some(({ file }) => !file)) return { kind: 'other' };
    indexes ??= numbered.map((one) => indexOf(one, numbered.length === 1));
    const owner = indexes.find(({ spec }) => written.startsWith(`${spec}:`));
    if (owner) return owner.resolve(owner.read(written.slice(owner.spec.length + 1)));
    const having = indexes.filter((index) => index.has(index.read(written)));
    if (having.length > 1) {
      const names = having.map((index) => `${index.spec}:${index.read(written)}`);
      return fault(`Several specs have the number ${written}.`, `Write ${names.join(' or ')}.`);
    }
    const index = having[0] ?? indexes.find((one) => one.looksLike(written));
    return index ? index.resolve(index.read(written)) : { kind: 'other' };
  }
  return remembered(resolve);
}

export function numberNeedsReview({ requirement, name, review }: Named & Required<Pick<Named, 'review'>>): Problem {
  const { was, now, isReworded } = review;
  const accept = `run \`spec-matrix accept ${name}\``;
  const common = { code: 'needs-review', severity: 'error', successor: requirement.id } as const;
  if (isReworded) {
    const message = markedMessage(`${name} names other words: `, changeOfWords(was, requirement));
    return { ...common, ...message, remedy: `If this still holds for them, ${accept}. If not, change it first.` };
  }
  const message = `${name} now names ${requirement.id}: ${excerpt(requirement.text)} It named ${was.id}: ${excerpt(was.text)}`;
  const other = now?.number === requirement.number ? now?.id : (now?.number ?? now?.id);
  const remedy = other
    ? `If this is about the earlier sentence alone, write ${other} in its place. If it holds for the new one, ${accept}.`
    : `The earlier sentence was removed. If this holds for the new one, ${accept}. If not, take the number out.`;
  return { ...common, message, remedy };
}
