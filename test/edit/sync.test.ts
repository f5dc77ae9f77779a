import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { commitChanges } from '../../src/files/commit.js';
import { loadProject } from '../../src/project/project.js';
import { planSync } from '../../src/edit/sync.js';
import { commitAll } from '../helpers/git.js';
import { BASELINE, because, MAPPING, musts, ref, tested } from '../helpers/project.js';
import { above, editable, mappingOf, NEW, OLD } from './editing.js';

const GAP = `{ status: 'gap', reason: 'Later.' },`;

const suite = (group, ...names) =>
  `describe('${group}', () => {\n${names.map((name) => `  it('${name}', () => check());\n`).join('')}});\n`;

test('writes sentences and stubs in the order of the spec, around what people wrote', async () => {
  const box = await editable(musts('open', 'close', 'turn', 'stop'));
  const { open, close, turn, stop } = box.ids;
  const own = `${above('close')} Ask Kim.`;
  box.entries([own, `'${close}': ${GAP} // soon`, `// MUST · main · not this`, `'${stop}': {},`]);
  expect((await box.run('sync')).status).toBe(0);
  expect(box.mapping()).toBe(
    mappingOf([
      ...[above('open'), `'${open}': {},`, own, above('close'), `'${close}': ${GAP} // soon`],
      ...[above('turn'), `'${turn}': {},`, `// MUST · main · not this`, above('stop'), `'${stop}': {},`],
    ]),
  );
});

test('adds no stub for what a rule or @covers maps', async () => {
  const box = await editable([...musts('open', 'close'), 'The client MUST wait.']);
  box.write({ 'test/a.test.ts': `// @covers ${box.ids.open}\nit('a', () => check());` });
  box.map({}, [{ party: 'client', ...because('n/a') }]);
  expect((await box.run('sync', '--json')).json.stubs).toEqual([box.ids.close]);
});

test('renews its own comment without sentences, and leaves one like it', async () => {
  const box = await editable(musts('open', 'close'), { config: { mapping: { sentences: false } } });
  const [open, close] = [`'${box.ids.open}': {},`, `'${box.ids.close}': {},`];
  box.entries([above('open'), open, '// MUST · old/page', close]);
  await box.run('sync');
  expect(box.mapping()).toBe(mappingOf(['// MUST · main', open, '// MUST · main', close]));
  box.entries(['// MUST · main', '// MUST · revisit', open, '// MUST · main', close]);
  expect((await box.run('sync', '--check')).status).toBe(0);
});

test('puts a stub in the file of its neighbours', async () => {
  const files = { 'spec/other.md': musts('read', 'write').join('\n\n') };
  const box = await editable(musts('open', 'close'), { files });
  const [a, b] = ['requirements/wire.mapping/a.json', 'requirements/wire.mapping/b.json'];
  box.map({ open: {} }, [], b);
  box.map({ write: {} }, [], a);
  await box.run('sync');
  const { open, close, read, write } = box.ids;
  expect([a, b].map((file) => Object.keys(box.readJson(file).requirements))).toEqual([
    [read, write],
    [open, close],
  ]);
});

test('re-keys a moved id in entries, sameAs, @covers and the baseline', async () => {
  const box = await editable(musts('open', 'close'));
  const { open, close } = box.ids;
  const source = (id) => Buffer.from(`\ufeff// é ${open}\r\nit('a @covers ${id}', () => check());\r\n`, 'utf16le');
  const entries = (id) => [
    above('open'),
    `'${id}': { status: 'partial', reason: 'Half.', tests: ['a.test.ts > a @covers ${id}'] },`,
    above('close'),
    `'${close}': { sameAs: "${id}" },`,
  ];
  box.write({ 'test/a.test.ts': source(open) });
  box.entries(entries(open));
  await box.run('check', '--update-baseline');
  const [moved, , twin] = await box.revise(musts('open', 'close'), { 'spec/other.md': musts('open')[0] });
  await box.run('sync');
  expect(box.mapping()).toBe(
    mappingOf([...entries(moved.id), above('open').replace('main', 'other'), `'${twin.id}': {},`]),
  );
  expect(readFileSync(box.path('test/a.test.ts'))).toEqual(source(moved.id));
  expect(box.readJson(BASELINE).findings).toEqual([moved.id, close].sort().map((id) => ({ code: 'gap', id })));
});

