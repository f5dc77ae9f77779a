import type { Matrix } from '../../model/matrix.js';

/** What each page in `site/` receives as `Astro.locals`. */
export interface SiteLocals {
  matrix: Matrix;
}

/** The exports of the compiled Astro renderer. */
export interface Renderer {
  render: (path: string, locals: SiteLocals) => Promise<string>;
}
