import { readFileSync } from 'node:fs';
import JSON5 from 'json5';
import { describe, expect, it } from 'vitest';
import { withSettings } from '../../src/setup/edit-config.js';
import { settingsToTry } from '../../src/setup/fetch-revision.js';
import { commitAll } from '../helpers/git.js';
import { sandbox } from '../helpers/sandbox.js';
import { contents, upstream } from '../pin/upstream.js';

const page = (...sentences) => `# Wire\n\n${sentences.join('\n\n')}\n`;
const GREET = 'A client MUST greet.';
const PAD = 'A server SHOULD pad each frame to a multiple of eight bytes before it is sent.';
const MAPPING = 'requirements/wire.mapping.json5';

const configOf = (repo, name, ref = name) => `// Ours.
{
  version: 1,
  specs: {
    wire: {
      title: "Wire ${name}", // Shown on the site.
      repo: ${JSON.stringify(repo)},
      ref: '${ref}', /* v1 was the first */
      path: 'spec/${name}',
      url: 'https://example.com/${name}/{page}',
    },
  },
}
`;

async function pinned(encode = (text): string | Buffer => text) {
  const repo = upstream({ LICENSE: 'Free.\n', 'spec/v1/a.md': page(GREET, PAD, 'A proxy MAY sleep.') });
  repo.commit({
    'spec/v2/a.md': page(PAD.replace('SHOULD', 'MUST'), 'Every peer MUST NOT reuse a nonce.'),
    'spec/v2/b.md': page(GREET),
    'spec/empty/a.md': page('Nothing.'),
  });
  repo.git('tag', 'v2');
  const box = sandbox({
    'spec-matrix.json5': encode(configOf(repo.root, 'v1')),
    'test/a.test.ts': "it('works', () => check());",
  });
  await box.run('pin');
  await box.run('extract');
  const ids = box.readJson('requirements/wire.json').requirements.map(({ id }) => id);
  const entries = ids.map((id, n) => `    // Remark ${n}.\n    '${id}': { tests: ['test/a.test.ts > works'] },\n`);
  box.write({ [MAPPING]: `{\n  version: 1,\n  requirements: {\n${entries.join('')}  },\n}\n` });
  return { repo, box, ids };
}

