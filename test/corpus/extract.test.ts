import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { sandbox } from '../helpers/sandbox.js';
import { corpus } from './shared.js';

it('MCP 2026-07-28 has the published 733 requirements, by page and by level', async () => {
  const exclude = ['--exclude', 'schema.mdx', '--exclude', 'changelog.mdx'];
  const { json } = await sandbox().run('extract', '--spec', corpus('specs/mcp-2026-07-28'), ...exclude, '--json');
  const countBy = (field) =>
    json.requirements.reduce((counts, row) => ({ ...counts, [row[field]]: (counts[row[field]] ?? 0) + 1 }), {});
  expect({ total: json.requirements.length, byLevel: countBy('level'), byPage: countBy('page') }).toEqual(
    JSON.parse(readFileSync(corpus('specs/mcp-2026-07-28.expected.json'), 'utf8')),
  );
});
