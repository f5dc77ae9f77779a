import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, statSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { packageFile } from '../../src/files/package.js';
import { sandbox } from '../helpers/sandbox.js';

const page = (verbs) => verbs.map((verb) => `A server MUST ${verb} the stream.\n`).join('\n');
const REASON = ['--status', 'app', '--reason', 'Not ours.'];

async function withFault(box, FAULT, words) {
  const args = ['--require', packageFile('test/fixtures/failing-disk.cjs'), packageFile('dist/bin/spec-matrix.cjs')];
  const child = spawn(process.execPath, [...args, ...words], {
    cwd: box.root,
    env: { FAULT },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  return { status, stderr };
}

/** The user's files. The cache and the temporary file of a killed process begin with a dot. */
function filesOf(box) {
  const names = readdirSync(box.root, { recursive: true }).filter((name) => !/(^|[\\/])\./.test(name));
  return Object.fromEntries(
    names.filter((name) => statSync(box.path(name)).isFile()).map((name) => [name, box.read(name)]),
  );
}

function copyOf({ root }) {
  const box = sandbox();
  cpSync(root, box.root, { recursive: true });
  return box;
}

async function started() {
  const box = sandbox({ 'spec/a.md': page(['open', 'close', 'flush']) });
  await box.run('init', '--dir', 'spec', '--name', 'wire');
  return { box, ids: box.readJson('requirements/wire.json').requirements.map(({ id }) => id) };
}

it.each([
  ['map', (_, ids) => ['map', ids[0], ...REASON]],
  ['extract', (box) => box.write({ 'spec/b.md': page(['drain']) }) && ['extract']],
  ['sync', async (box) => (await box.write({ 'spec/a.md': page(['open', 'drain']) }).run('extract')) && ['sync']],
  [
    'check --update-baseline',
    (box) =>
      box.write({ 'requirements/baseline.json': { version: 1, findings: [] } }) && ['check', '--update-baseline'],
  ],
  ['the matrix', () => []],
])('leaves each file old or new when %s is killed, and old when the disk is full', async (_, prepare) => {
  const { box: origin, ids } = await started();
  const words = await prepare(origin, ids);
  const done = copyOf(origin);
  await done.run(...words);
  const [before, after] = [filesOf(origin), filesOf(done)];
  const changed = Object.keys(after).filter((file) => before[file] !== after[file]);
  expect(changed).not.toEqual([]);

  for (let at = 1; at <= changed.length; at++) {
    const [killed, full] = [copyOf(origin), copyOf(origin)];
    expect((await withFault(killed, `kill:${at}`, words)).status).not.toBe(0);
    const left = filesOf(killed);
    for (const file of Object.keys({ ...after, ...left })) expect([before[file], after[file]]).toContain(left[file]);
    await killed.run(...words);
    expect(filesOf(killed)).toEqual(after);

    const refused = await withFault(full, `ENOSPC:${at}`, words);
    expect(refused).toEqual({ status: 2, stderr: expect.stringContaining('the disk is full') });
    expect(filesOf(full)).toEqual(before);
  }
});

it('loses no entry that it reported as written when commands run at once', async () => {
  const { box, ids } = await started();
  const runs = await Promise.all(ids.map((id) => withFault(box, 'slow', ['map', id, ...REASON])));
  const { requirements } = (await box.run('check', '--json')).json;
  expect(requirements.map(({ status }) => status)).toEqual(
    runs.map(({ status }) => (status === 0 ? 'app' : 'unmapped')),
  );
  expect(runs.map(({ status }) => status)).toContain(0);
  for (const { status, stderr } of runs) if (status !== 0) expect(stderr).toContain('changed while the command ran');
});
