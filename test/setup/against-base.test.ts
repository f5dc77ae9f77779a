import { cpSync, readFileSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { testTexts, withoutLayout } from '../../src/tests/source-text.js';
import { commitAll, git } from '../helpers/git.js';
import { because, musts, project, ref, tested } from '../helpers/project.js';
import { cites, revised } from '../helpers/revisions.js';
import { runIn, sandbox } from '../helpers/sandbox.js';

const FILE = 'test/wire.test.ts';
const SOURCE = `describe('wire', () => {
  beforeEach(() => {
    start('real');
  });
  it('opens', () => {
    expect(open()).toBe('open');
  });
  it('closes', () => {
    expect(close()).toBe(1);
  });
  it('idles', () => check());
});
describe('other', () => {
  beforeEach(() => start('other'));
  it('opens', () => check());
});
`;
const ENTRIES = { open: tested('opens'), close: tested('closes'), leave: because('gap') };
const NOTHING = { lost: [], gained: [], excused: [], citations: [], changedTests: [], accepted: [], specs: [] };

async function committed(entries: object = ENTRIES, rules: object[] = []) {
  const box = await project(musts('open', 'close', 'leave'), { files: { [FILE]: SOURCE } });
  box.map(entries, rules);
  commitAll(box.root);
  return {
    ...box,
    edit: (from, to) => box.write({ [FILE]: box.read(FILE).replace(from, () => to) }),
    against: async () => (await box.check('--base', 'main')).matrix.against,
  };
}

describe('check --base', () => {
  it('tells of a weakened test and a re-pointed entry, with their sentences, in each format', async () => {
    const box = await committed();
    box.edit("toBe('open')", 'toBeDefined()');
    box.map({ ...ENTRIES, close: tested('idles') });
    for (const format of ['text', 'markdown', 'github']) {
      expect((await box.run('check', '--base', 'main', '--format', format)).stdout).toMatch(
        /citations \(1\)[^]*MUST close[^]*Replaced .*closes[^]*With .*idles[^]*source changed \(1\)[^]*MUST open[^]*\+ +expect\(open\(\)\).toBeDefined/,
      );
    }
    expect(await box.against()).toMatchObject({
      ...NOTHING,
      citations: [{ text: 'The server MUST close.', added: [ref('idles')], removed: [ref('closes')], fields: [] }],
      changedTests: [{ ref: ref('opens'), hooksDiff: [], citedBy: [{ text: 'The server MUST open.' }] }],
    });
  });

  it('tells of a changed helper or table for the tests that use it', async () => {
    const box = await project(musts('open', 'close'), {
      files: { [FILE]: `const CASES = [1];\nfunction open() {\n  return CASES.map(check);\n}\n${SOURCE}` },
    });
    box.map({ open: tested('opens'), close: tested('closes') });
    commitAll(box.root);
    const source = box.read(FILE);
    for (const [from, to] of [
      ['[1]', '[]'],
      ['.map(check)', '.length'],
    ]) {
      box.write({ [FILE]: source.replace(from, to) });
      expect((await box.check('--base', 'main')).matrix.against.changedTests).toMatchObject([
        { ref: ref('opens'), diff: [], hooksDiff: expect.arrayContaining([expect.stringContaining(to)]) },
      ]);
    }
  });

  it('shows the diff of a test that was renamed and weakened at once', async () => {
    const box = await committed();
    box.edit("it('closes'", "it('shuts'");
    box.edit('toBe(1)', 'toBeDefined()');
    box.map({ ...ENTRIES, close: tested('shuts') });
    expect(await box.against()).toMatchObject({
      citations: [{ added: [ref('shuts')], removed: [ref('closes')] }],
      changedTests: [{ ref: ref('shuts'), diff: expect.arrayContaining(['+  expect(close()).toBeDefined();']) }],
      movedTests: [],
    });
  });

  it('lists coverage gained, and says why it is lost', async () => {
    const box = await committed();
    box.edit("it('opens'", "it.skip('opens'");
    box.map({ ...ENTRIES, close: because('gap'), leave: tested('idles') });
    expect(await box.against()).toMatchObject({
      lost: [
        { id: box.ids.open, why: [expect.stringContaining('skip')] },
        { id: box.ids.close, why: ['It is now gap: Because.'] },
      ],
      gained: [{ text: 'The server MUST leave.', tests: [ref('idles')] }],
    });
    expect((await box.run('check', '--base', 'main', '--markdown')).stdout).not.toContain('now tested');
  });

  it('lists a changed status, reason, sameAs, rule and except', async () => {
    const box = await committed({ open: tested('opens'), close: tested('opens') }, [
      { level: 'MUST', ...because('app') },
    ]);
    const except = [{ revision: 'v1', reason: 'Old.' }];
    box.map({ open: { ...tested('opens'), except }, close: { sameAs: 'open' } }, [
      { page: 'main', status: 'n/a', reason: 'No.' },
    ]);
    const { citations } = await box.against();
    expect(citations.map(({ fields }) => fields.map(({ field }) => field))).toEqual([
      ['except'],
      ['sameAs', 'except'],
      ['status', 'reason', 'rule'],
    ]);
    expect(citations[0].fields).toEqual([{ field: 'except', after: 'revision v1 (Old.)' }]);
  });

  it('tells a moved test, a renamed test and a new id from a changed citation', async () => {
    const box = await committed();
    box.write({
      [FILE]: '',
      'test/moved.test.ts': SOURCE.replace("'closes'", "'shuts'"),
      'spec/main.md': box.read('spec/main.md').replace('MUST open', 'MUST now open'),
    });
    await box.run('extract');
    const [{ id }] = box.readJson('requirements/wire.json').requirements;
    const moved = (name) => ({ tests: [`test/moved.test.ts > wire > ${name}`] });
    box.map({ [id]: moved('opens'), close: moved('shuts'), leave: because('gap') });
    expect(await box.against()).toMatchObject({
      ...NOTHING,
      movedTests: [{ from: ref('opens') }, { from: ref('closes') }],
      rekeyed: [{ id, from: box.ids.open }],
      specs: [{ totals: { reworded: 1 } }],
    });
  });

  it('takes another test of the same name for a replacement while the first is there', async () => {
    const box = await committed({ open: tested('opens') });
    box.write({ 'test/copy.test.ts': SOURCE });
    box.map({ open: { tests: ['test/copy.test.ts > wire > opens'] } });
    expect(await box.against()).toMatchObject({ citations: [{ removed: [ref('opens')] }], movedTests: [] });
  });

  it('ignores lines, layout and the hooks of other groups, and tells of its own hooks', async () => {
    const box = await committed();
    const formatted = SOURCE.replace("start('other')", 'stop()').replace('toBe(1)', 'toBe(\n      1,\n    )');
    box.write({ [FILE]: `\n\n${formatted}`.replaceAll("'", '"').replaceAll(';', '').replaceAll('\n', '\r\n') });
    expect(await box.against()).toMatchObject(NOTHING);
    box.edit('real', 'mock');
    const changed = { diff: [], hooksDiff: expect.arrayContaining(['+  start("mock")']) };
    expect((await box.against()).changedTests).toMatchObject([changed, changed]);
  });

  it('shows only the line that matters of a test that was also reformatted', async () => {
    const box = await committed();
    box.edit(
      "expect(open()).toBe('open');",
      "const a = open(`${id('a')}`);\n    use(a);\n    expect(a).toBe(1);\n    end();",
    );
    commitAll(box.root);
    box.edit("open(`${id('a')}`);", 'open(\n      `${id("a")}`,\n    )');
    box.edit('    expect(a).toBe(1);\n', '');
    expect((await box.against()).changedTests).toMatchObject([{ diff: ['   use(a);', '-  expect(a).toBe(1);'] }]);
  });

  it('lists only what the baseline newly accepts', async () => {
    const box = await committed();
    await box.run('check', '--update-baseline');
    commitAll(box.root);
    box.map({ ...ENTRIES, close: because('gap') });
    await box.run('check', '--update-baseline');
    expect((await box.against()).accepted).toMatchObject([
      { code: 'gap', sentence: { text: 'The server MUST close.' } },
    ]);
  });

  it('compares with the merge base, and leaves the work tree, the index and the exit status alone', async () => {
    const box = await committed({ ...ENTRIES, leave: because('n/a') });
    const start = git(box.root, ['rev-parse', 'HEAD']);
    box.edit("toBe('open')", 'toBe(2)');
    commitAll(box.root);
    git(box.root, ['checkout', '-q', '-b', 'work', start]);
    box.edit('toBe(1)', 'toBe(3)');
    const status = git(box.root, ['status', '--porcelain']);
    const [index, source] = [readFileSync(box.path('.git/index')), box.read(FILE)];
    const checked = await box.check('--base', 'main');
    expect(checked).toMatchObject({
      status: 0,
      matrix: { against: { commit: start, changedTests: [{ ref: ref('closes') }] } },
    });
    expect([readFileSync(box.path('.git/index')), box.read(FILE)]).toEqual([index, source]);
    expect(git(box.root, ['status', '--porcelain'])).toBe(status);
    box.map(ENTRIES);
    expect((await box.check('--base', 'main')).status).toBe(1);
  });

  it('refuses an unknown ref with a remedy', async () => {
    const box = await committed();
    const { status, stderr } = await runIn(box.root, ['check', '--base', 'origin/nowhere']);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/"origin\/nowhere" is no commit[^]*git fetch/)]);
  });

  it('follows a project whose folder moved, unless it could have come from several', async () => {
    const box = await committed();
    const repository = sandbox();
    const copyTo = (folder) =>
      cpSync(box.root, repository.path(folder), { recursive: true, filter: (path) => !path.endsWith('.git') });
    const against = async () =>
      JSON.parse((await runIn(repository.path('new/place'), ['check', '--base', 'main', '--json'])).stdout).against;
    ['old', 'twin'].forEach(copyTo);
    commitAll(repository.root);
    rmSync(repository.path('old'), { recursive: true });
    box.edit("toBe('open')", 'toBeDefined()');
    copyTo('new/place');
    expect(await against()).toMatchObject({ ...NOTHING, changedTests: [{ ref: ref('opens') }] });
    rmSync(repository.path('twin'), { recursive: true });
    expect((await against()).unknown).toContain('may have come from old or twin');
  });

  it('compares each revision of a spec', async () => {
    const box = await revised({ v1: musts('open'), v2: musts('open', 'close') });
    box.map({ open: cites('opens') });
    commitAll(box.root);
    box.write({ 'spec/v1/main.md': `${box.read('spec/v1/main.md')}\nFrames MUST carry tags.\n` });
    await box.run('extract');
    box.map({ open: cites('closes') });
    expect((await box.check('--base', 'main')).matrix.against).toMatchObject({
      citations: [{ id: box.ids.open, revisions: ['v1', 'v2'] }],
      specs: [{ spec: 'wire@v1', totals: { added: 1, unchanged: 1 } }],
    });
  });

  it.each(['spec-sources/wire/', 'spec-sources/wire/\nrequirements/wire.json'])(
    'works where git ignores %j',
    async (ignored) => {
      const upstream = sandbox({ 'spec/main.md': '# Wire\n\nThe server MUST open.\n' });
      commitAll(upstream.root);
      const box = sandbox({ [FILE]: SOURCE });
      await box.run('init', '--repo', upstream.root, '--ref', 'main', '--path', 'spec', '--name', 'wire');
      const [{ id }] = box.readJson('requirements/wire.json').requirements;
      rmSync(box.path('requirements/baseline.json'));
      box.write({
        '.gitignore': ignored,
        'requirements/wire.mapping.json5': { version: 1, requirements: { [id]: tested('opens') } },
      });
      commitAll(box.root);
      box.write({ [FILE]: SOURCE.replace("toBe('open')", 'toBeDefined()') });
      const { json } = await box.run('check', '--json', '--base', 'main');
      expect(json.against).toMatchObject({ ...NOTHING, changedTests: [{ citedBy: [{ id }] }] });
    },
  );

  it('keeps text as text, in Markdown that fits a pull request', async () => {
    const sentences = Array.from({ length: 150 }, (_, at) => `It MUST tell @team ${'très long '.repeat(60)}w${at}.`);
    const box = await project(sentences, { files: { [FILE]: SOURCE } });
    const all = (entry) => Object.fromEntries(Object.keys(box.ids).map((word) => [word, entry]));
    box.map(all(tested('opens', 'closes')));
    commitAll(box.root);
    box.map(all({ status: 'partial', reason: '<img src=x>', ...tested('opens') }));
    box.write({ [FILE]: SOURCE.replace("toBe('open')", 'toBe(1) /*\n```\n\x1b[2J */') });
    const { stdout } = await box.run('check', '--base', 'main', '--markdown');
    expect(Buffer.byteLength(stdout)).toBeLessThanOrEqual(65_000);
    expect(stdout).toMatch(/Coverage lost \(150\)[^]*and \d+ more[^]*\n {2}````diff\n[^]*\+```\n[^]*\n {2}````\n/);
    expect(stdout).not.toMatch(/<img|@team/);
    expect(stdout + (await box.run('check', '--base', 'main')).stdout).not.toContain('\x1b');
  });
});

describe('the source of a test', () => {
  it.each([
    ['javascript', "is('a b')", "is('a  b')"],
    ['javascript', '// soon\ncheck()', '// soon check()'],
    ['python', 'if a:\n  b()\ncheck()', 'if a:\n  b()\n  check()'],
    ['python', 'assert (a)', 'assert (a,)'],
  ])('differs by more than layout in %s: %j', (language, before, after) => {
    expect(withoutLayout([before], language)).not.toBe(withoutLayout([after], language));
  });

  it('holds its annotations, and has the fixtures of its file as hooks', () => {
    const fixture = ['@pytest.fixture', 'def wire():', '    return 1'];
    const own = ['@pytest.mark.parametrize(', '    "a", [1]', ')', 'def test_a(a):', '    assert a'];
    const test = { ref: 'a', file: 'a', language: 'python', groups: [], name: 'test_a', line: 8, endLine: 9 };
    expect(testTexts([...fixture, '', ...own].join('\n'), [test])(test)).toEqual({ own, hooks: fixture });
  });
});
