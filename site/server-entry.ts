import type { SSRManifest } from 'astro';
import { App } from 'astro/app';
import type { Renderer } from '../src/report/site/locals.js';

export function createExports(manifest: SSRManifest): Renderer {
  const app = new App(manifest, false);
  return {
    async render(path, locals) {
      // The address only selects the route: nothing is fetched.
      const response = await app.render(new Request(new URL(path, 'http://site.invalid')), { locals });
      if (!response.ok) throw new Error(`The page ${path} of the site did not render (${response.status}).`);
      return response.text();
    },
  };
}
