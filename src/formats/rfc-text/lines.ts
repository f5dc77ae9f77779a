import { expandTabs } from '../format.js';

export interface Line {
  number: number;
  indent: number;
  /** Without its indent. */
  text: string;
}

/** Lines with no blank one between them. */
export type Paragraph = [Line, ...Line[]];

export const BULLET = /^(?:[-*+o•·◦▪–]|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4})[.)]|\d{1,2}(?:\.\d{1,2})+(?:\.| ))\s+(?=\S)/;
export const KEYWORD = /\b(?:MUST|SHALL|SHOULD|MAY|REQUIRED|RECOMMENDED|OPTIONAL)\b/;
/** A line of a box or a table. */
export const BOXED = /^[+|].*[+|]$/;

export const endsSentence = (text: string): boolean => /[.:!?。]["'”’)\]]*$/.test(text);

/** Whether the last word leaves a sentence in mid-air. */
export const endsOpen = (text: string): boolean =>
  /(?:,|\w-|\b(?:an?|the|of|to|in|on|by|for|with|from|is|are|be|that|MUST|SHALL|SHOULD|MAY|NOT))$/.test(text);

export function paragraphOf([first, ...rest]: Line[]): Paragraph[] {
  return first ? [[first, ...rest]] : [];
}

export function lineOf(raw: string, number: number): Line {
  const whole = expandTabs(raw.replaceAll('\f', '').replace(/[\u00a0\u2007\u202f]/g, ' '))
    .normalize()
    .trimEnd();
  const text = whole.trimStart();
  return { number, indent: whole.length - text.length, text };
}
