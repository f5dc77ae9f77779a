import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished, vi } from 'vitest';
import { packageFile } from '../../src/files/package.js';

export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 50 });

/** Runs the built `site --serve` until the test ends. */
export async function serving(box, flags = ['--port', '0']) {
  const command = [packageFile('dist/bin/spec-matrix.cjs'), 'site', '--serve', ...flags];
  const child = spawn(process.execPath, command, { cwd: box.root });
  const exit = once(child, 'exit');
  onTestFinished(async () => void (child.kill(), await exit));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const url = await eventually(() => /http:\/\/127\.0\.0\.1:\d+\//.exec(output)[0]);
  return { url, child, exit, output: () => output };
}
