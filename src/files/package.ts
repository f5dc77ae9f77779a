import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findUpward } from './paths.js';

const here = fileURLToPath(import.meta.url);

const root = findUpward(dirname(here), 'package.json') ?? dirname(here);

/** A file of the spec-matrix package itself, whether this code runs from `src/` or from `dist/`. */
export function packageFile(...parts: string[]): string {
  return join(root, ...parts);
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as { version: string }).version;
}

const isBuilt = !here.endsWith('.ts');

/** A file of the build that is running. Unbuilt source has none. */
export const builtFile = (file: string): string | undefined => (isBuilt ? packageFile('dist', file) : undefined);

let build: string | undefined;

/** Differs whenever the code does. Unbuilt source can change at any time, so there it holds for one process. */
export function buildId(): string {
  build ??= isBuilt ? readFileSync(packageFile('dist/build-id'), 'utf8') : `${process.pid}-${Date.now()}`;
  return build;
}
