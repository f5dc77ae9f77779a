import { distance } from 'fastest-levenshtein';

/** Each search reads every id. Past this many unknown ids the cause is a moved pin, and not a slip of the hand. */
const SEARCHES = 50;

/** Ids are random, so a looser match would be a coincidence. */
const EDITS = 2;

/** Makes a function that gives "Did you mean…? " for a mistyped or cut-off id, or nothing. */
export function idHinter(ids: string[]): (id: string) => string {
  let searches = 0;
  return (id) => {
    if (searches++ >= SEARCHES) return '';
    const wanted = id.trim().toLowerCase();
    const hash = wanted.slice(wanted.lastIndexOf('-') + 1);
    const begun = hash.length >= 4 ? ids.filter((known) => known.includes(`-${hash}`)) : [];
    const near = begun.length > 0 ? begun : ids.filter((known) => distance(wanted, known.toLowerCase()) <= EDITS);
    const best = near.length === 1 ? near[0] : near.find((known) => distance(wanted, known.toLowerCase()) <= 1);
    return best === undefined ? '' : `Did you mean "${best}"? `;
  };
}
