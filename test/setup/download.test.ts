import { expect, test } from 'vitest';
import { linksOf } from '../../src/check/spec-urls.js';
import { sha256 } from '../../src/files/hash.js';
import { newSpec } from '../../src/setup/new-spec.js';
import { runIn, sandbox } from '../helpers/sandbox.js';
import { proxies, redirect, webServer } from '../helpers/web.js';

const FIRST = '# Wire\n\n## Frames\n\nA peer MUST close an idle link after ten seconds.\n\nA peer MAY ping.\n';
const SECOND = FIRST.replace('ten seconds', 'twenty seconds');
const PAGE = 'spec-sources/wire/wire.md';
const LOCK = 'spec-sources/wire.lock.json';

async function start(routes = { '/wire.md': FIRST }) {
  const site = await webServer(routes);
  const box = sandbox({ 'a.test.js': "test('closes', () => { expect(1).toBe(1); });\n" });
  const run = (...argv) => runIn(box.root, argv, { env: proxies() });
  return { site, box, run };
}

/** A project with its first sentence mapped. */
async function mapped(path = '/wire.md') {
  const { site, box, run } = await start({ [path]: FIRST });
  expect(await run('init', '--download', site.origin + path, '--name', 'wire')).toMatchObject({ status: 0 });
  const [{ id }] = box.readJson('requirements/wire.json').requirements;
  expect(await run('map', id, '--test', 'a.test.js > closes')).toMatchObject({ status: 0 });
  return { site, box, run, id };
}

const codes = async (run) => (await run('check', '--json')).json.findings.map(({ code }) => code);

test('a download is pinned by its hash, and outputs name its origin with no network', async () => {
  const { site, box, run } = await mapped();
  const origin = { download: `${site.origin}/wire.md`, sha256: sha256(FIRST) };
  expect(box.readJson(LOCK)).toEqual({ version: 1, ...origin, files: { 'wire.md': origin.sha256 } });
  expect(box.read(PAGE)).toBe(FIRST);
  const { specs, requirements } = (await run('check', '--json')).json;
  expect(specs[0]).toMatchObject(origin);
  expect(requirements[0].url).toBe(`${origin.download}#frames`);
  await run();
  box.write({ 'r.tap': 'TAP version 13\nok 1 - closes\n1..1\n' });
  await run('attest', '--results', 'r.tap', '--out', 'out.json');
  for (const text of [box.read('docs/conformance-matrix.md'), atob(box.readJson('out.json').payload)])
    for (const value of Object.values(origin)) expect(text).toContain(value);
  expect((await run('verify', 'out.json')).stdout).toContain(origin.sha256);
  expect(await run('pin')).toMatchObject({ status: 0, stdout: expect.stringContaining('already at') });
  expect(site.requests).toHaveLength(1);
});

test('pin restores the locked bytes, and refuses others', async () => {
  const { site, box, run } = await mapped();
  box.write({ [PAGE]: FIRST.replaceAll('\n', '\r\n') });
  expect(await codes(run)).toEqual([]);
  box.write({ [PAGE]: SECOND });
  expect(await codes(run)).toContain('pin-mismatch');
  expect((await run('pin')).stdout).toContain('Restored 1 file');
  expect(box.read(PAGE)).toBe(FIRST);

  box.remove(PAGE);
  site.routes['/wire.md'] = SECOND;
  const lock = box.read(LOCK);
  const refused = await run('pin');
  expect(refused.status).toBe(2);
  for (const part of [sha256(FIRST), sha256(SECOND), 'spec-matrix upgrade wire'])
    expect(refused.stderr).toContain(part);
  expect([box.exists(PAGE), box.read(LOCK)]).toEqual([false, lock]);
  box.write({ 'saved.bin': FIRST });
  expect((await run('pin', '--from', 'saved.bin')).status).toBe(0);
  expect(box.read(PAGE)).toBe(FIRST);
  expect((await run('pin', '--update')).stdout).toContain('Moved wire');
});

