import type { Sentence } from './sentences.js';
import { BINDS } from './sentences.js';

const OFFER = /\b(?:one (?:or (?:more|both) )?of|either of|any one|at least one)\b|\beither\s*:$/i;
/** "MUST be one of" lists values, and "MUST fail if one of" lists conditions: an implementation handles them all. */
const VALUES_OR_CONDITIONS =
  /^\S+ (?:\w+ly |only |always )?(?:be(?! \w+ed (?:by|using|through|via|in)\b)|have|equal|match|contain|consist|take|start|begin|end)\b|\b(?:if|when|whenever|unless|until|where|upon|set to|equal to)\b.*\b(?:one|either)\b|\b(?:one|either)\b.*\b(?:values?|codes?|strings?|literals?|constants?|states?|statuses|characters?|conditions?|cases|situations)\b/i;

/** Whether a lead-in lets the implementer choose among the items below it. */
export function offersChoice({ marked, keywords }: Sentence): boolean {
  const clause = marked.slice(marked.lastIndexOf(BINDS) + 1);
  const last = keywords.at(-1);
  return last !== undefined && !last.level.endsWith('NOT') && OFFER.test(clause) && !VALUES_OR_CONDITIONS.test(clause);
}
