import type { Requirement } from '../model/requirement.js';

/** JSON5 also ends a comment at U+2028 and U+2029, and a direction mark could make an editor show it as code. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ').trim();
}

/** The one-line comment above an entry: `// LEVEL · page · sentence`. */
export function sentenceComment(
  { level, page, text }: Pick<Requirement, 'level' | 'page' | 'text'>,
  sentences: boolean,
): string {
  return `// ${oneLine([level, page, sentences ? text : ''].filter(Boolean).join(' · '))}`;
}
