import { describe, expect, it } from 'vitest';
import { commitAll, git } from '../helpers/git.js';
import { BASELINE, MAPPING, musts, project, ref } from '../helpers/project.js';
import { sandbox } from '../helpers/sandbox.js';
import { upstream } from '../pin/upstream.js';

const MATRIX = 'docs/conformance-matrix.md';
const REQUIREMENTS = 'requirements/wire.json';
const LOCK = 'spec-sources/wire.lock.json';

async function ok(box, ...words) {
  const result = await box.run(...words);
  expect(result.status, result.output).toBe(0);
  return result;
}

/** A repository with the pages a, b and main, whose sentences are all accepted as unmapped. */
async function repository({ config = {}, files = {} } = {}) {
  const page = (name) => `# ${name}\n\n${musts(`${name}1`, `${name}2`, `${name}3`).join('\n\n')}\n`;
  const pages = { 'spec/a.md': page('a'), 'spec/b.md': page('b') };
  const box = await project(musts('m1', 'm2', 'm3'), { config, files: { ...pages, ...files } });
  git(box.root, ['init', '-q', '-b', 'main']);
  for (const words of [['sync'], ['check', '--update-baseline'], []]) await ok(box, ...words);
  commitAll(box.root);
  return box;
}

/** Does each piece of work on a branch of its own, and merges them. Gives the files with conflicts. */
async function merge(box, ours, theirs, style = 'merge') {
  for (const [name, work] of Object.entries({ theirs, ours })) {
    git(box.root, ['checkout', '-q', '-B', name, 'main']);
    await work();
    git(box.root, ['add', '-A']);
    git(box.root, ['commit', '-q', '-m', name]);
  }
  try {
    git(box.root, ['-c', `merge.conflictStyle=${style}`, 'merge', '-q', '--no-edit', 'theirs']);
  } catch {
    return git(box.root, ['diff', '--name-only', '--diff-filter=U']).split('\n');
  }
  return [];
}

const mapping =
  (box, ...words) =>
  async () => {
    await ok(box, 'map', ...words.map((word) => box.ids[word]), '--test', ref('opens'));
    await ok(box);
  };

describe('work on different pages', () => {
  it.each([
    ['a3', 'b1'],
    ['a1 a2 a3', 'b1'],
    ['b3', 'm1 m2 m3'],
    ['b1 b2 b3', 'm1 m2 m3'],
    ['a1 a2 a3', 'b1 b2 b3 m1 m2 m3'],
  ])('merges with no conflict, and is green: %s with %s', async (left, right) => {
    const box = await repository();
    expect(await merge(box, mapping(box, ...left.split(' ')), mapping(box, ...right.split(' ')))).toEqual([]);
    const { json } = await ok(box, '--check', '--json');
    expect([json.summary.errors, json.baselined.length]).toEqual([0, 9 - `${left} ${right}`.split(' ').length]);
  });

  it('merges when each branch accepts a finding on a page that had none', async () => {
    const box = await repository();
    await mapping(box, 'b1', 'b2', 'b3', 'm1', 'm2', 'm3')();
    git(box.root, ['commit', '-qam', 'Map']);
    const admit = (word) => async () => {
      await ok(box, 'map', box.ids[word], '--status', 'partial', '--reason', 'Half.');
      await ok(box, 'check', '--accept', box.ids[word]);
      await ok(box);
    };
    expect(await merge(box, admit('b3'), admit('m1'))).toEqual([]);
    expect((await ok(box, '--check', '--json')).json.baselined).toHaveLength(5);
  });
});

