import { LEVELS, type Level } from '../model/requirement.js';

export const lettersOf = (word: string): string => word.toLowerCase().replace(/[\s/._-]/g, '');

const LEVEL_BY_LETTERS = new Map<string, Level>([
  ...LEVELS.map((level) => [lettersOf(level), level] as const),
  ['required', 'MUST'],
  ['shall', 'MUST'],
  ['shallnot', 'MUST NOT'],
  ['recommended', 'SHOULD'],
  ['notrecommended', 'SHOULD NOT'],
  ['optional', 'MAY'],
]);

/** The level that a person means by `must not`, `MUST_NOT` or `SHALL`. */
export function levelNamed(word: string): Level | undefined {
  return LEVEL_BY_LETTERS.get(lettersOf(word));
}
