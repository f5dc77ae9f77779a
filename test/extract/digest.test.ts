import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { extractPages } from '../../src/extract/extract-pages.js';
import { commitAll, git } from '../helpers/git.js';
import { runIn, sandbox } from '../helpers/sandbox.js';

vi.mock('../../src/extract/extract-pages.js', { spy: true });

const FILE = 'requirements/wire.json';
const PAGE = '# Wire\n\nA hub MUST hum.\n';
const config = (wire) => ({ 'spec-matrix.json5': { version: 1, specs: { wire } } });

async function extracted(page = PAGE) {
  const box = sandbox({ ...config({ dir: 'spec' }), 'spec/main.md': page });
  await runIn(box.root, ['extract']);
  return box;
}

/** Runs without a cache. An unmapped requirement is beside the point here. */
async function cold(box, command = ['check']) {
  rmSync(join(box.root, '.spec-matrix'), { recursive: true, force: true });
  vi.mocked(extractPages).mockClear();
  const { findings } = JSON.parse((await runIn(box.root, [...command, '--json'])).stdout);
  return {
    parsed: vi.mocked(extractPages).mock.calls.length > 0,
    findings: findings
      .filter(({ code }) => code !== 'unmapped')
      .map(({ code, file, line }) => `${code} ${file}:${line}`),
  };
}

const SKIPPED = { parsed: false, findings: [] };
const PARSED = { parsed: true, findings: [] };
const STALE = { parsed: true, findings: [`out-of-date ${FILE}:1`] };

describe('the digest', () => {
  it('spares check the parsing, also after a formatter and with CRLF', async () => {
    const box = await extracted();
    expect(await cold(box)).toEqual(SKIPPED);
    const reversed = Object.fromEntries(Object.entries(box.readJson(FILE)).reverse());
    box.write({ [FILE]: `\ufeff${JSON.stringify(reversed)}\r\n`, 'spec/main.md': PAGE.replaceAll('\n', '\r\n') });
    expect(await cold(box)).toEqual(SKIPPED);
  });

  it('holds for a pinned spec until the lock names another commit', async () => {
    const upstream = sandbox({ 'spec/main.md': PAGE, LICENSE: 'Free.\n' });
    commitAll(upstream.root);
    git(upstream.root, ['tag', 'v1']);
    git(upstream.root, ['commit', '--allow-empty', '--message', 'Change nothing']);
    git(upstream.root, ['tag', 'v2']);
    const box = sandbox(config({ repo: upstream.root, ref: 'v1', path: 'spec' }));
    for (const command of ['pin', 'extract']) await runIn(box.root, [command]);
    expect(await cold(box)).toEqual(SKIPPED);
    box.write(config({ repo: upstream.root, ref: 'v2', path: 'spec' }));
    await runIn(box.root, ['pin']);
    expect(await cold(box)).toEqual(STALE);
  });

  it('does not hold for other pages, options or another folder', async () => {
    for (const change of [
      { 'spec/main.md': `${PAGE}\nIt MUST NOT buzz.\n` },
      { 'spec/more.md': 'A lamp MAY glow.\n' },
      config({ dir: 'spec', parties: { device: ['hub'] } }),
      { ...config({ dir: 'copy' }), 'copy/main.md': PAGE },
    ]) {
      const box = await extracted();
      box.write(change);
      expect(await cold(box)).toEqual(STALE);
    }
  });

  it('does not hold for the same parties in another order', async () => {
    const box = sandbox({ ...config({ dir: 'spec', parties: { a: ['hub'], b: ['hub'] } }), 'spec/main.md': PAGE });
    await runIn(box.root, ['extract']);
    expect(await cold(box)).toEqual(SKIPPED);
    box.write(config({ dir: 'spec', parties: { b: ['hub'], a: ['hub'] } }));
    expect(await cold(box)).toEqual(STALE);
  });

  it('lets a spec with no requirements pass only while it has allowEmpty', async () => {
    const box = sandbox({ ...config({ dir: 'spec', allowEmpty: true }), 'spec/main.md': '# Wire\n' });
    await runIn(box.root, ['extract']);
    expect(await cold(box)).toEqual(SKIPPED);
    box.write(config({ dir: 'spec' }));
    const { status, stderr } = await runIn(box.root, ['check']);
    expect([status, stderr]).toEqual([2, expect.stringContaining('The spec has no requirements')]);
  });

  it('hides no hand edit', async () => {
    const box = await extracted();
    const file = box.readJson(FILE);
    const other = (await extracted(PAGE.replace('MUST', 'MAY'))).readJson(FILE);
    for (const edited of [
      { ...file, requirements: [{ ...file.requirements[0], level: 'MAY' }] },
      { ...file, requirements: [] },
      { ...file, source: { ...file.source, dir: 'other' } },
      // As a merge may leave it.
      { ...other, digest: { ...other.digest, pages: file.digest.pages } },
      { ...other, digest: { ...file.digest, content: other.digest.content } },
    ]) {
      box.write({ [FILE]: edited });
      expect(await cold(box)).toEqual(STALE);
    }
  });

  it('does not spare extract --check the parsing', async () => {
    expect(await cold(await extracted(), ['extract', '--check'])).toEqual(PARSED);
  });

  it.each(['<!--', '```'])('keeps the finding for an unclosed %s', async (opening) => {
    const box = await extracted(`${PAGE}\n${opening}\n\nIt MUST NOT buzz.\n`);
    const findings = ['unread-page spec/main.md:5'];
    expect(await cold(box)).toEqual({ parsed: false, findings });
    const file = box.readJson(FILE);
    box.write({ [FILE]: { ...file, digest: { ...file.digest, unclosed: undefined } } });
    expect(await cold(box)).toEqual({ parsed: true, findings });
  });

  it('fails no check when it alone differs, and extract renews it', async () => {
    const box = await extracted();
    const file = box.readJson(FILE);
    const ofOtherCode = { [FILE]: { ...file, digest: { ...file.digest, seal: '0'.repeat(64) } } };
    for (const change of [ofOtherCode, { 'spec/main.md': `${PAGE}\nThat is all.\n` }]) {
      box.write(change);
      expect([await cold(box), await cold(box, ['extract', '--check'])]).toEqual([PARSED, PARSED]);
      expect((await runIn(box.root, ['extract'])).stdout).toContain('written');
      expect(await cold(box)).toEqual(SKIPPED);
    }
  });
});
