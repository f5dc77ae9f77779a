import type { PageText } from '../../../extract/extract-pages.js';
import { cached, type Cache } from '../../../files/cache.js';
import { sha256 } from '../../../files/hash.js';
import type { SpecConfig } from '../../../project/config.js';
import type { Prose } from './render-prose.js';

export interface NamedText extends PageText {
  page: string;
}

async function parse(pages: NamedText[], options: SpecConfig): Promise<(Prose & { title: string })[]> {
  const [{ readPage }, { keywordFinder }, { trackExtras }, { renderProse }] = await Promise.all([
    import('../../../extract/read-page.js'),
    import('../../../extract/keywords.js'),
    import('../../../extract/extras.js'),
    import('./render-prose.js'),
  ]);
  const reading = {
    ...options,
    finder: keywordFinder(options.keywords),
    extras: trackExtras(options.extra),
  };
  const rendered = [];
  for (const { page, file, text } of pages) {
    const read = await readPage(page, file, text, reading);
    rendered.push({ ...renderProse(read), title: read.title });
  }
  return rendered;
}

/** Each page rendered, by the same reading that finds its requirements. The parser loads only when a page has changed. */
export function readProse(
  cache: Cache,
  slot: string,
  pages: NamedText[],
  options: SpecConfig,
): Promise<(Prose & { title: string })[]> {
  const key = JSON.stringify([options, pages.map(({ page, file, text }) => [page, file, sha256(text)])]);
  return cached(cache, slot, key, () => parse(pages, options));
}
