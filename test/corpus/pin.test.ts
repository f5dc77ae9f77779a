import { execFileSync } from 'node:child_process';
import { cpSync, symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../helpers/sandbox.js';
import { corpus } from './shared.js';

test('the MCP example goes from its lock to a passing check', async () => {
  const box = sandbox({ 'package.json': { type: 'module' } });
  for (const path of [
    'spec-matrix.json5',
    'spec-sources/mcp.lock.json',
    'requirements/mcp.mapping.json5',
    'requirements/baseline.json',
    'src',
    'test',
  ]) {
    cpSync(`examples/mcp/${path}`, box.path(path), { recursive: true });
  }
  expect((await box.run('pin', '--from', corpus('specs/mcp-2026-07-28'))).status).toBe(0);
  expect((await box.run('extract')).status).toBe(0);
  const { json } = await box.run('check', '--json');
  expect(json).toMatchObject({ findings: [], summary: { total: 733 } });
  symlinkSync(resolve('node_modules'), box.path('node_modules'), 'junction');
  const report = execFileSync(process.execPath, ['--test', '--test-reporter=tap'], { cwd: box.root, encoding: 'utf8' });
  expect(report).toContain('# pass 5\n# fail 0\n');
});