describe('two branches that each map one MUST of a page', () => {
  const longer = { 'spec/a.md': musts('a1', 'a2', 'a3', 'a4').join('\n\n') };

  it('leave the very matrix that a new run would write, and a wrong row fails', async () => {
    const box = await repository({ files: longer });
    expect(await merge(box, mapping(box, 'a1'), mapping(box, 'a3'))).toEqual([]);
    const merged = box.read(MATRIX);
    await ok(box, '--check');
    await ok(box);
    expect(box.read(MATRIX)).toBe(merged);
    box.write({ [MATRIX]: merged.replace('a2. | unmapped', 'a2. | tested') });
    expect((await box.run('--check')).status).toBe(1);
  });

  it.each([
    ['the setting', { counts: true }],
    ['a template', { template: 'm.hbs' }],
  ])('pass with a warning where %s shows counts, unless a row or the grade claims too much', async (_, matrix) => {
    const rows =
      '{{#each specs}}{{#each pages}}{{#each requirements}}{{text}} | {{status}}\n{{/each}}{{/each}}{{/each}}';
    const files = { ...longer, 'm.hbs': `{{totals.byStatus.tested}} tested: {{grade.badge}}\n\n${rows}` };
    const box = await repository({ config: { matrix }, files });
    expect(await merge(box, mapping(box, 'a1'), mapping(box, 'a3'))).toEqual([]);
    expect((await ok(box, '--check', '--json')).json.findings).toMatchObject([
      { code: 'out-of-date', severity: 'warning' },
    ]);
    const merged = box.read(MATRIX);
    for (const [right, wrong] of [
      ['a2. | unmapped', 'a2. | tested'],
      ['NON_COMPLIANT', 'CERTIFIED'],
    ]) {
      box.write({ [MATRIX]: merged.replace(right, wrong) });
      expect((await box.run('--check')).status).toBe(1);
    }
    await ok(box);
    expect((await ok(box, '--check', '--json')).json.findings).toEqual([]);
  });
});

it('counts the statuses only in a matrix that git does not track, and takes either form', async () => {
  const box = await repository({ files: { '.gitignore': 'out/\n' } });
  await ok(box, '--out', 'out/m.md');
  const total = '| **Total** | 0 | 0 | 0 | 0 | 0 | 0 | 9 | 9 |';
  expect([box.read('out/m.md').includes(total), box.read(MATRIX).includes(total)]).toEqual([true, false]);
  expect(box.read(MATRIX)).toContain('| wire | 9 | 0 | 0 | 0 | 0 | 9 |');
  box.write({ [MATRIX]: box.read('out/m.md') });
  expect((await ok(box, '--check', '--json')).json.findings).toEqual([]);
});

