import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { packageFile } from '../../files/package.js';
import { InputError } from '../../model/input-error.js';
import type { Matrix } from '../../model/matrix.js';
import type { Renderer } from './locals.js';
import { replaceOwnFiles } from './own-files.js';

/** Each file of the site, and the route in `site/pages/` that renders it. */
const PAGES = { 'index.html': '/', 'matrix.html': '/matrix' };

function loadRenderer(): Renderer {
  const path = packageFile('dist/site/renderer.cjs');
  if (existsSync(path)) return createRequire(import.meta.url)(path) as Renderer;
  throw new InputError('The renderer of the site has not been built.', {
    remedy: 'Run `npm run build` in the folder of spec-matrix, or install it again.',
  });
}

/**
 * Writes the site into `folder`, whatever the findings, and returns the names of its files. It replaces and removes
 * only files that an earlier call wrote.
 */
export async function writeSite(matrix: Matrix, folder: string): Promise<string[]> {
  const { render } = loadRenderer();
  const files = new Map<string, string>();
  for (const [file, route] of Object.entries(PAGES)) files.set(file, await render(route, { matrix }));
  replaceOwnFiles(folder, files);
  return [...files.keys()];
}