test('never accepts a rewording, and keeps the old sentence above its entry', async () => {
  const box = await editable([OLD]);
  box.entries([`'${box.ids.quickly}': ${GAP}`]);
  await box.revise([NEW]);
  const { json } = await box.run('sync', '--json', '--prune');
  expect(json.needsReview).toEqual([{ from: box.ids.quickly, to: box.ids.promptly }]);
  expect(box.mapping()).toBe(mappingOf([`// MUST · main · ${OLD}`, `'${box.ids.quickly}': ${GAP}`]));
});

test('carries a stub with a remark over to the new words', async () => {
  const box = await editable([OLD]);
  box.entries([`// MUST · main · ${OLD}`, '// Hard.', `'${box.ids.quickly}': { note: 'Ask.' },`]);
  await box.revise([NEW]);
  await box.run('sync');
  expect(box.mapping()).toBe(
    mappingOf([`// MUST · main · ${NEW}`, '// Hard.', `'${box.ids.promptly}': { note: 'Ask.' },`]),
  );
});

test('deletes the entries of removed sentences only with --prune, and none that a sameAs needs', async () => {
  const box = await editable(musts('open', 'close', 'turn', 'stop'));
  const { open, close, turn, stop } = box.ids;
  const kept = [above('open'), `'${open}': { sameAs: '${close}' },`, above('close'), `'${close}': ${GAP}`];
  const gone = ['// Mine.', above('turn'), `'${turn}': { /* inner */ status: 'app', reason: 'So.' },`];
  box.entries([...kept, ...gone, above('stop'), `'${stop}': {},`, `'wire-00000000': ${GAP}`]);
  await box.revise(musts('open'));
  await box.run('sync');
  expect(box.mapping()).toBe(mappingOf([...kept, ...gone, `'wire-00000000': ${GAP}`]));
  await box.run('sync', '--prune');
  expect(box.mapping()).toBe(mappingOf([...kept, '// Mine.', '/* inner */', `'wire-00000000': ${GAP}`]));
});

test('repairs a reference only where the test moved and the match is unique', async () => {
  const box = await editable(musts('a', 'b', 'c', 'd', 'e'));
  const cite = (text) => ({ tests: [text] });
  const left = ['old.test.ts > turns', 'wire.test.ts > wire > opened', 'old.test.ts > closes'];
  box.map({
    a: cite('old.test.ts > was > opens'),
    b: cite(left[0]),
    c: cite(left[1]),
    d: cite(left[2]),
    e: tested('closes'),
  });
  const moved = box.read('test/wire.test.ts');
  box.write({ 'test/old.test.ts': suite('was', 'opens', 'turns', 'closes'), 'test/wire.test.ts': '' });
  commitAll(box.root);
  box.write({ 'test/old.test.ts': '', 'test/wire.test.ts': moved });
  const { json } = await box.run('sync', '--json');
  expect(json.repaired).toEqual([{ from: 'old.test.ts > was > opens', to: ref('opens') }]);
  expect(json.missingTests.map((missing) => missing.ref)).toEqual(left);
  expect(json.missingTests[1].suggestions).toEqual([ref('opens')]);
  expect((await box.check()).met).toEqual(['a', 'e']);
});

const [SERVER, CSV, OTHER] = ['server', 'csv', 'other'].map((name) => `test/${name}.test.ts`);
const [EMPTY, RENAMED] = [suite('server', 'rejects empty'), suite('server', 'refuses nothing')];
const TWIN = suite('csv', 'rejects empty');

