import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { runChecks } from '../../src/mcp/probe/run-checks.js';

export const FIXTURES = join(import.meta.dirname, '../fixtures/probe');
export const CALLS = new Map([['add', { a: 1, b: 2 }]]);

/** The test server, with the fault `name` of `faults/<file>.mjs` if one is given. */
export async function server(revision, transport, file, name, env = {}) {
  const args = [
    join(FIXTURES, 'server.mjs'),
    revision,
    transport,
    ...(file ? [join(FIXTURES, 'faults', `${file}.mjs`), name] : []),
  ];
  if (transport === 'stdio')
    return { transport, command: process.execPath, args, cwd: FIXTURES, env: { ...process.env, ...env } };
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill());
  const [address] = await once(child.stdout, 'data');
  return { transport, url: new URL(address.toString().trim()), headers: {} };
}

/**
 * Declares the contract of a group of checks. `faults/<file>.mjs` has a fault under the name of each check, with
 * `says`: a pattern for the message of the failure, and `revision` or `transport` where it needs one. Further faults of
 * a check are named `<check>: <how>`.
 */
export async function eachFailsItsFault(file, checks) {
  const { faults } = await import(join(FIXTURES, 'faults', `${file}.mjs`));
  const checkOf = (fault) => checks.find(({ name }) => name === fault.split(': ')[0]);

  it('has a faulty server for each check', () => {
    expect(new Set(Object.keys(faults).map(checkOf))).toEqual(new Set(checks));
  });

  it.each(Object.keys(faults))('fails the server that breaks %s, for that reason', async (name) => {
    const [check, fault] = [checkOf(name), faults[name]];
    const revision = fault.revision ?? check.revision ?? '2026-07-28';
    const target = await server(revision, fault.transport ?? check.transport ?? 'stdio', file, name);
    const run = await runChecks(target, {
      checks: [check],
      calls: CALLS,
      revision,
      milliseconds: fault.milliseconds ?? 10_000,
    });
    expect(run).toMatchObject({ checks: [{ outcome: 'failed', message: expect.stringMatching(fault.says) }] });
  });
}
