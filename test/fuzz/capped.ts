import { spawnSync } from 'node:child_process';
import { expect } from 'vitest';
import { COMMAND } from '../faults/faulty-run.js';
import { sandbox } from '../helpers/sandbox.js';
import { LONG } from './runs.js';

export const RULE = 'A hub MUST hum.';

export const project = (files = {}) =>
  sandbox({ 'spec-matrix.json5': { version: 1, specs: { wire: { dir: 'spec' } } }, 'spec/a.md': RULE, ...files });

/** Lines that are each indented one step further. */
export const steps = (count, line) => Array.from({ length: count }, (_, depth) => ' '.repeat(depth * 2) + line);

/** Runs the built command with `--json` under a cap on its heap. The time is no measure, only a guard against a hang. */
export function capped(box, words, megabytes = 256) {
  const args = [`--max-old-space-size=${megabytes}`, COMMAND, ...words, '--json'];
  const options = { cwd: box.root, timeout: LONG ? 600_000 : 50_000, killSignal: 'SIGKILL', maxBuffer: Infinity };
  const { status, signal, stdout, stderr } = spawnSync(process.execPath, args, options);
  expect(signal, `${words.join(' ')}: ${stderr.toString().slice(-500)}`).toBeNull();
  return { status, json: JSON.parse(stdout.toString()) };
}
