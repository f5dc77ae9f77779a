import type { ElementContent } from 'hast';
import { element, textAt } from '../format.js';
import type { Line } from './paragraphs.js';

/** Lines break after the hyphen or slash of a compound, which is one word. In "pre- and post-" the hyphen ends one. */
function breaksInWord(line: string, next: string): boolean {
  return /[^\s-][-/]$/.test(line) && /^[\p{L}\p{N}]/u.test(next) && !/^(?:and|or) /.test(next);
}

/** Lines of prose as one text node each, so that each keeps its number across a page break. */
export function proseOf(lines: Line[]): ElementContent[] {
  return lines.map(({ text, number }, index) => {
    const next = lines[index + 1]?.text;
    return textAt(next === undefined || breaksInWord(text, next) ? text : `${text} `, number);
  });
}

export function verbatim(lines: Line[], why: 'figure' | 'contents' | 'references'): ElementContent {
  const margin = lines.reduce((least, { indent }) => Math.min(least, indent), Infinity);
  const texts = lines.map(({ text, indent, number }) => textAt(`${' '.repeat(indent - margin)}${text}\n`, number));
  return element('pre', texts, { dataAside: why });
}
