import { sha256 } from '../files/hash.js';
import { groupBy } from '../model/collections.js';
import type { Requirement } from '../model/requirement.js';
import { unnumbered, wordingOf } from '../model/wording.js';

type Sentence = Pick<Requirement, 'text' | 'page' | 'section' | 'context'>;

interface Keyed {
  sentence: Sentence;
  /** The text that is hashed. */
  key: string;
}

const DIGITS = 8;
const MORE_DIGITS = 4;

/** What may tell twins apart, the most lasting first. */
const DISTINCTIONS: [name: string, of: (sentence: Sentence) => string][] = [
  ['page', ({ page }) => page.slice(page.lastIndexOf('/') + 1)],
  ['section', ({ section }) => section.map((heading) => wordingOf(unnumbered(heading))).join('\t')],
  ['context', ({ context }) => wordingOf(context ?? '')],
];

function tellApart(twins: Keyed[], step: number): void {
  if (twins.length === 1) return;
  const distinction = DISTINCTIONS[step];
  if (!distinction) {
    // With their number in the hash, deleting one changes all, and no mapping slides to its neighbour.
    twins.forEach((twin, index) => (twin.key += `\norder:${index + 1}/${twins.length}`));
    return;
  }
  const [name, of] = distinction;
  const groups = groupBy(twins, ({ sentence }) => of(sentence));
  for (const [value, group] of groups) {
    if (groups.size > 1) for (const twin of group) twin.key += `\n${name}:${value}`;
    tellApart(group, step + 1);
  }
}

function shortestDistinct(hashes: string[], digits: number, into: Map<string, string>): void {
  for (const [start, group] of groupBy(hashes, (hash) => hash.slice(0, digits))) {
    if (group.length > 1 && digits < 64) shortestDistinct(group, digits + MORE_DIGITS, into);
    else for (const hash of group) into.set(hash, start);
  }
}

/** The id of each sentence of a whole spec, in the same order. */
export function assignIds(spec: string, sentences: Sentence[]): string[] {
  const keyed = sentences.map((sentence) => ({ sentence, key: wordingOf(sentence.text) }));
  for (const twins of groupBy(keyed, ({ key }) => key).values()) tellApart(twins, 0);
  const hashes = keyed.map(({ key }) => sha256(key));
  const short = new Map<string, string>();
  shortestDistinct(hashes, DIGITS, short);
  return hashes.map((hash) => `${spec}-${short.get(hash)}`);
}
