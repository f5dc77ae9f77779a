import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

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
