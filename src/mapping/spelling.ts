import { ENTRY_STATUSES, type EntryStatus } from '../model/entry.js';
import { lettersOf } from '../project/level-names.js';

const STATUS_BY_LETTERS = new Map<string, EntryStatus>([
  ...ENTRY_STATUSES.map((status) => [lettersOf(status), status] as const),
  ['notapplicable', 'n/a'],
  ['application', 'app'],
]);

/** The status that a person means by `N/A`, `na` or `Tested`. */
export function statusNamed(word: string): EntryStatus | undefined {
  return STATUS_BY_LETTERS.get(lettersOf(word));
}