describe('upgrade', () => {
  it('takes candidates to the pages that their sentences went to', async () => {
    const { repo, box } = await pinned();
    repo.commit({ 'spec/v3/c.md': page(GREET), 'spec/v3/d.md': page(PAD) });
    repo.git('tag', 'v3');
    const tests = ['test/a.test.ts > works'];
    box.write({ [MAPPING]: { version: 1, requirements: {}, candidates: [{ page: 'a', tests, note: 'Hm.' }] } });
    await box.run('upgrade', 'v3');
    expect(JSON5.parse(box.read(MAPPING)).candidates).toEqual(['c', 'd'].map((page) => ({ page, tests, note: 'Hm.' })));
  });

  it('lists each repair in every format, as sync does', async () => {
    const { box } = await pinned();
    commitAll(box.root);
    box.write({ 'test/b.test.ts': box.read('test/a.test.ts') });
    box.remove('test/a.test.ts');
    const upgrades = ['text', 'markdown', 'json'].map((format) => ['upgrade', 'v2', '--format', format]);
    for (const command of [...upgrades, ['sync'], ['sync', '--json']]) {
      const { stdout } = await box.run(...command, '--dry-run');
      expect(stdout, command.join(' ')).toMatch(/test\/a\.test\.ts > works\W+(to\W+)?test\/b\.test\.ts > works/);
    }
  });

  it('needs the name of a spec only where several are pinned', async () => {
    const { repo, box } = await pinned();
    const refusal = (text: string) => ({ status: 2, stderr: expect.stringContaining(text) });
    expect(await box.run('upgrade')).toMatchObject(refusal('upgrade wire REF'));
    expect(await box.run('upgrade', 'wire')).toMatchObject(refusal('upgrade wire REF'));
    expect((await box.run('upgrade', 'v2')).status).toBe(0);
    const config = configOf(repo.root, 'v2');
    expect(box.read('spec-matrix.json5')).toBe(config);
    box.write({ 'spec-matrix.json5': config.replace('specs: {', "specs: { other: { repo: 'x', ref: 'v1' },") });
    expect(await box.run('upgrade', 'v1')).toMatchObject(refusal('one of: other, wire'));
  });

  it('moves the pin and the mapping, and leaves the decisions open', async () => {
    const { repo, box, ids } = await pinned();
    const { status, stdout, stderr } = await box.run('upgrade', 'wire', 'v2');
    expect([status, stderr]).toEqual([0, '']);
    expect(stdout).toContain('3 requirements → 3: 1 unchanged (1 moved), 1 reworded, 1 removed, 1 new.');
    expect(stdout).toContain('path: spec/v1 → spec/v2');
    expect(box.read('spec-matrix.json5')).toBe(configOf(repo.root, 'v2'));
    const { findings, requirements } = (await box.run('check', '--json')).json;
    const added = requirements.find(({ text }) => text.includes('nonce')).id;
    expect(findings.map(({ code, id }) => [code, id])).toEqual([
      ['stale-id', ids[2]],
      ['needs-review', ids[1]],
      ['unmapped', added],
    ]);
    for (const kept of ['Remark 0.', 'Remark 1.', 'Remark 2.', added]) expect(box.read(MAPPING)).toContain(kept);
    expect(box.exists('requirements/baseline.json')).toBe(false);

    const after = contents(box.root);
    expect((await box.run('upgrade', 'wire', 'v2')).stdout).toContain('Nothing was changed.');
    expect(contents(box.root)).toEqual(after);
  });

  it('takes fixed findings out of the baseline, and adds none', async () => {
    const { box, ids } = await pinned();
    await box.write({ [MAPPING]: { version: 1, requirements: {} } }).run('check', '--update-baseline');
    await box.run('upgrade', 'wire', 'v2');
    const listed = box.readJson('requirements/baseline.json').findings.map(({ id }) => id);
    expect(listed).toEqual([ids[0]]);
  });

  it('writes nothing in a dry run, and reports what the real run does', async () => {
    const { box } = await pinned();
    const before = contents(box.root);
    const dry = await box.run('upgrade', 'wire', 'v2', '--dry-run', '--markdown');
    const { files, pages } = (await box.run('upgrade', 'wire', 'v2', '--dry-run', '--json')).json;
    expect(contents(box.root)).toEqual(before);
    expect((await box.run('upgrade', 'wire', 'v2', '--json')).json).toMatchObject({ files, pages });
    box.write({ 'old.json': before['requirements/wire.json'] });
    expect((await box.run('diff', '--base', 'old.json', '--markdown')).stdout).toBe(dry.stdout);
  });

  it.each([
    ['an unknown ref', ['v9'], {}, 'no tag, branch or commit "v9"'],
    ['a missing path', ['v2', '--path', 'nowhere'], {}, 'There is no "nowhere"'],
    ['pages with no requirements', ['v2', '--path', 'spec/empty'], {}, 'no requirements'],
    ['a mapping that cannot be read', ['v2'], { [MAPPING]: '{ version: 1, ' }, MAPPING],
    ['a file in the way', ['v2'], { 'spec-sources/wire/b.md': 'Mine.' }, 'in the way'],
    ['a page that someone added', ['v2'], { 'spec-sources/wire/c.md': 'Mine.' }, 'not in the lock'],
  ])('changes nothing on %s', async (_, args, files, message) => {
    const { box } = await pinned();
    const before = contents(box.write(files).root);
    const { status, stderr } = await box.run('upgrade', 'wire', ...args);
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(contents(box.root)).toEqual(before);
  });

  it('keeps the encoding and line ends of the configuration', async () => {
    const encode = (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');
    const { repo, box } = await pinned(encode);
    await box.run('upgrade', 'wire', 'v2');
    expect(readFileSync(box.path('spec-matrix.json5'))).toEqual(encode(configOf(repo.root, 'v2')));
  });

  it('keeps path, url and title where the new ref has no folder', async () => {
    const { repo, box } = await pinned();
    const { stderr } = await box.run('upgrade', 'wire', 'main');
    expect(stderr).toContain('The path stays "spec/v1"');
    expect(box.read('spec-matrix.json5')).toBe(configOf(repo.root, 'v1', 'main'));
    await box.run('upgrade', 'wire', 'main', '--path', 'spec/v2');
    expect(box.read('spec-matrix.json5')).toBe(configOf(repo.root, 'v2', 'main'));
  });
});

it.each([
  ['v1.2', 'v1.3', 'Wire 1.2, not 1.2.1 or 11.2', 'Wire 1.3, not 1.2.1 or 11.2'],
  ['v1', 'v2', 'dev1 v10 v1', 'dev1 v10 v2'],
  ['main', 'v2', 'The main spec', 'The main spec'],
  ['v1', 'abcdef123', 'Wire v1', 'Wire v1'],
])('renames only whole revision names, from %s to %s', (ref, next, title, expected) => {
  expect(settingsToTry({ name: 'a', location: '', repo: 'r', ref, title }, next)).toEqual([
    { ref: next, title: expected },
  ]);
});

it.each([
  ["{specs:{a:{ref:'x'}}}", "{specs:{a:{path: 'it\\'s', ref:'x'}}}"],
  ['{specs:{a:{\r\n\t"ref": "x", // Why.\r\n}}}', '{specs:{a:{\r\n\t"ref": "x", // Why.\r\n\t"path": "it\'s",\r\n}}}'],
])('adds a path in the style of %j', (text, expected) => {
  expect(withSettings(text, 'a', { path: "it's" })).toBe(expected);
});

it.each(['json', 'markdown'])('a dry run prints the whole %s report of the real run', async (format) => {
  const { box } = await pinned();
  const dry = await box.run('upgrade', 'v2', '--format', format, '--dry-run');
  const real = await box.run('upgrade', 'v2', '--format', format);
  expect(real.stdout).toContain('reuse a nonce');
  expect([dry.status, dry.stdout.replace('"dryRun": true', '"dryRun": false')]).toEqual([0, real.stdout]);
});
