import { trackExtras } from '../../src/extract/extras.js';
import { keywordFinder } from '../../src/extract/keywords.js';
import { readPage } from '../../src/extract/read-page.js';

/** Reads one page to its tree and statements. */
export function read(file, text, options = {}) {
  return readPage('spec', file, text, { finder: keywordFinder(), extras: trackExtras(), ...options });
}
