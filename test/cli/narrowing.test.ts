import { describe, expect, it } from 'vitest';
import { checkFolder } from '../../src/index.js';
import { READING_TOOLS } from '../../src/agent/reading-tools.js';
import { publishable } from '../../src/report/publish/publishable.js';
import { cites, revised, TESTS } from '../helpers/revisions.js';
import { runIn } from '../helpers/sandbox.js';

const OPEN = 'A client MUST open.';
const PAGES = { v1: [OPEN, 'A client MUST linger.'], v2: ['Hello.', OPEN, 'A client MUST close.'] };
const AXES = { transport: { values: ['stdio', 'sse'], required: true } };
const RESULTS = ['--results', 'report.xml'];
const BASELINE = 'requirements/baseline.json';

/** `wire` at v1 and v2, and beside it the spec `ext`. */
function withExtension() {
  const specs = { wire: { revisions: { v1: { dir: 'spec/v1' }, v2: { dir: 'spec/v2' } } }, ext: { dir: 'ext' } };
  return revised(PAGES, { config: { specs }, files: { 'ext/tasks.md': '# Tasks\n\nA task MUST end.\n' } });
}

/** One sentence in both revisions, whose test fails at v1 on SSE alone. */
async function failingInOneCell() {
  const box = await revised({ v1: [OPEN], v2: [OPEN] }, { config: { axes: AXES } });
  box.map({ open: cites('%s > opens') });
  box.report(['v1 stdio > opens', 'v1 sse > opens!', 'v2 stdio > opens', 'v2 sse > opens']);
  return box;
}

it('gives no grade to a part in which nothing applies', async () => {
  const box = await withExtension();
  box.write({
    'requirements/ext.mapping.json5': {
      version: 1,
      rules: [{ level: 'MUST', status: 'n/a', reason: 'No tasks.' }],
      requirements: {},
    },
  });
  const { parts } = JSON.parse((await box.run('grade', '--json')).stdout);
  expect(parts.map(({ name }) => name)).toEqual(['wire@v1', 'wire@v2']);
});

describe('a narrowed check', () => {
  it('has the findings, totals and exit status of its part alone', async () => {
    const box = await withExtension();
    box.map({ open: cites('%s > opens'), close: cites('%s > closes') });
    expect(await box.check('--revision', 'v2')).toMatchObject({
      status: 0,
      matrix: { narrowing: { revision: 'v2' }, summary: { total: 2 } },
    });
    expect(await box.check('--revision', 'v1')).toMatchObject({ status: 1, findings: ['unmapped linger'] });
    expect((await box.check('--spec', 'ext')).matrix.summary).toMatchObject({ total: 1, errors: 1 });
    for (const format of ['text', 'github', 'sarif', 'junit', 'csv']) {
      const { status, stdout } = await box.run('check', '--spec', 'wire', '--revision', 'v2', '--format', format);
      expect(status, format).toBe(0);
      expect(stdout).not.toMatch(/linger|A task/);
    }
    expect((await box.run('check', '--spec', 'wire', '--revision', 'v2')).stdout).toContain('Acme (wire@v2 alone): 2');
    const summary = async (...flags) => {
      box.write({ summary: '' });
      await runIn(box.root, ['check', '--format', 'github', ...flags], {
        env: { GITHUB_STEP_SUMMARY: box.path('summary') },
      });
      return box.read('summary');
    };
    expect(await summary('--spec', 'ext')).toContain('## Acme (ext alone)');
    expect(await summary()).toMatch(/^\| wire\S*v1 \|/m);
    expect((await box.run('grade', '--revision', 'v2', '--profile', 'strict')).status).toBe(0);
    expect((await box.run('grade', '--revision', 'v1', '--profile', 'strict')).status).toBe(1);
  });

  it.each(['check', 'grade', 'list', 'review', 'attest'])('refuses an unknown name in %s', async (command) => {
    const box = await withExtension();
    const [revision, spec] = [await box.run(command, '--revision', 'v3'), await box.run(command, '--spec', 'wir')];
    expect([revision.status, spec.status]).toEqual([2, 2]);
    expect(revision.stderr).toContain('v1, v2');
    expect(spec.stderr).toContain('wire, ext');
  });

  it('updates only its own items of the baseline', async () => {
    const box = await withExtension();
    const listed = () => box.readJson(BASELINE).findings.map(({ id }) => id);
    await box.run('check', '--update-baseline', '--revision', 'v1');
    expect(listed().sort()).toEqual([box.ids.open, box.ids.linger].sort());
    box.map({ linger: cites('%s > opens') });
    expect((await box.run('check', '--update-baseline', '--revision', 'v2')).status).toBe(0);
    expect(listed().sort()).toEqual(Object.values(box.ids).sort());
  });

  it('keeps the accepted failures of another revision, fixed or not', async () => {
    const box = await failingInOneCell();
    box.write({
      [BASELINE]: { version: 1, findings: [{ code: 'test-failed', id: box.ids.open, test: `${TESTS} > %s > opens` }] },
    });
    box.report(['v1 stdio > opens', 'v1 sse > opens!', 'v2 stdio > opens', 'v2 sse > opens!']);
    await box.run('check', '--update-baseline', '--revision', 'v2', ...RESULTS);
    expect((await box.check(...RESULTS)).status).toBe(0);
    await box.run('check', '--update-baseline', ...RESULTS);
    const before = box.readJson(BASELINE);
    box.report(['v1 stdio > opens', 'v1 sse > opens', 'v2 stdio > opens', 'v2 sse > opens!']);
    expect((await box.run('check', '--update-baseline', '--revision', 'v2', ...RESULTS)).status).toBe(0);
    expect(box.readJson(BASELINE)).toEqual(before);
  });

  it('is offered by the library and to an agent', async () => {
    const box = await withExtension();
    const call = (name, input) => READING_TOOLS.find((tool) => tool.name === name).run(box.root, input);
    expect((await checkFolder(box.root, { spec: 'wire', revision: 'v1' })).summary.total).toBe(2);
    expect(await call('check', { spec: 'ext' })).toMatchObject({ summary: { total: 1 } });
    expect(await call('grade', { revision: 'v2' })).toMatchObject({ base: { total: 2 } });
    expect(await call('list', { revision: 'v1' })).toMatchObject({ total: 2 });
  });
});