test.each(['new bytes', 'a new URL'])('upgrade takes %s, and carries the mapping', async (kind) => {
  const { site, box, run } = await mapped();
  const path = kind === 'new bytes' ? '/wire.md' : '/next/spec.md';
  site.routes[path] = SECOND;
  expect((await run('diff', site.origin + path)).stdout).toContain('twenty');
  expect(box.read(PAGE)).toBe(FIRST);
  expect(await run('upgrade', ...(kind === 'new bytes' ? [] : [site.origin + path]))).toMatchObject({ status: 0 });
  expect(box.readJson(LOCK)).toMatchObject({ download: site.origin + path, sha256: sha256(SECOND) });
  expect(box.read('spec-matrix.json5')).toContain(`download: '${site.origin}${path}', //`);
  expect(await codes(run)).toEqual(['needs-review']);
  expect((await run('diff', '--json')).stdout).toContain(sha256(FIRST));
  expect((await run('upgrade')).stdout).toContain('Nothing was changed');
});

test('downloads are kept as revisions', async () => {
  const { site, box, run } = await mapped('/draft-wire-05.md');
  Object.assign(site.routes, { '/draft-wire-06.md': FIRST, '/draft-wire-07.md': `${FIRST}\nSee above.\n` });
  expect(await run('upgrade', `${site.origin}/draft-wire-06.md`, '--keep')).toMatchObject({ status: 0 });
  expect(await run('upgrade', `${site.origin}/draft-wire-07.md`)).toMatchObject({ status: 0 });
  for (const name of ['05', '07'])
    expect(box.readJson(`spec-sources/wire@draft-${name}.lock.json`).download).toContain(`wire-${name}.md`);
  expect(await codes(run)).toEqual([]);
  expect(await run('upgrade', '--drop', 'draft-05')).toMatchObject({ status: 0 });
  expect(await codes(run)).toEqual([]);
});

test('an RFC is named as people type it', async () => {
  const download = 'https://www.rfc-editor.org/rfc/rfc791.txt';
  for (const preset of ['rfc791', 'RFC 791', 'RFC-0791', 'rfc791.txt'])
    expect(newSpec('.', { preset })).toEqual({ name: 'rfc791', spec: { title: 'RFC 791', download } });
  expect(linksOf(undefined, { download }).pageTemplate({})).toBe('https://www.rfc-editor.org/rfc/rfc791.html#{anchor}');
  const proxy = await webServer();
  const box = sandbox();
  const { status, stderr } = await runIn(box.root, ['init', 'RFC', '791'], {
    env: proxies({ https_proxy: proxy.origin }),
  });
  expect([status, proxy.requests]).toEqual([2, [{ url: 'CONNECT www.rfc-editor.org:443' }]]);
  expect(stderr).toContain(`Cannot download ${download}`);
});

test.each([
  ['/wire?rev=2', FIRST, 'wire.md'],
  ['/get?file=wire.txt', FIRST, 'wire.txt'],
  ['/wire/1.2/', 'A peer MUST close.\n', 'wire.txt'],
  ['/wire/latest', redirect('/a.markdown'), 'wire.markdown'],
])('the format of %s is found', async (path, route, page) => {
  const { site, box, run } = await start({ [path]: route, '/a.markdown': FIRST });
  expect((await run('init', '--download', site.origin + path)).status).toBe(0);
  expect(Object.keys(box.readJson(LOCK).files)).toEqual([page]);
});

test.each([
  ['<!DOCTYPE html><title>Sign in</title>You MUST sign in.', 'a web page, "Sign in"'],
  ['404 Not Found\nIt may have moved.', 'no key word such as MUST: "404 Not Found"'],
  ['%PDF-1.7 MUST', 'a PDF'],
  ['', 'an empty file'],
])('what is no spec is named, and changes nothing: %s', async (body, message) => {
  const { site, box, run } = await mapped();
  site.routes['/wire.md'] = body;
  expect(await run('upgrade')).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(box.read(PAGE)).toBe(FIRST);
});

test('a download may have no key word if allowEmpty says so, but may be no error page', async () => {
  const { site, box, run } = await start({ '/wire.md': '404 Not Found\n' });
  const wire = { download: `${site.origin}/wire.md`, allowEmpty: true };
  box.write({ 'spec-matrix.json5': { version: 1, specs: { wire } } });
  expect(await run('pin')).toMatchObject({ status: 2, stderr: expect.stringContaining('"404 Not Found"') });
  site.routes['/wire.md'] = '# Terms\n\nA frame is a unit of data.\n';
  expect(await run('pin')).toMatchObject({ status: 0 });
  expect(box.read(PAGE)).toBe(site.routes['/wire.md']);
});

