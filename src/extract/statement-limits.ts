import { InputError } from '../model/input-error.js';
import type { Statement } from './statements.js';

const MAX_STATEMENTS = 100_000;
const MAX_MEGABYTES = 32;

/** Each requirement repeats its lead-ins, row label and headings, so even a small page could fill any memory. */
export function checkStatementLimits(statements: Statement[], file: string): void {
  if (statements.length > MAX_STATEMENTS) {
    const remedy = 'Split it into several pages, or exclude it.';
    throw new InputError(`This page has more than ${MAX_STATEMENTS} requirements.`, { file, remedy });
  }
  let size = 0;
  for (const { sentence, leadIns, rowLabel = '', section } of statements) {
    size += sentence.text.length + rowLabel.length + section.anchor.length;
    for (const { text } of leadIns) size += text.length;
    for (const heading of section.path) size += heading.length;
    if (size <= MAX_MEGABYTES * 2 ** 20) continue;
    const message = `With their lead-ins and headings, the requirements of this page hold more than ${MAX_MEGABYTES} MB.`;
    const remedy = 'Shorten the lead-in, the first cell or the heading that they repeat, or split the page.';
    throw new InputError(message, { file, line: sentence.line, remedy });
  }
}
