import { cached, type Cache } from '../../../files/cache.js';
import { sha256 } from '../../../files/hash.js';
import type { SpecConfig } from '../../../project/config.js';
import type { NamedText } from './render-pages.js';
import type { Prose } from './render-prose.js';

/** Each page rendered. The parser loads only when a page has changed. */
export function readProse(cache: Cache, slot: string, pages: NamedText[], options: SpecConfig): Promise<Prose[]> {
  const key = JSON.stringify([options, pages.map(({ page, file, text }) => [page, file, sha256(text)])]);
  return cached(cache, slot, key, async () => (await import('./share-pages.js')).sharePages(pages, options));
}
