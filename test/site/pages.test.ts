import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { toCsv } from '../../src/report/csv.js';
import { commitAll, git } from '../helpers/git.js';
import { musts, project, tested } from '../helpers/project.js';
import { CLOSES, wireProject } from '../report/wire-project.js';
import { builtSite, faultsOf, linksOf, marksOf, textOf } from './read-site.js';

const rowIds = (site) =>
  site.pages.get('matrix.html').flatMap((node) => (node.tagName === 'tr' && node.properties.id) || []);

test('each id is an anchor, and each link is relative and leads somewhere', async () => {
  const box = await wireProject();
  const site = await builtSite(box);
  expect([rowIds(site), faultsOf(site)]).toEqual([box.ids, []]);
  expect(site.files.filter((file) => site.read(file).includes(box.root))).toEqual([]);
  expect(site.matrix).toEqual((await box.run('check', '--json')).json);
});

test('text from specs, mappings, tests and reports stays text', async () => {
  const hostile = (word) => `</noscript></script><img src=x onerror=${word}>`;
  const box = await wireProject({
    files: {
      'spec/limits.md': '# Limits\n\nA client MAY send `<b>` or \\<img src=x onerror=sentence>.\n',
      'test/frames.test.ts': `test('${hostile('name')}', () => check());`,
      'report.xml': `<testsuite><testcase classname="test/frames.test.ts" name="${hostile('name').replaceAll('<', '&lt;')}"><failure message="${hostile('message').replaceAll('<', '&lt;')}"/></testcase></testsuite>`,
    },
  });
  const tests = [`test/frames.test.ts > ${hostile('name')}`];
  box.map({ status: 'partial', tests, reason: hostile('reason'), note: hostile('note'), issue: 'javascript:alert(1)' });
  const site = await builtSite(box, '--results', 'report.xml');
  const text = site.pages.get('matrix.html').map(textOf).join();
  for (const word of ['sentence', 'name', 'message', 'reason', 'note'])
    expect(text).toContain(`<img src=x onerror=${word}>`);
  expect([...site.pages.values()].flat().filter(({ properties }) => 'onError' in properties)).toEqual([]);
  expect(faultsOf(site)).toEqual([]);
});

test('a failed check writes no site unless forced, and then the site shows the findings', async () => {
  const box = await wireProject();
  box.map({ tests: ['frames.test.ts > gone'] });
  expect([(await box.run('site')).status, box.exists('matrix-site')]).toEqual([1, false]);
  const { status, json } = await box.run('site', '--force', '--out', 'public', '--json');
  expect([status, json.findings.map(({ code }) => code)]).toEqual([1, ['missing-test']]);
  expect(box.read('public/index.html')).toMatch(/The check failed[^]*missing-test/);
  expect(box.read('public/matrix.html')).toContain('missing-test');
});

test('several specs share a site, though their pages have one name', async () => {
  const box = await project(musts('open'), {
    config: { specs: { wire: { dir: 'spec' }, auth: { dir: 'auth' } } },
    files: { 'auth/main.md': '# Auth\n\nSee [the wire](../spec/main.md).\n\nThe server MUST ask.' },
  });
  const site = await builtSite(box);
  expect([rowIds(site).sort(), faultsOf(site)]).toEqual([[box.ids.ask, box.ids.open], []]);
  // Once in the whole site, and once in that of its spec.
  expect(marksOf(site).map(([id]) => id)).toEqual([box.ids.ask, box.ids.open, box.ids.ask, box.ids.open]);
  expect(linksOf(site.prose('spec/auth/main.html'))).toEqual([['the wire', '../../spec/wire/main.html']]);
});

test('a retired id keeps its anchor, and leads to its successor', async () => {
  const box = await project(['The server MUST close the stream after the last frame.', 'A proxy MAY sleep.']);
  box.write({ 'spec/main.md': '# Wire\n\nThe server MUST close the stream after the very last frame.' });
  await box.run('extract');
  const site = await builtSite(box);
  const item = (id) => site.pages.get('matrix.html').find(({ properties }) => properties.id === id);
  expect(textOf(item(box.ids.frame))).toContain(`is now ${rowIds(site)[0]}`);
  expect(textOf(item(box.ids.sleep))).toMatch(/A proxy MAY sleep.*removed/);
  expect(faultsOf(site)).toEqual([]);
});

