import { expect, test } from 'vitest';
import { loadProject } from '../../src/project/project.js';
import { mapRequirement } from '../../src/edit/map.js';
import { BASELINE, musts, ref } from '../helpers/project.js';
import { above, editable, mappingOf } from './editing.js';

test('writes full references, and adds to the tests of an entry unless asked to replace them', async () => {
  const box = await editable(musts('open'));
  const { open } = box.ids;
  const lines = (...tests) => [
    above('open'),
    `'${open}': {`,
    '  tests: [',
    ...tests.map((line) => `    ${line}`),
    '  ],',
    '},',
  ];
  box.entries(lines(`'wire.test.ts > opens', // first`));
  await box.run('map', open.slice(5, 9), '--test', ref('opens'), '--test', 'wire.test.ts > closes');
  expect(box.mapping()).toBe(mappingOf(lines(`'wire.test.ts > opens', // first`, `'${ref('closes')}',`)));
  const { json } = await box.run('map', open, '--test', ref('closes'), '--replace', '--json');
  expect(json.replaced).toEqual([{ field: 'test', value: 'wire.test.ts > opens' }]);
  expect(box.mapping()).toBe(mappingOf(lines('// first', `'${ref('closes')}',`)));
});

test('gives several ids the same, or changes none', async () => {
  const box = await editable(musts('open', 'close', 'wait'));
  const { open, close, wait } = box.ids;
  box.map({ close: { tests: [ref('closes')] } });
  await box.run('check', '--update-baseline');
  const before = box.mapping();
  expect((await box.run('map', open, wait, '--same-as', wait)).stderr).toContain('sameAs loop');
  expect((await box.run('map', open, 'zz', '--test', ref('opens'))).status).toBe(2);
  expect(box.mapping()).toBe(before);

  const { json } = await box.run('map', wait, close, open, open.slice(5), '--test', ref('opens'), '--json');
  expect(json).toMatchObject({
    entries: [
      { id: wait, tests: [ref('opens')] },
      { id: close, tests: [ref('closes'), ref('opens')] },
      { id: open, tests: [ref('opens')] },
    ],
    mended: 2,
  });
  expect(await box.check()).toMatchObject({ findings: [], met: ['open', 'close', 'wait'] });
});

test('refuses what would not be valid, and writes nothing', async () => {
  const box = await editable(musts('open', 'close'));
  const { open, close } = box.ids;
  box.map({ close: { sameAs: 'open' } });
  const before = box.mapping();
  for (const [message, ...argv] of [
    ['no requirement', 'wire-zz', '--note', 'x'],
    ['2 ids start with', 'wire', '--note', 'x'],
    ['nothing to write', open],
    ['no test', open, '--test', ref('flies')],
    ['names 2 tests', open, '--test', 'wire.test.ts > turns'],
    ['is skipped', open, '--test', ref('sleeps')],
    ['needs a reason', open, '--status', 'app', '--reason', ' '],
    ['needs a test', open, '--status', 'partial', '--reason', 'x'],
    ['needs a status', open, '--reason', 'x'],
    ['need a status', open, '--test', ref('opens'), '--reason', 'Only the first half.'],
    ['Unknown status', open, '--status', 'done'],
    ['sameAs loop', open, '--same-as', close],
  ]) {
    expect(await box.run('map', ...argv)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  }
  expect(box.mapping()).toBe(before);
});

test('keeps notes and an earlier reason, and reports what it replaced', async () => {
  const box = await editable(musts('open'));
  const { open } = box.ids;
  box.entries([`'${open}': { status: 'gap', reason: 'Later.', note: 'Hard.', issue: 7 },`]);
  const { json } = await box.run('map', open, '--test', ref('opens'), '--note', `It's "done".`, '--json');
  expect(json).toMatchObject({ status: 'tested', replaced: [{ field: 'status', value: 'gap' }] });
  const fields = `note: 'Hard. Was gap: Later. It\\'s "done".', issue: 7, tests: ['${ref('opens')}']`;
  expect(box.mapping()).toBe(mappingOf([above('open'), `'${open}': { ${fields} },`]));
  expect((await box.run('map', open, '--issue', '8')).stdout).toContain('Replaced the issue "7".');
});

test('takes what it fixes out of the baseline, which the library does only when asked', async () => {
  const box = await editable(musts('open', 'close'));
  await box.run('check', '--update-baseline');
  const before = box.read(BASELINE);
  await mapRequirement(loadProject(box.root), box.ids.open, { tests: [ref('opens')] });
  expect(box.read(BASELINE)).toBe(before);
  await box.run('map', box.ids.close, '--status', 'gap', '--reason', 'Later.');
  expect([box.readJson(BASELINE).findings, (await box.check()).findings]).toEqual([
    [{ code: 'unmapped', id: box.ids.close }],
    [],
  ]);
});

test('takes the place of a declaration for its test, and writes the reference', async () => {
  const box = await editable(musts('open'));
  const cite = (place) => box.run('map', box.ids.open, '--test', place, '--json');
  expect((await cite('test/wire.test.ts:4')).json.tests).toEqual([ref('closes')]);
  expect((await cite('test/wire.test.ts:5')).output).toContain('is skipped');
  expect(await cite('test/wire.test.ts:1')).toMatchObject({
    status: 2,
    output: expect.stringContaining('`spec-matrix tests WORDS` finds it'),
  });
});

test('reports a replaced reason, note and sameAs', async () => {
  const box = await editable(musts('open', 'close', 'wait'));
  const { open, close, wait } = box.ids;
  box.map({ open: { status: 'app', reason: 'Old.', note: 'Hard.' }, close: { sameAs: 'open' } });
  const replaced = async (...argv) => (await box.run('map', ...argv, '--json')).json.replaced;
  expect(await replaced(open, '--status', 'app', '--reason', 'New.')).toEqual([{ field: 'reason', value: 'Old.' }]);
  expect(await replaced(open, '--note', 'Easy.', '--replace')).toEqual([{ field: 'note', value: 'Hard.' }]);
  expect(await replaced(close, '--same-as', wait)).toEqual([{ field: 'sameAs', value: open }]);
  expect(await replaced(close, '--status', 'gap', '--reason', 'Later.')).toEqual([{ field: 'sameAs', value: wait }]);
});

test('refuses a line that declares two tests', async () => {
  const files = { 'test/two.test.ts': "it('a', () => check()); it('b', () => check());" };
  const box = await editable(musts('open'), { files });
  expect((await box.run('map', box.ids.open, '--test', 'test/two.test.ts:1')).status).toBe(2);
  expect((await box.check()).statuses).toEqual({ open: 'unmapped' });
});
