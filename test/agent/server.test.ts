import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { BASELINE, MAPPING, musts, project, ref, tested } from '../helpers/project.js';
import { sandbox } from '../helpers/sandbox.js';
import { junit } from '../results/junit.js';
import { COMMAND, connect } from './connect.js';
import { contents } from '../pin/upstream.js';

describe('the MCP server', () => {
  it.each(['2026-07-28', '2025-11-25'])(
    'answers the official client with every reading tool, at %s',
    async (revision) => {
      const box = await project(musts('open', 'close', 'leave'));
      const { client, call } = await connect(box.root, { revision });
      const { open, close } = box.ids;
      const files = () => Object.entries(contents(box.root)).filter(([file]) => !file.startsWith('.spec-matrix'));
      const before = files();
      expect(client.getNegotiatedProtocolVersion()).toBe(revision);
      expect(await call('check', { limit: 1 })).toMatchObject({
        ok: false,
        total: 3,
        nextOffset: 1,
        findings: [{ code: 'unmapped', id: open }],
      });
      expect(await call('list', { status: ['unmapped'], offset: 1, limit: 1 })).toMatchObject({
        total: 3,
        requirements: [{ id: close }],
      });
      expect(await call('show', { id: open.slice(0, -2) })).toMatchObject({
        requirement: { text: 'The server MUST open.' },
      });
      expect(await call('search_tests', { query: 'closes' })).toMatchObject({ tests: [{ ref: ref('closes') }] });
      expect((await call('suggest', { id: close })).suggestions[0].ref).toBe(ref('closes'));
      expect(await call('diff')).toMatchObject({ specs: [{ spec: 'wire' }] });
      expect(await call('grade', { profile: 'strict' })).toMatchObject({
        basis: 'claimed',
        compliance: 'FAIL',
        profile: { passed: false },
      });
      expect((await call('profiles')).profiles).toContainEqual({ name: 'strict', minimum: 85 });
      expect(files()).toEqual(before);
    },
  );

  it('gives each tool an output schema and an honest hint, and tells the agent to read tests', async () => {
    const { tools, call } = await connect(sandbox().root);
    expect(tools.filter(({ outputSchema }) => outputSchema?.type !== 'object')).toEqual([]);
    expect(tools.filter(({ annotations }) => !annotations.readOnlyHint).map(({ name }) => name)).toEqual([
      'map',
      'accept',
    ]);
    const told = tools.filter(({ description }) => /read (it|each test) before you cite/i.test(description));
    expect(told.map(({ name }) => name)).toEqual(['search_tests', 'suggest', 'map']);
    expect(await call('check')).toContain('spec-matrix init');
  });

  it('sees the failures of the configured reports', async () => {
    const files = { 'junit.xml': junit({ opens: 'failed' }), 'other.xml': junit({ opens: 'passed' }) };
    const box = await project(musts('open'), { config: { results: ['junit.xml'] }, files });
    box.map({ open: tested('opens') });
    const { call } = await connect(box.root);
    const answers = async (input) => [(await call('check', input)).ok, (await call('grade', input)).compliance];
    expect([await answers({}), await answers({ results: [] })]).toEqual([
      [false, 'FAIL'],
      [true, 'PASS'],
    ]);
    expect(await call('check', { code: 'test-faild' })).toContain('test-failed');
    expect(await answers({ results: ['other.xml'] })).toEqual([true, 'PASS']);
    expect(await call('grade', { results: ['other.xml'] })).toMatchObject({ basis: 'results' });
  });

  it('maps with the validation of the command, loses no parallel call, and never writes the baseline', async () => {
    const box = await project(musts('open', 'close'));
    await box.run('check', '--update-baseline');
    const [baseline, { call }, { open, close }] = [box.read(BASELINE), await connect(box.root), box.ids];
    expect(await call('map', { id: open, tests: [ref('sleeps')] })).toContain('is skipped');
    for (const [input, message] of [
      [{ id: 'wire-zz', note: 'x' }, 'no requirement'],
      [{ tests: [ref('flies')] }, 'no test'],
      [{ tests: ['wire.test.ts > turns'] }, 'names 2 tests'],
      [{ status: 'partial', reason: 'x' }, 'needs a test'],
      [{ sameAs: open }, 'sameAs loop'],
    ])
      expect(await call('map', { id: open, ...input })).toContain(message);
    expect([await call('map', { id: open, status: 'app' }), box.exists(MAPPING)]).toEqual([
      expect.stringContaining('reason'),
      false,
    ]);
    await Promise.all([
      call('map', { id: open, tests: ['wire.test.ts > opens'] }),
      call('map', { id: close, status: 'app', reason: 'Theirs.' }),
    ]);
    expect([(await box.check()).statuses, box.read(BASELINE)]).toEqual([{ open: 'tested', close: 'app' }, baseline]);
  });

  it('accepts a rewording in the mapping, but edits neither a test nor the baseline', async () => {
    const box = await project(musts('open each door', 'close each gate'));
    const source = `// @covers ${box.ids.gate}\nit('x', () => check());`;
    box.map({ door: tested('opens') });
    box.write({ 'test/named.test.ts': source, 'spec/main.md': box.read('spec/main.md').replaceAll('.', ' now.') });
    await box.run('extract');
    await box.run('check', '--update-baseline');
    const [baseline, { call }] = [box.read(BASELINE), await connect(box.root)];
    expect(await call('accept', { ids: [box.ids.door] })).toMatchObject({
      accepted: [{ from: box.ids.door }],
      files: [MAPPING],
    });
    expect(await call('accept', { ids: [box.ids.gate] })).toContain('only the mapping may be written');
    expect([box.read('test/named.test.ts'), box.read(BASELINE)]).toEqual([source, baseline]);
  });

  it('is not loaded by other commands', async () => {
    const box = await project(musts('open'));
    const spy = `
      const fs = require('fs');
      const read = fs.readFileSync;
      let loaded = false;
      fs.readFileSync = (file, ...rest) => {
        const content = read(file, ...rest);
        loaded ||= String(file).endsWith('.cjs') && file !== __filename && content.includes('server/discover');
        return content;
      };
      process.on('exit', () => console.log(loaded));`;
    box.write({ 'spy.cjs': spy });
    const loads = (...argv) =>
      execFileSync(process.execPath, ['-r', './spy.cjs', COMMAND, ...argv], {
        cwd: box.root,
        input: '',
        stdio: 'pipe',
        encoding: 'utf8',
      })
        .trim()
        .split('\n')
        .at(-1);
    expect([loads('--help'), loads('grade'), loads('mcp')]).toEqual(['false', 'false', 'true']);
    expect([loads('check', '--update-baseline'), loads('list'), loads('sync')]).toEqual(['false', 'false', 'false']);
  });
});
