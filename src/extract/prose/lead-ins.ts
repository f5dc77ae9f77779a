import type { Sentence } from './sentences.js';

/** What introduces a list. */
export interface LeadIn {
  /** The sentence before the list, after its own lead-ins. */
  chain: Sentence[];
  /** What they need to be understood. */
  context: string[];
  /** It introduces the list around this one. */
  indirect?: boolean;
}

/** An item such as "if the slot is locked" leads in to the list below it even where its colon was forgotten. */
const OPEN_CONDITION = /^(?:if|when|unless|otherwise|else|upon|for each)\b(?!.*[.!?]$)/i;

/** Whether a sentence that stands just before a list introduces it. */
export function isLeadIn({ text }: Sentence, underLeadIn: boolean): boolean {
  return /[:：]$/.test(text) || (underLeadIn && OPEN_CONDITION.test(text));
}

/** Whether the first sentence of an item is only the end of what its lead-in began. */
export function isPrefixedBy({ chain }: LeadIn, { keywords, startsWithKeyword }: Sentence): boolean {
  return startsWithKeyword || (keywords.length === 0 && chain.some((part) => part.keywords.length > 0));
}

export function isCondition({ text }: Sentence): boolean {
  return /^(?:(?:otherwise|else),? )?(?:if|when|unless)\b/i.test(text);
}

export function beginsOtherwise({ text }: Sentence): boolean {
  return /^(?:otherwise|else)\b/i.test(text);
}
