import type { PageText } from '../../../extract/extract-pages.js';
import { trackExtras } from '../../../extract/extras.js';
import { keywordFinder } from '../../../extract/keywords.js';
import { readPage } from '../../../extract/read-page.js';
import type { SpecConfig } from '../../../project/config.js';
import { renderProse, type Prose } from './render-prose.js';

export interface NamedText extends PageText {
  page: string;
}

/** Pages that several threads render together. */
export interface Batch {
  pages: NamedText[];
  options: SpecConfig;
  /** Holds the position of the first page that no thread has taken. */
  next: Int32Array;
}

export type Rendered = [position: number, prose: Prose];

/** Takes and renders pages until none is left, by the same reading that finds their requirements. */
export async function renderPages({ pages, options, next }: Batch): Promise<Rendered[]> {
  const reading = { ...options, finder: keywordFinder(options.keywords), extras: trackExtras(options.extra) };
  const rendered: Rendered[] = [];
  for (let at, taken; (taken = pages[(at = Atomics.add(next, 0, 1))]);) {
    rendered.push([at, renderProse(await readPage(taken.page, taken.file, taken.text, reading))]);
  }
  return rendered;
}