test.each([
  ['a namesake that was always there', { [CSV]: TWIN }, { [SERVER]: RENAMED }, undefined],
  ['a namesake in the same file', { [SERVER]: EMPTY + TWIN }, { [SERVER]: RENAMED + TWIN }, undefined],
  ['a namesake whose file changed', { [CSV]: TWIN }, { [SERVER]: RENAMED, [CSV]: `\n${TWIN}` }, undefined],
  ['a namesake that moved', { [CSV]: TWIN }, { [SERVER]: RENAMED, [CSV]: '', [OTHER]: TWIN }, undefined],
  ['a move to a new file', { [CSV]: TWIN }, { [SERVER]: '', [OTHER]: EMPTY }, `${OTHER} > server > rejects empty`],
  ['a move to another group', {}, { [SERVER]: TWIN }, `${SERVER} > csv > rejects empty`],
])('repairs only to a test that is new in its place, committed or not: %s', async (_what, before, after, to) => {
  const box = await editable(musts('a'), { files: { [SERVER]: EMPTY, ...before } });
  const from = 'server.test.ts > server > rejects empty';
  box.map({ a: { tests: [from] } });
  commitAll(box.root);
  box.write(after);
  const repairs = async () => (await box.run('sync', '--dry-run', '--json')).json.repaired;
  const expected = to ? [{ from, to }] : [];
  expect(await repairs()).toEqual(expected);
  commitAll(box.root);
  box.write({ [SERVER]: `${box.read(SERVER)}// Later.\n` });
  commitAll(box.root);
  expect(await repairs()).toEqual(expected);
});

test('only suggests a moved test that git does not show', async () => {
  const box = await editable(musts('a'), { files: { [OTHER]: EMPTY } });
  box.map({ a: { tests: [`${SERVER} > server > rejects empty`] } });
  const suggested = { repaired: [], missingTests: [{ suggestions: [`${OTHER} > server > rejects empty`] }] };
  expect((await box.run('sync', '--json')).json).toMatchObject(suggested);
  commitAll(box.root);
  expect((await box.run('sync', '--json')).json).toMatchObject(suggested);
});

test('takes fixed findings out of the baseline, and adds none', async () => {
  const box = await editable(musts('open', 'close'));
  await box.run('check', '--update-baseline');
  await box.revise(musts('open', 'close', 'turn'));
  box.map({ open: tested('opens') });
  await box.run('sync');
  expect(box.readJson(BASELINE).findings).toEqual([{ code: 'unmapped', id: box.ids.close }]);
});

test('writes nothing with --check or --dry-run', async () => {
  const box = await editable(musts('open'));
  expect(await box.run('sync', '--dry-run')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Would add 1 stub'),
  });
  expect([(await box.run('sync', '--check')).status, box.exists(MAPPING)]).toEqual([1, false]);
  await box.run('sync');
  expect((await box.run('sync', '--check')).status).toBe(0);
});

test('refuses requirements that are out of date', async () => {
  const box = await editable(musts('open'));
  box.write({ 'spec/main.md': musts('close')[0] });
  expect([(await box.run('sync')).status, box.exists(MAPPING)]).toEqual([2, false]);
});

test('writes no file when one changed after it was read', async () => {
  const box = await editable(musts('open', 'close'));
  await box.run('check', '--update-baseline');
  box.map({ open: tested('opens') });
  const before = box.mapping();
  const { report, changes } = await planSync(loadProject(box.root));
  expect(report.files).toEqual([BASELINE, MAPPING]);
  box.write({ [BASELINE]: 'edited' });
  expect(() => commitChanges(box.root, changes)).toThrow('changed while the command ran');
  expect([box.mapping(), box.read(BASELINE)]).toEqual([before, 'edited']);
});

test('keeps a stub with a note, an issue or a comment when its sentence is removed', async () => {
  const box = await editable(musts('open', 'close', 'turn', 'stop'));
  const { open, close, turn, stop } = box.ids;
  const lines = [
    ...[above('open'), `'${open}': {},`, above('close'), `'${close}': { note: 'Hard.' },`],
    ...[above('turn'), `'${turn}': { issue: 7 },`, '// Mine.', above('stop'), `'${stop}': {},`],
  ];
  box.entries(lines);
  await box.revise(musts('open'));
  expect([(await box.run('sync')).status, box.mapping()]).toEqual([0, mappingOf(lines)]);
});
