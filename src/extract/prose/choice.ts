import type { LeadIn } from './lead-ins.js';
import { BINDS, type Sentence } from './sentences.js';

const OFFER = /\b(?:one (?:or (?:more|both) )?of|either of|any one|at least one)\b|\beither\s*:$/i;
/** "MUST be one of" lists values, and "MUST fail if one of" lists conditions: an implementation handles them all. */
const VALUES_OR_CONDITIONS =
  /^\S+ (?:\w+ly |only |always )?(?:be(?! \w+ed (?:by|using|through|via|in)\b)|have|set|equal|match|contain|consist|take|start|begin|end)\b|\b(?:if|when|whenever|unless|until|where|upon|set to|equal to)\b.*\b(?:one|either)\b|\b(?:one|either)\b.*\b(?:values?|codes?|strings?|literals?|constants?|states?|statuses|characters?|conditions?|cases|situations)\b/i;

/** Whether a lead-in lets the implementer choose among the items below it. */
function offersChoice({ marked, keywords }: Sentence): boolean {
  const clause = marked.slice(marked.lastIndexOf(BINDS) + 1);
  const last = keywords.at(-1);
  return last !== undefined && !last.level.endsWith('NOT') && OFFER.test(clause) && !VALUES_OR_CONDITIONS.test(clause);
}

/** Whether an item is one of several to choose from. One with a condition and a key word of its own binds regardless. */
export function isAlternative({ marked }: Sentence, { chain, indirect }: LeadIn): boolean {
  const isCase = /\b(?:if|when|unless)\b/i.test(marked.slice(0, marked.indexOf(BINDS) + 1));
  return !indirect && !isCase && chain.slice(-1).some(offersChoice);
}
