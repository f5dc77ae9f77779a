import type { Status } from '../src/model/entry.js';

/** Shown beside each status, so that colour is never the only sign. */
export const STATUS_ICONS: Record<Status, string> = {
  tested: '✓',
  partial: '◐',
  'n/a': '–',
  app: '→',
  deviation: '≠',
  gap: '✕',
  unmapped: '?',
};
