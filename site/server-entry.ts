import type { SSRManifest } from 'astro';
import { renderToString, type AstroComponentFactory } from 'astro/runtime/server/index.js';
import type { Renderer } from '../src/report/site/locals.js';
import { holder } from './held-markup.js';
import { renderingState } from './rendering-state.js';

const PAGES = import.meta.glob<AstroComponentFactory>('./pages/*.astro', { eager: true, import: 'default' });

export function createExports(manifest: SSRManifest): Renderer {
  return {
    async render(path, locals) {
      const page = PAGES[`./pages${path}.astro`];
      const { hold, release } = holder();
      const html = page && (await renderToString(renderingState(manifest, { ...locals, hold }), page, {}, {}, true));
      if (typeof html !== 'string') throw new Error(`The page ${path} of the site did not render.`);
      return release(html);
    },
  };
}
