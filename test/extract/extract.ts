import { extractPages } from '../../src/extract/extract-pages.js';

/** Extracts one Markdown page, or an object of pages by file name. */
export function extract(pages, options = {}) {
  const files = typeof pages === 'string' ? { 'spec.md': pages } : pages;
  const texts = Object.entries(files).map(([file, text]) => ({ file, text }));
  return extractPages(texts, { name: 'wire', ...options });
}

/** One field of each requirement. */
export const pluck = (field) => async (pages, options) =>
  (await extract(pages, options)).requirements.map((requirement) => requirement[field]);

export const textsOf = pluck('text');
export const idsOf = pluck('id');
