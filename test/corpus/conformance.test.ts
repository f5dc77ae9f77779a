import { cpSync } from 'node:fs';
import { expect, it } from 'vitest';
import { citing, LIST, verdicts } from '../conformance/project.js';
import { sandbox } from '../helpers/sandbox.js';
import { corpus } from './shared.js';

const output = (name) => corpus(`results/mcp-conformance/${name}`);

it.each([
  ['server-2026-07-28', { leg: 'server', total: 37, passed: 37, withoutFailure: 37, missing: [] }, 13],
  ['client-2026-07-28', { leg: 'client', total: 32, passed: 32, withoutFailure: 32, missing: [] }, 7],
  ['reject-all-server', { leg: 'server', total: 37, passed: 2, withoutFailure: 5, missing: [] }, 12],
])('scores the real output %s', async (name, score, unscored) => {
  const { scores } = (await (await citing([LIST])).check('--results', output(name))).conformance;
  expect(scores).toMatchObject([score]);
  expect(scores[0].unscored).toHaveLength(unscored);
});

it('gives no pass to a client that does nothing for a scenario that it skips', async () => {
  const box = await citing(['conformance:client/http-standard-headers']);
  expect(verdicts(await box.check('--results', output('no-op-client-part')))).toEqual(['skipped']);
});

it('finds the scenario that a refusing server passes', async () => {
  const box = await citing([LIST, 'conformance:server/input-required-result-validate-input']);
  const matrix = await box.check('--results', output('server-2026-07-28'), '--control', output('reject-all-server'));
  expect(verdicts(matrix)).toEqual(['passed', 'vacuous']);
});

it.each([
  ['server', 'reject-all-server', 'server-2026-07-28'],
  ['client', 'no-op-client-part', 'client-2026-07-28'],
])('passes no shipped %s entry on the output %s, with no control', async (leg, idle, sound) => {
  const box = sandbox();
  cpSync(corpus('specs/mcp-2026-07-28'), box.path('2026-07-28'), { recursive: true });
  const pages = ['--dir', '2026-07-28', '--exclude', 'schema.mdx', '--exclude', 'changelog.mdx'];
  await box.run('init', ...pages, '--name', 'mcp', '--conformance', leg);
  const seen = async (name) => verdicts((await box.run('check', '--json', '--results', output(name))).json);
  expect(await seen(sound)).toContain('passed');
  expect(await seen(idle)).not.toContain('passed');
});
