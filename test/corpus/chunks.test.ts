import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { expect, it } from 'vitest';
import { treeOf } from '../extract/markdown-reference.js';
import { corpus } from './shared.js';

const files = globSync('*/**/*.{md,mdx}', { cwd: corpus('specs'), ignore: ['**/schema.mdx'] });

it.each(files)('%s reads the same block by block as through remark in one piece', async (file) => {
  const source = readFileSync(corpus(`specs/${file}`), 'utf8');
  const mdx = file.endsWith('.mdx');
  expect(await treeOf(source, mdx, false)).toEqual(await treeOf(source, mdx, true));
});
