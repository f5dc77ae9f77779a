import type { PageWarning } from './formats/format.js';
import { fencedLines } from './formats/markdown/fences.js';

/** Markdown takes the line of equals signs for an underline, and so the sentence above it for a heading. */
export function warnOfConflicts(source: string): PageWarning[] {
  if (!/^<{7} /m.test(source)) return [];
  const lines = source.split('\n');
  const fenced = fencedLines(lines);
  const message = 'This looks like a merge conflict, whose marks can hide a sentence. Resolve it, and extract again.';
  return lines.flatMap((text, at) => (text.startsWith('<<<<<<< ') && !fenced[at] ? { line: at + 1, message } : []));
}
