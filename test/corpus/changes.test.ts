import { expect, it } from 'vitest';
import { compareRequirements } from '../../src/changes/compare.js';
import { extractPages } from '../../src/extract/extract-pages.js';
import { readSpecPages } from '../../src/extract/spec-pages.js';
import { wordingOf } from '../../src/model/wording.js';
import { corpus } from './shared.js';

async function revision(location) {
  const spec = { name: 'mcp', location, exclude: ['schema.mdx', 'changelog.mdx'] };
  return (await extractPages(readSpecPages(corpus('specs'), spec).pages, spec)).requirements;
}

it('between two MCP revisions, 98% of unchanged sentences keep their id and about 50 rewordings are followed', async () => {
  const [before, after] = [await revision('mcp-2025-11-25'), await revision('mcp-2026-07-28')];
  const { kept, moved, reworded, removed, added } = compareRequirements(before, after);
  const wordings = new Set(after.map(({ text }) => wordingOf(text)));
  const unchanged = before.filter(({ text }) => wordings.has(wordingOf(text)));
  expect(kept.length / unchanged.length).toBeGreaterThanOrEqual(0.98);
  expect(reworded.length).toBeGreaterThanOrEqual(48);
  expect(reworded.length).toBeLessThanOrEqual(62);
  const linked = kept.length + moved.length + reworded.length;
  expect([linked + removed.length, linked + added.length]).toEqual([624, 733]);
});
