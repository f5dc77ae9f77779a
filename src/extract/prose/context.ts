import { groupBy } from '../../model/collections.js';
import { shorten } from '../../model/phrases.js';
import { wordingOf } from '../../model/wording.js';

const PART_LENGTH = 400;

/** The parts of a context, outermost first, as one line. */
export function joinContext(parts: string[]): string {
  return [...new Set(parts)].map((part) => shorten(part, PART_LENGTH)).join(' › ');
}

interface Placed {
  sentence: { text: string };
  leadIns: { text: string }[];
  rowLabel?: string;
  section: { path: string[] };
  context: string[];
  before?: string;
}

/**
 * A sentence that is said twice in one place means something else each time, so each takes the sentence before it as
 * context. That happens only where it tells them all apart, lest an id pass from a deleted twin to its neighbour.
 */
export function explainRepeats(statements: Placed[]): void {
  const placeOf = ({ rowLabel, leadIns, sentence, section, context }: Placed): string =>
    JSON.stringify([rowLabel, [...leadIns, sentence].map(({ text }) => wordingOf(text)), section.path, context]);
  const repeats = [...groupBy(statements, ({ sentence }) => wordingOf(sentence.text)).values()];
  for (const group of groupBy(repeats.filter(({ length }) => length > 1).flat(), placeOf).values()) {
    const befores = new Set(group.map(({ before, sentence }) => (before === sentence.text ? undefined : before)));
    if (group.length < 2 || befores.size < group.length || befores.has(undefined)) continue;
    for (const twin of group) twin.context = [...twin.context, twin.before ?? ''];
  }
}
