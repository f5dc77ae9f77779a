import { trackExtras } from '../../src/extract/extras.js';
import { keywordFinder } from '../../src/extract/keywords.js';
import { readPage } from '../../src/extract/read-page.js';

/** Reads one page to its tree and statements. */
export async function read(file, text, options = {}) {
  const page = await readPage('spec', file, text, { finder: keywordFinder(), extras: trackExtras(), ...options });
  return { ...page, ...page.remarks() };
}
