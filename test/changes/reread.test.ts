import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { standsInSource } from '../../src/changes/match-reread.js';
import { nextHistory } from '../../src/changes/retire.js';
import { packageFile } from '../../src/files/package.js';
import { commitAll } from '../helpers/git.js';
import { sandbox } from '../helpers/sandbox.js';
import { upstream } from '../pin/upstream.js';

const FILE = 'requirements/wire.json';
const fixture = (name, file) => readFileSync(packageFile(`test/fixtures/first-reading/${name}/${file}`), 'utf8');

/** A project as the first release left it, with an entry for each sentence. */
function released(name) {
  const stored = JSON.parse(fixture(name, 'wire.json'));
  const page = `spec/${stored.source.pages[0].file}`;
  const entries = stored.requirements.map(({ id }) => [id, { status: 'app', reason: 'Theirs.' }]);
  const box = sandbox({
    'spec-matrix.json5': { version: 1, specs: { wire: { dir: 'spec' } } },
    [page]: fixture(name, stored.source.pages[0].file),
    [FILE]: stored,
    'requirements/wire.mapping.json5': { version: 1, requirements: Object.fromEntries(entries) },
  });
  return {
    ...box,
    stored,
    page,
    edit: (from, to) => box.write({ [page]: box.read(page).replace(from, to) }),
    codes: async () => (await box.run('check', '--json')).json.findings.map(({ code }) => code).sort(),
  };
}

describe('a file of the first release', () => {
  it('passes check and --check as it is, and extract then renews it with no history', async () => {
    const box = released('small');
    box.write({ 'docs/conformance-matrix.md': fixture('small', 'matrix.txt') });
    expect(await box.codes()).toEqual([]);
    expect((await box.run('--check')).status).toBe(0);
    box.write({ 'docs/conformance-matrix.md': fixture('small', 'matrix.txt').replace('Theirs', 'Ours') });
    expect((await box.run('--check')).status).toBe(1);
    await box.run('extract');
    expect(box.readJson(FILE)).toMatchObject({ retired: [], requirements: [{ introduces: [{ kind: 'code' }] }, {}] });
    expect(await box.codes()).toEqual([]);
  });

  it.each([{ text: 'It MUST stay.' }, { level: 'MAY' }, { id: 'wire-00000000' }, { line: 1, endLine: 1 }])(
    'is out of date after the hand edit %j',
    async (edit) => {
      const box = released('small');
      Object.assign(box.stored.requirements[1], edit);
      box.write({ [FILE]: box.stored });
      expect(await box.codes()).toContain('out-of-date');
    },
  );

  it('learns from git, or from the pin, that a block has changed since', async () => {
    const box = released('small');
    commitAll(box.root);
    box.edit('32002', '32602');
    expect(await box.codes()).toEqual(['needs-review', 'out-of-date']);

    const pinned = released('small');
    const repo = upstream({ 'spec/main.md': pinned.read(pinned.page) });
    repo.commit({ 'spec/main.md': box.read(box.page) });
    repo.git('tag', 'v2');
    pinned.write({
      'spec-matrix.json5': { version: 1, specs: { wire: { repo: repo.root, ref: 'v1', path: 'spec' } } },
    });
    await pinned.run('pin');
    const { repo: from, ref, commit, path } = pinned.readJson('spec-sources/wire.lock.json');
    const source = { repo: from, ref, commit, path, pages: pinned.stored.source.pages };
    pinned.write({ [FILE]: { ...pinned.stored, source } });
    expect(await pinned.codes()).toEqual([]);
    expect((await pinned.run('upgrade', 'v2')).stdout).toContain('-[-32002-]{+32602+}');
    expect(await pinned.codes()).toEqual(['needs-review']);
  });

  it.each([
    'table',
    'abbreviation-cuts-sentence',
    'hugo-inline-shortcode',
    'hugo-shortcode-link',
    'inline-math',
    'myst-options-and-labels',
    'sentence-starts-lower-case',
    'spec-up-term-references',
  ])('needs no review for the new reading of %s', async (name) => {
    const box = released(name);
    await box.run('extract');
    const lost = box.readJson(FILE).retired.filter(({ change }) => change !== 'moved');
    // A comment of MyST was taken for a sentence.
    expect(lost.filter(({ text }) => !text.startsWith('%'))).toEqual([]);
  });

  it('still needs review for an edit', async () => {
    const box = released('hugo-shortcode-link');
    box.edit('after a drop', 'after a second drop');
    await box.run('extract');
    expect(await box.codes()).toEqual(['needs-review']);
  });
});

it('catches a hand edit of any field where there is a digest', async () => {
  const box = released('small');
  await box.run('extract');
  const file = box.readJson(FILE);
  box.write({ [FILE]: { ...file, digest: { ...file.digest, extractor: 1 } } });
  expect(await box.codes()).toEqual([]);
  file.requirements[1].context = 'Mine.';
  box.write({ [FILE]: { ...file, digest: { ...file.digest, extractor: 1 } } });
  expect(await box.codes()).toEqual(['out-of-date']);
});

describe('one line, read twice', () => {
  const read = (prefix, texts) =>
    texts.map((text, at) => {
      const keywords = text.match(/MUST NOT|MUST|MAY/g);
      const level = keywords.find((word) => word !== 'MAY') ?? 'MAY';
      return { id: `${prefix}${at}`, page: 'a', line: 1, endLine: 1, section: [], level, keywords, text };
    });
  const changes = (source, before, after) => {
    const file = { requirements: read('old', before), source: { pages: [] }, retired: [] } as never;
    const now = { requirements: read('new', after), source: { pages: [] } } as never;
    const { retired } = nextHistory(file, now, { isUnedited: standsInSource(() => source), comparesReferents: false });
    return retired.map(({ change, successor }) => (change === 'moved' ? successor : 'review'));
  };

  it('follows markup that left, a cut that is fixed, and a row that gained its label', () => {
    expect(changes('{{% x %}} A hub MUST go.', ['{{% x %}} A hub MUST go.'], ['A hub MUST go.'])).toEqual(['new0']);
    const whole = 'A hub MUST follow Chap. 4 of it.';
    expect(changes(whole, ['A hub MUST follow Chap.'], [whole])).toEqual(['new0']);
    expect(changes('| MUST | Greet |', ['MUST'], ['MUST: Greet'])).toEqual(['new0']);
  });

  it('lets only the first part of its level follow a split', () => {
    const parts = ['A peer MAY retry.', 'gzip MUST be inflated.', 'br MUST be refused.'];
    expect(changes(parts.join(' '), [parts.join(' ')], parts)).toEqual(['new1']);
  });

  it('asks for review of a sentence that gains a key word', () => {
    const whole = 'A hub MUST follow Chap. 4, and MUST log it.';
    expect(changes(whole, ['A hub MUST follow Chap.'], [whole])).toEqual(['review']);
  });

  it.each([
    ['Hubs MUST close all idle streams.'],
    ['Hubs MUST close streams.'],
    ['Idle Hubs MUST close all streams.'],
    ['Hubs MUST close all streams, if idle.'],
    ['Hubs MUST close ~~all~~ streams.', 'Hubs MUST close streams.'],
    ['Hubs MUST close. They drain all streams.', 'Hubs MUST close.'],
  ])('takes %j for an edit', (source, text = source) => {
    expect(changes(source, ['Hubs MUST close all streams.'], [text])).toEqual(['review']);
  });
});
