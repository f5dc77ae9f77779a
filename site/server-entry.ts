import type { SSRManifest } from 'astro';
import { App } from 'astro/app';
import type { Renderer } from '../src/report/site/locals.js';

/** Random, so that no text of a spec can pose as it. It is in no finished page. */
const MARK = `held-${Math.random().toString(36).slice(2)}-`;
const HELD = new RegExp(`${MARK}(\\d+);`, 'g');

export function createExports(manifest: SSRManifest): Renderer {
  const app = new App(manifest, false);
  return {
    async render(path, locals) {
      const held: string[] = [];
      const hold = (markup: string): string => `${MARK}${held.push(markup) - 1};`;
      // The address only selects the route: nothing is fetched.
      const response = await app.render(new Request(new URL(path, 'http://site.invalid')), {
        locals: { ...locals, hold },
      });
      if (!response.ok) throw new Error(`The page ${path} of the site did not render (${response.status}).`);
      return (await response.text()).replace(HELD, (_mark, index: string) => held[Number(index)] ?? '');
    },
  };
}
