import type { SSRManifest } from 'astro';
import { App } from 'astro/app';
import { remembered } from '../src/model/collections.js';
import { encode } from '../src/report/site/html.js';
import type { Renderer } from '../src/report/site/locals.js';

/** Random, so that no text of a spec can pose as it. It is in no finished page. */
const MARK = `placeholder-${Math.random().toString(36).slice(2)};`;
const PLACEHOLDER = new RegExp(`${MARK}(\\d+);`);

/** The entry of the Astro adapter. A request only names the page: it goes straight to Astro, and over no network. */
export function createExports(manifest: SSRManifest): Renderer {
  const streaming = false;
  const app = new App(manifest, streaming);
  const requestFor = remembered((path: string) => new Request(`http://localhost${path}`));
  return {
    async render(path, siteLocals) {
      // The long parts of a page wait as bytes, since copying them from string to string costs more than making them.
      const longParts: Buffer[][] = [];
      const placeholderFor = (pieces: Iterable<string>): string => `${MARK}${longParts.push(encode(pieces)) - 1};`;
      const locals = { ...siteLocals, placeholderFor };
      const response = await app.render(requestFor(path), { locals });
      if (!response.ok) throw new Error(`The page ${path} of the site did not render.`);
      const parts = (await response.text()).split(PLACEHOLDER);
      return Buffer.concat(parts.flatMap((part, at) => (at % 2 ? (longParts[Number(part)] ?? []) : Buffer.from(part))));
    },
  };
}