describe('sync after a merge', () => {
  const failure = (box, word) => ({ code: 'test-failed', id: box.ids[word], test: ref('opens') });

  it.each([
    ['merge', 'open'],
    ['diff3', 'open'],
    ['merge', 'staged'],
    ['merge', 'committed'],
    ['diff3', 'copied with CRLF'],
  ])('keeps what a side accepted, but not what one fixed or none accepted: %s, %s', async (style, state) => {
    const box = await repository();
    await mapping(box, 'a1', 'a2', 'a3')();
    const open = box.readJson(BASELINE).findings.slice(1);
    const list = (...words) => {
      box.write({ [BASELINE]: { version: 1, findings: [...words.map((word) => failure(box, word)), ...open] } });
    };
    list('a1', 'a2');
    git(box.root, ['commit', '-qam', 'Map']);
    const [ours, theirs] = [() => list('a2'), () => list('a3', 'a2')];
    expect(await merge(box, ours, theirs, style)).toEqual([BASELINE]);
    if (state === 'staged') git(box.root, ['add', '-A']);
    if (state === 'committed') git(box.root, ['commit', '-qam', 'Marks']);
    const isCopy = state.includes('CRLF');
    if (isCopy) box.write({ [BASELINE]: box.read(BASELINE).replaceAll('\n', '\r\n') }).remove('.git');
    expect((await ok(box, 'sync', '--json')).json.resolved).toEqual([BASELINE]);
    expect(box.readJson(BASELINE).findings).toEqual([failure(box, 'a2'), failure(box, 'a3'), ...open]);
    expect(box.read(BASELINE).includes('\r\n')).toBe(isCopy);
    expect((await box.check()).findings).toEqual(['unmapped b1']);
  });

  it('keeps only what both sides have, when nothing tells what they started from', async () => {
    const box = await project(musts('a', 'b', 'c'));
    const [a, b, c] = ['a', 'b', 'c'].map((word) => JSON.stringify({ code: 'unmapped', id: box.ids[word] }));
    const marked = `${a},\n<<<<<<< HEAD\n${b}\n=======\n${c}\n>>>>>>> other`;
    box.write({ [BASELINE]: `{ "version": 1, "findings": [\n${marked}\n] }\n` });
    expect((await ok(box, 'sync')).stdout).toContain('leaves out 2 items');
    expect((await box.check()).baselined).toEqual(['unmapped a']);
  });

  it('resolves the baseline and the matrix of neighbouring sentences, which other commands leave to it', async () => {
    const box = await repository();
    expect(await merge(box, mapping(box, 'a1'), mapping(box, 'a2'))).toEqual([MATRIX, BASELINE]);
    const marked = [box.read(MATRIX), box.read(BASELINE)];
    expect((await box.run('check')).stderr).toContain('Run `spec-matrix sync`');
    expect((await box.run('sync', '--check')).status).toBe(1);
    expect([box.read(MATRIX), box.read(BASELINE)]).toEqual(marked);
    await ok(box, 'sync');
    expect((await ok(box, '--check', '--json')).json.baselined).toHaveLength(7);
    box.write({ [MATRIX]: marked[0] });
    expect((await box.run('--check', '--json')).json.findings[0].remedy).toContain('spec-matrix sync');
  });

  it('keeps the retired ids of both sides of a requirements file', async () => {
    const box = await repository();
    const passing = [];
    const reword = (page) => async () => {
      for (const [from, to] of [
        [`MUST ${page}2`, `MUST always ${page}2`],
        [`always ${page}2`, `always and soon ${page}2`],
      ]) {
        passing.push(box.readJson(REQUIREMENTS).requirements.find(({ text }) => text.includes(from)).id);
        box.write({ [`spec/${page}.md`]: box.read(`spec/${page}.md`).replace(from, to) });
        await ok(box, 'extract');
      }
    };
    expect(await merge(box, reword('a'), reword('b'))).toEqual([REQUIREMENTS]);
    expect((await box.run('extract')).stderr).toContain('Run `spec-matrix sync`');
    await ok(box, 'sync');
    await ok(box, 'extract', '--check');
    for (const id of passing) expect((await ok(box, 'show', id)).stdout).toContain('always and soon');
  });

  it('leaves the marks in a page or a mapping to a person', async () => {
    const box = await repository();
    const reword = (word) => async () => {
      box.write({ 'spec/a.md': box.read('spec/a.md').replace('MUST a2', `MUST ${word} a2`) });
      await ok(box, 'extract');
    };
    await merge(box, reword('always'), reword('soon'));
    expect((await box.run('sync', '--json')).json.error).toMatchObject({ file: 'spec/a.md', line: 5 });
    git(box.root, ['merge', '--abort']);
    const note = (text) => () => ok(box, 'map', box.ids.a1, '--status', 'app', '--reason', text);
    await merge(box, note('One.'), note('Two.'));
    expect((await box.run('sync', '--json')).json.error).toMatchObject({ file: MAPPING });
  });

  it('takes the lock, and its pages, that the configuration asks for', async () => {
    const source = upstream({ 'spec/index.md': '# Wire\n\nA hub MUST hum.\n' });
    for (const tag of ['v8', 'v9']) {
      const files = { 'spec/index.md': `# Wire\n\nA hub MUST hum ${tag}.\n`, [`spec/${tag}.md`]: 'It MAY rest.\n' };
      const copy = sandbox(files);
      git(copy.root, ['init', '-q']);
      git(copy.root, ['add', '-A']);
      git(copy.root, ['commit', '-qm', tag]);
      git(copy.root, ['push', '-q', source.root, `HEAD:refs/tags/${tag}`]);
    }
    const box = sandbox();
    const config = (tag) => ({
      'spec-matrix.json5': { version: 1, specs: { wire: { repo: source.root, ref: tag, path: 'spec' } } },
    });
    const pin = (tag) => async () => {
      box.write(config(tag));
      for (const command of ['pin', 'extract']) await ok(box, command);
    };
    await pin('v1')();
    commitAll(box.root);
    expect(await merge(box, pin('v8'), pin('v9'))).toContain(LOCK);
    box.write(config('v1'));
    expect((await box.run('sync', '--json')).json.error).toMatchObject({ file: LOCK });
    box.write(config('v9'));
    expect((await ok(box, 'sync', '--json')).json.resolved).toEqual([LOCK, REQUIREMENTS]);
    expect([box.readJson(LOCK).ref, box.exists('spec-sources/wire/v8.md')]).toEqual(['v9', false]);
    await ok(box, 'extract', '--check');
  });
});