test('credentials reach no file and no message', async () => {
  const { site, box, run } = await start({ '/wire.md?v=1&token=hush': FIRST });
  const url = `http://me:hush@${site.host}/wire.md?v=1&token=hush`;
  const outputs = [await run('init', '--download', url.replace('wire', 'gone')), await run('init', '--download', url)];
  expect(box.readJson(LOCK).download).toBe(`${site.origin}/wire.md?v=1`);
  const config = box.read('spec-matrix.json5');
  box.write({ 'spec-matrix.json5': config.replace(`${site.origin}/wire.md?v=1`, url) }).remove(PAGE);
  site.routes['/b.md'] = FIRST;
  for (const argv of [['pin'], ['check', '--json'], ['upgrade'], ['upgrade', `http://me:hush@${site.host}/b.md`]])
    outputs.push(await run(...argv));
  const moved = box.read('spec-matrix.json5');
  box.write({ 'spec-matrix.json5': config.replace(`${site.origin}/wire.md?v=1`, url) });
  outputs.push(await run('check'), await run('pin', url));
  box.write({ 'spec-matrix.json5': moved });
  expect(outputs.map(({ status }) => status)).toEqual([2, 0, 0, 0, 0, 0, 1, 2]);
  const files = [LOCK, 'requirements/wire.json', 'spec-matrix.json5'].map(box.read);
  expect([config, ...files, ...outputs.map(({ output }) => output)].join()).not.toContain('hush');
});

test('a URL where a path belongs says what to do', async () => {
  const { site, box, run } = await start();
  const url = `${site.origin}/wire.md`;
  for (const argv of [
    ['init', url],
    ['init', '--dir', url],
    ['extract', '--spec', url],
  ])
    expect(await run(...argv)).toMatchObject({ status: 2, stderr: expect.stringContaining('init --download URL') });
  box.write({ 'spec-matrix.json5': { version: 1, specs: { wire: { dir: url } } } });
  expect((await run('check')).stderr).toMatch(/URL where a path belongs[^]*download/);
  expect(site.requests).toEqual([]);
});

test('init --add keeps the comments, the mapping and what the baseline means', async () => {
  const { site, box, run } = await mapped();
  const [, { id }] = box.readJson('requirements/wire.json').requirements;
  const baseline = { version: 1, findings: [{ code: 'gap', id: 'wire-00000000' }] };
  const config = box
    .read('spec-matrix.json5')
    .replace('version: 1,', 'version: 1, /* ours */')
    .replaceAll('\n', '\r\n');
  box.write({
    'requirements/baseline.json': baseline,
    'spec-matrix.json5': config,
    'docs/hub/a.md': 'A hub MUST hum.\n',
  });
  const [before, mapping] = [await codes(run), box.read('requirements/wire.mapping.json5')];
  expect(before).toContain('unmapped');

  site.routes['/link.md'] = 'A link MUST be up.\n';
  expect((await run('init', '--add', '--download', `${site.origin}/link.md`)).stderr).toBe('');
  await runIn(box.path('docs'), ['init', '--add', '--dir', 'hub']);
  const { specs, baselined } = (await run('check', '--json')).json;
  expect(specs.map(({ name }) => name)).toEqual(['wire', 'link', 'hub']);
  expect(baselined.map((one) => one.id.slice(0, -9)).sort()).toEqual(['hub', 'link']);
  expect(await codes(run)).toEqual(before);
  expect(box.read('requirements/baseline.json')).not.toContain(id);
  expect(box.read('requirements/wire.mapping.json5')).toBe(mapping);
  expect(box.read('spec-matrix.json5').replace(/ {4}link: \{[^]*\r\n {4}\},\r\n/, '')).toBe(config);
  expect((await run('init', '--add', '--dir', 'docs/hub')).stderr).toContain('already a spec "hub"');
});
