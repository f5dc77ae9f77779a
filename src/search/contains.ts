import { wordingOf } from '../model/wording.js';

const fold = (text: string): string => wordingOf(text).toLowerCase();

/** Whether a text holds every word of the query, in any order and case. Words in double quotes must be adjacent. */
export function containing(query: string): (text: string) => boolean {
  const parts = [...query.matchAll(/"([^"]+)"|\S+/g)].map(([word, phrase]) => fold(phrase ?? word) || word);
  if (parts.length === 0) return () => true;
  return (text) => {
    // The last letter keeps closing punctuation from being folded away.
    const folded = fold(`${text} x`).slice(0, -1);
    return parts.every((part) => folded.includes(part));
  };
}
