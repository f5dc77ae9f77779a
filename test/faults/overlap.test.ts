import { mkdirSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { copyOf, filesOf, withFault } from './faulty-run.js';
import { NOT_OURS, pinned, started, WRITERS } from './writers.js';

const CHANGED = 'This file changed while the command ran, so nothing was written.';

/** The second command runs between the first one's reading and its writing. The files must be as it alone leaves them. */
async function expectToYield(box, first, second) {
  const alone = copyOf(box);
  await alone.run(...second);
  const { status, stderr, steps } = await withFault(box, { meanwhile: second }, first);
  expect([status, steps, filesOf(box)]).toEqual([2, ['meanwhile 0'], filesOf(alone)]);
  expect(stderr).toContain(CHANGED);
}

test('loses no entry that it reported as written when commands run at once', async () => {
  const box = await started();
  const ids = Object.values(box.ids);
  const runs = await Promise.all(ids.map((id) => withFault(box, { slow: 150 }, ['map', id, ...NOT_OURS])));
  const { requirements } = (await box.run('check', '--json')).json;
  expect(requirements.map(({ status }) => status)).toEqual(
    runs.map(({ status }) => (status === 0 ? 'app' : 'unmapped')),
  );
  expect(runs.map(({ status }) => status)).toContain(0);
  for (const { status, stderr } of runs) if (status !== 0) expect(stderr).toContain(CHANGED);
});

test('sync writes nothing over an entry that was mapped meanwhile', async () => {
  const [box, sync] = await WRITERS.sync();
  await expectToYield(box, sync, ['map', box.ids.close, ...NOT_OURS]);
});

test('upgrade writes nothing over an entry that was mapped meanwhile, or over another upgrade', async () => {
  const box = await pinned();
  box.repo.commit({ 'spec/third.md': 'A hub MUST hum.' });
  await expectToYield(copyOf(box), ['upgrade', 'wire', 'v2'], ['map', box.ids[1], ...NOT_OURS]);
  await expectToYield(box, ['upgrade', 'wire', 'v2'], ['upgrade', 'wire', 'main']);
});

test('pin restores no page of a pin that moved meanwhile', async () => {
  const box = await pinned();
  box.remove('spec-sources/wire/old');
  await expectToYield(box, ['pin'], ['upgrade', 'wire', 'v2']);
});

test('init writes nothing into a project that was set up meanwhile', async () => {
  const [box, init] = await WRITERS.init();
  await expectToYield(box, init, [...init.slice(0, -1), 'other']);
});

test.each(['pin --update', 'site'])('two runs of %s at once both succeed, and leave what one would', async (name) => {
  const [box, words] = await WRITERS[name]();
  const alone = copyOf(box);
  const { status } = await withFault(alone, {}, words);
  const runs = await Promise.all([0, 1].map(() => withFault(box, { slow: 30 }, words)));
  expect([runs.map((run) => run.status), filesOf(box)]).toEqual([[status, status], filesOf(alone)]);
});

test('a check in the middle of extract fails as out of date, and leaves nothing stale in the cache', async () => {
  const box = await started();
  box.write({ 'spec/main.md': `\n${box.read('spec/main.md')}` });
  const { steps } = await withFault(box, { meanwhile: ['check', '--json'], at: 2 }, ['extract']);
  expect(steps).toEqual(['write', 'rename', 'meanwhile 1']);
  expect((await box.check()).findings).toEqual([]);
});

test('an old mark holds up no command, though some process has its number', async () => {
  const box = await started();
  const mark = box.path(`.spec-matrix-${process.pid}-a.turn`);
  mkdirSync(mark);
  utimesSync(mark, 0, 0);
  expect((await withFault(box, {}, ['map', box.ids.open, ...NOT_OURS])).status).toBe(0);
});
