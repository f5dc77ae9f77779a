import { readdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { replaceOwnFiles } from '../../src/report/site/own-files.js';
import { sandbox } from '../helpers/sandbox.js';
import { CLOSES, wireProject } from './wire-project.js';

const PAGES = ['index.html', 'matrix.html'];
const captures = (html, pattern) => [...html.matchAll(pattern)].map((match) => match[1]);

test('each id is an anchor, and each link is relative and leads somewhere', async () => {
  const box = await wireProject();
  expect((await box.run('site')).status).toBe(0);
  const read = (page) => box.read(`matrix-site/${page}`);
  expect(captures(read('matrix.html'), /<tr id="(.*?)"/g)).toEqual(box.ids);
  for (const page of PAGES) {
    for (const link of captures(read(page), /<a [^>]*href="(.*?)"/g)) {
      const [file, anchor] = link.split('#');
      expect(PAGES).toContain(file || page);
      if (anchor) expect(read(file || page)).toContain(` id="${anchor}"`);
    }
    expect(read(page)).not.toMatch(/<script|\ssrc=|url\(|@import|<link (?!rel="icon" href="data:,")/);
    expect(read(page)).not.toContain(box.root);
  }
});

test('text from specs and mappings stays text', async () => {
  const box = await wireProject({ files: { 'spec/limits.md': 'A client MAY send `<b>` or \\<img src=x>.\n' } });
  box.map({ tests: [CLOSES], note: '<script>alert(1)</script>', issue: 'javascript:alert(1)' });
  expect((await box.run('site')).status).toBe(0);
  const html = box.read('matrix-site/matrix.html');
  expect(html).toContain('A client MAY send <code>&lt;b&gt;</code> or &lt;img src=x&gt;.');
  expect(html).toContain('&lt;script&gt;alert(1)');
  expect(html).not.toMatch(/<script|<img|href="javascript/);
});

test('a failed check writes no site unless forced, and then the site shows the findings', async () => {
  const box = await wireProject();
  box.map({ tests: ['frames.test.ts > gone'] });
  expect([(await box.run('site')).status, box.exists('matrix-site')]).toEqual([1, false]);
  const { status, json } = await box.run('site', '--force', '--out', 'public', '--json');
  expect([status, json.findings.map(({ code }) => code)]).toEqual([1, ['missing-test']]);
  for (const page of PAGES) expect(box.read(`public/${page}`)).toMatch(/The check failed[^]*missing-test/);
});

const build = (box, files) => replaceOwnFiles(box.root, new Map(Object.entries(files)));
const listing = (box) => readdirSync(box.root, { recursive: true }).sort();

test('a rebuild removes its own stale files, and no others', () => {
  const box = sandbox({ CNAME: 'example.com' });
  build(box, { 'index.html': '1', 'old/page.html': '1', 'edited.html': '1' });
  box.write({ 'edited.html': 'mine now' });
  build(box, { 'index.html': '2' });
  expect(listing(box)).toEqual(['.spec-matrix-site.json', 'CNAME', 'edited.html', 'index.html']);
  expect(box.read('index.html')).toBe('2');
});

test('a file of another in the way stops the build before it writes', async () => {
  const box = await wireProject({ files: { 'public/matrix.html': 'mine' } });
  const { status, stderr } = await box.run('site', '--out', 'public', '--force');
  expect([status, readdirSync(box.path('public')), box.read('public/matrix.html')]).toEqual([
    2,
    ['matrix.html'],
    'mine',
  ]);
  expect(stderr).toContain('public/matrix.html');
});

test('an edited page is not overwritten, while one with other line ends is', () => {
  const box = sandbox();
  build(box, { 'index.html': 'a\n' });
  build(box.write({ 'index.html': 'a\r\n' }), { 'index.html': 'b\n' });
  expect(() => build(box.write({ 'index.html': 'mine' }), { 'index.html': 'c\n' })).toThrow('would overwrite');
});

test('nothing outside the folder is removed, through the manifest or through a link', () => {
  const [box, outside] = [sandbox(), sandbox({ 'page.html': '1' })];
  build(box, { 'old/page.html': '1' });
  box.remove('old');
  symlinkSync(outside.root, box.path('old'), 'junction');
  build(box, {});
  expect(listing(outside)).toEqual(['page.html']);
  box.write({ '.spec-matrix-site.json': { version: 1, files: [{ file: '../page.html', sha256: '' }] } });
  expect(() => build(box, {})).toThrow('unreadable');
});