it('gives each spec and revision its totals, grade and badge', async () => {
  const box = await withExtension();
  box.map({ open: cites('%s > opens'), close: cites('%s > closes') });
  expect((await box.run('grade', '--json')).json.parts).toMatchObject([
    { name: 'wire@v1', maturity: 50, badge: 'NON_COMPLIANT', summary: { total: 2, errors: 1 } },
    { name: 'wire@v2', maturity: 100, badge: 'CERTIFIED' },
    { name: 'ext', maturity: 0, summary: { total: 1 } },
  ]);
  for (const argv of [['check'], ['grade'], ['grade', '--markdown']]) {
    const text = (await box.run(...argv)).stdout.replace(/[ |]+/g, ' ');
    expect(text).toContain('v1 2 1 1 50% FAIL NON_COMPLIANT (claimed), 2 of 2 apply');
    expect(text).toContain('v2 2 2 0 100% PASS CERTIFIED (claimed), 2 of 2 apply');
    expect(text).toContain('ext 1 0 1 0% FAIL');
  }
});

describe('list and review', () => {
  it('give the requirements of a revision at their place in it', async () => {
    const box = await withExtension();
    for (const command of ['list', 'review']) {
      const places = async (name) =>
        (await box.run(command, '--revision', name, '--json')).json.requirements.map(({ id, line }) => [id, line]);
      expect(await places('v1')).toEqual([
        [box.ids.open, 3],
        [box.ids.linger, 5],
      ]);
      expect(await places('v2')).toEqual([
        [box.ids.open, 5],
        [box.ids.close, 7],
      ]);
    }
  });

  it('look for a page in the chosen spec alone', async () => {
    const box = await withExtension();
    box.write({ 'ext/more/main.md': '# More\n\nA task MUST start.\n' });
    await box.run('extract');
    expect((await box.run('list', '--spec', 'ext', '--page', 'main', '--json')).json.total).toBe(1);
    expect((await box.run('list', '--spec', 'wire', '--page', 'tasks')).stderr).toContain('There is no page "tasks"');
  });
});

it('names the revisions of a requirement in list and the CSV', async () => {
  const box = await failingInOneCell();
  expect((await box.run('list')).stdout).toContain('@v1 @v2');
  const { stdout } = await box.run('check', '--format', 'csv', ...RESULTS);
  expect(stdout).toContain(',revisions,cells\r\n');
  expect(stdout).toContain(',v1 v2,"v1, stdio: passed\nv1, sse: failed\nv2, stdio: passed\nv2, sse: passed"');
});

