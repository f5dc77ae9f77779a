import type { MatrixSpec } from '../src/model/matrix.js';
import { pagesOf } from '../src/report/presentation.js';
import { hrefOf, rowsHref, specPageFile } from '../src/report/site/addresses.js';
import { markup } from '../src/report/site/html.js';
import type { Site } from '../src/report/site/locals.js';
import type { Slice } from './bars.js';

/** The pages of a spec that have requirements, each named by a link to its text. */
export function pageSlices({ matrix, annotated }: Site, spec: MatrixSpec): Slice[] {
  return pagesOf(matrix, spec).map(({ page, title, requirements }) => {
    const filter = { spec: matrix.specs.length > 1 ? [spec.name] : [], page: [page] };
    const href = annotated.has(spec.name) ? hrefOf(specPageFile(spec.name, page)) : rowsHref(filter);
    return {
      name: markup`<a href="${href}">${title}</a><span class="path">${page}</span>`,
      rows: requirements,
      filter,
    };
  });
}
