import { readdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { replaceOwnFiles } from '../../src/report/site/own-files.js';
import { sandbox } from '../helpers/sandbox.js';
import { wireProject } from '../report/wire-project.js';

const build = (box, files) =>
  replaceOwnFiles(box.root, new Map(Object.entries(files).map(([file, text]) => [file, Buffer.from(text)])));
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
