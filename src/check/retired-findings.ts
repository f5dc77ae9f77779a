import type { Fate } from '../changes/history.js';
import type { Sentence } from '../changes/place.js';
import { plainWordDiff, wordDiff } from '../changes/word-diff.js';
import { wordingOf } from '../model/wording.js';
import { excerpt, type Problem } from './problem.js';

const placeOf = ({ page, section }: Sentence): string => [page, ...section].join(' > ');

type Linked = Extract<Fate, { kind: 'moved' | 'reworded' }>;

export function needsReview({ was, requirement }: Linked): Problem {
  const level = was.level === requirement.level ? '' : `, from ${was.level} to ${requirement.level}`;
  const twin = was.id === requirement.id ? 'now names' : `may have become ${requirement.id},`;
  const message =
    wordingOf(was.text) === wordingOf(requirement.text)
      ? `${was.id} stood in ${placeOf(was)}, and ${twin} its twin in ${placeOf(requirement)}: ${excerpt(was.text)}`
      : `${was.id} was reworded as ${requirement.id}${level}: ${plainWordDiff(wordDiff(was.text, requirement.text))}`;
  const remedy = `If its tests or reason still hold, run \`spec-matrix accept ${was.id}\`. If not, change them first.`;
  return { code: 'needs-review', severity: 'error', message, remedy, successor: requirement.id };
}

export function wasRemoved({ was }: Extract<Fate, { kind: 'removed' }>, remedy: string): Problem {
  const message = `${was.id} was removed from ${was.page}: ${excerpt(was.text)}`;
  return { code: 'stale-id', severity: 'error', message, remedy };
}
