import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { sha256 } from '../../src/files/hash.js';
import { packageFile } from '../../src/files/package.js';

const SOURCES = [
  '{src,scripts,site,templates,mappings}/**',
  'astro.config.mjs',
  'tsconfig*.json',
  'package{,-lock}.json',
];

/** A hash of all that the build reads. */
export function sourceHash(): string {
  const files = globSync(SOURCES, { cwd: packageFile() }).sort();
  return sha256(files.map((file) => `${sha256(readFileSync(packageFile(file)))} ${file}\n`).join(''));
}