test('a test links to its line at the built commit', async () => {
  const box = await project(musts('open', 'close'), {
    files: { 'test/deep/a b.test.ts': "\nit('rests', () => check());" },
  });
  box.map({ open: tested('opens', 'closes'), close: { tests: ['a b.test.ts > rests'] } });
  const config = box.readJson('spec-matrix.json5');
  commitAll(box.root);
  git(box.root, ['remote', 'add', 'origin', 'git@github.com:acme/origin.git']);
  git(box.root, ['commit', '-q', '--allow-empty', '-m', 'Later']);
  const commit = git(box.root, ['rev-parse', 'HEAD']);
  const lines = ['test/deep/a%20b.test.ts#L2', 'test/wire.test.ts#L3', 'test/wire.test.ts#L4'];
  for (const [repo, files] of [
    [undefined, 'https://github.com/acme/origin/blob'],
    ['https://gitlab.com/acme/sdk/wire.git', 'https://gitlab.com/acme/sdk/wire/-/blob'],
    ['https://codeberg.org/acme/wire', 'https://codeberg.org/acme/wire/src/commit'],
    ['https://bitbucket.org/acme/wire', 'https://bitbucket.org/acme/wire/src'],
    ['https://example.com/acme/wire', undefined],
  ]) {
    const site = await builtSite(box.write({ 'spec-matrix.json5': { ...config, site: { repo } } }));
    for (const file of ['matrix.html', 'tests.html']) {
      const links = linksOf(site.pages.get(file)).flatMap(([, href]) => (href.includes('.test.ts') ? href : []));
      expect(links.sort(), `${repo} ${file}`).toEqual(files ? lines.map((line) => `${files}/${commit}/${line}`) : []);
    }
  }
});

test('the site names the commit also where git ignores the configuration', async () => {
  const box = await wireProject({ files: { '.gitignore': 'spec-matrix.json5\n' } });
  const commit = commitAll(box.root);
  expect((await builtSite(box)).read('tests.html')).toContain(`<code title="${commit}">`);
});

test('the manual has a page for each file, linked to one another and to the spec', async () => {
  const box = await wireProject({
    config: { site: { manual: ['./docs/start.md', 'docs/more.md', 'docs/deep/more.md'] } },
    files: {
      'docs/start.md':
        '# Start\n\nYou MUST see [more](more.md#part), [deep](deep/more.md) and [frames](../spec/frames.md).',
      'docs/more.md': '# More\n\n## Part',
      'docs/deep/more.md': '# Deep',
    },
  });
  const site = await builtSite(box);
  expect(linksOf(site.prose('docs/start.html'))).toEqual([
    ['more', '../docs/docs-more.md.html#part'],
    ['deep', '../docs/docs-deep-more.md.html'],
    ['frames', '../spec/wire/frames.html'],
  ]);
  expect([marksOf(site).map(([id]) => id), faultsOf(site)]).toEqual([box.ids, []]);
});

test('CSV quotes what needs it, and formulas stay text', async () => {
  const box = await wireProject();
  box.map({ status: 'partial', tests: [CLOSES], reason: '=SUM(1,"2")', note: '@a', issue: '-1' });
  const [row] = (await box.run('check', '--json')).json.requirements;
  expect(toCsv([{ ...row, verdicts: { a: 'passed' } }], ['a', 'b']).split('\r\n')).toEqual([
    'id,spec,page,section,level,parties,text,context,status,verdict,a,b,tests,reason,note,issue,url,introduces,sameAs,origin,exported',
    expect.stringContaining(`,partial,,passed,,${CLOSES},"'=SUM(1,""2"")",'@a,'-1,`),
    '',
  ]);
});

test('the scripts stay within 50 kB gzipped, data aside', async () => {
  const site = await builtSite(await wireProject());
  const scripts = site.files.filter((file) => file.endsWith('.js') && file !== 'data.js');
  expect(scripts).not.toEqual([]);
  expect(scripts.reduce((sum, file) => sum + gzipSync(site.read(file)).length, 0)).toBeLessThanOrEqual(50_000);
  expect(
    [...site.pages.values()]
      .flat()
      .filter((node) => node.tagName === 'script' && node.properties.type !== 'application/json' && textOf(node)),
  ).toEqual([]);
});
