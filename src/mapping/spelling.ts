import { ENTRY_STATUSES, type EntryStatus } from '../model/entry.js';
import { LEVELS, type Level } from '../model/requirement.js';

const lettersOf = (word: string): string => word.toLowerCase().replace(/[\s/._-]/g, '');

const STATUS_BY_LETTERS = new Map<string, EntryStatus>([
  ...ENTRY_STATUSES.map((status) => [lettersOf(status), status] as const),
  ['notapplicable', 'n/a'],
  ['application', 'app'],
]);

const LEVEL_BY_LETTERS = new Map<string, Level>([
  ...LEVELS.map((level) => [lettersOf(level), level] as const),
  ['required', 'MUST'],
  ['shall', 'MUST'],
  ['shallnot', 'MUST NOT'],
  ['recommended', 'SHOULD'],
  ['notrecommended', 'SHOULD NOT'],
  ['optional', 'MAY'],
]);

/** The status that a person means by `N/A`, `na` or `Tested`. */
export function statusNamed(word: string): EntryStatus | undefined {
  return STATUS_BY_LETTERS.get(lettersOf(word));
}

/** The level that a person means by `must not`, `MUST_NOT` or `SHALL`. */
export function levelNamed(word: string): Level | undefined {
  return LEVEL_BY_LETTERS.get(lettersOf(word));
}