describe('show', () => {
  it('gives the source in each revision, and how its block differs', async () => {
    const text = (code) => ['A client MUST send this:', `~~~\n${code}\n~~~`];
    const box = await revised({ v1: [...text('ping'), 'A client MUST linger.'], v2: ['Hello.', ...text('pong')] });
    const { stdout } = await box.run('show', box.ids.this);
    expect(stdout).toMatch(
      /In v1[^]*spec\/v1\/main.md:3[^]*> +3 │ A client[^]*In v2[^]*spec\/v2\/main.md:5[^]*> +5 │ A c/,
    );
    expect(stdout).toMatch(/differs from v1: .*ping.*pong/);
    expect((await box.run('show', box.ids.linger, '--json')).json.passage.file).toBe('spec/v1/main.md');
  });

  it('gives the grid of cells', async () => {
    const box = await failingInOneCell();
    const { stdout } = await box.run('show', box.ids.open, ...RESULTS);
    expect(stdout).toContain('Cells\n      stdio   sse\n  v1  passed  failed\n  v2  passed  passed\n');
  });
});

it.each([
  ['text', 'test-failed at v1, sse:'],
  ['junit', 'message="test-failed at v1, sse:'],
  ['sarif', 'Found at v1, sse.'],
  ['github', 'title=spec-matrix%3A test-failed at v1%2C sse'],
])('names the cell of a failure in %s', async (format, text) => {
  const box = await failingInOneCell();
  expect((await box.run('check', '--format', format, ...RESULTS)).stdout).toContain(text);
});

it('masks what a report says in each revision', async () => {
  const box = await failingInOneCell();
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const failures = box.read('report.xml').replace('v2 sse > opens">', `$&<failure message="lost ${token}"/>`);
  box.write({ 'report.xml': failures.replace('boom', `boom ${token}`) });
  const { matrix } = await box.check(...RESULTS);
  expect(JSON.stringify(matrix.requirements[0].byRevision)).toContain(token);
  expect(JSON.stringify(publishable(matrix))).not.toContain(token);
});

describe('an attestation', () => {
  const attest = async (box, ...flags) => (await box.run('attest', '--json', ...RESULTS, ...flags)).json;

  it('is about its part alone, and verify says so', async () => {
    const box = await failingInOneCell();
    expect((await attest(box)).result).toBe('FAIL');
    expect((await attest(box, '--revision', 'v1')).result).toBe('FAIL');
    expect(await attest(box, '--revision', 'v2')).toMatchObject({
      result: 'PASS',
      predicate: { scenario: { narrowing: { revision: 'v2' } } },
    });
    const { status, stdout } = await box.run('verify', 'attestation.json', '--allow-untrusted');
    expect(status).toBe(0);
    expect(stdout).toContain('PASS, for v2 alone');
    expect(stdout).toContain('Spec       wire@v2\nAxis       transport: stdio, sse; required\n');
    expect(stdout).not.toContain('v1');
  });

  it('has another fingerprint for another narrowing, axis, exception or older revision', async () => {
    const box = await failingInOneCell();
    const print = async (...flags) => (await attest(box, ...flags)).predicate.scenarioFingerprint;
    const prints = [await print(), await print('--revision', 'v1'), await print('--revision', 'v2')];
    box.map({ open: { ...cites('%s > opens'), except: [{ transport: 'sse', reason: 'Gone.' }] } });
    prints.push(await print());
    box.write({ 'requirements/wire.mapping.json5': `\n\n${box.read('requirements/wire.mapping.json5')}` });
    expect(await print()).toBe(prints.at(-1));
    box.write({ 'spec-matrix.json5': box.read('spec-matrix.json5').replace('true', 'false') });
    prints.push(await print());
    box.write({ 'spec/v1/main.md': `# Old\n\n${OPEN}\n` });
    await box.run('extract');
    prints.push(await print());
    expect(new Set(prints).size).toBe(6);
  });

  it('is INCOMPLETE while a required cell is missing', async () => {
    const box = await failingInOneCell();
    box.report(['v1 stdio > opens', 'v2 stdio > opens', 'v2 sse > opens']);
    expect(await attest(box)).toMatchObject({
      result: 'INCOMPLETE',
      reasons: ['no requirement passed a test', '1 required cell not observed'],
    });
    box.map({ open: { ...cites('%s > opens'), except: [{ transport: 'sse', reason: 'Gone.' }] } });
    expect(await attest(box)).toMatchObject({ result: 'PASS', predicate: { counts: { exceptedCells: 1 } } });
  });

  it('does not miss a test that ran in another revision', async () => {
    const box = await revised({ v1: [OPEN], v2: [OPEN] });
    box.map({ open: cites('%s > opens', '%s > closes') });
    box.report(['v1 > opens', 'v2 > closes']);
    expect(await attest(box, '--revision', 'v2')).toMatchObject({ result: 'PASS', reasons: [] });
  });
});
