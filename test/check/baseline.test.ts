import { describe, expect, it } from 'vitest';
import { BASELINE, because, musts, project, ref, tested } from '../helpers/project.js';

describe('the baseline', () => {
  it('lets listed findings pass, without making them met, and fails on new ones', async () => {
    const box = await project(musts('a', 'b'));
    box.map({ a: { tests: ['wire.test.ts > sleeps'] } });
    expect(await box.check('--update-baseline')).toMatchObject({ status: 0, findings: [], met: [] });
    expect(box.readJson(BASELINE).findings).toHaveLength(2);
    expect(box.readJson(BASELINE).findings).toContainEqual({
      code: 'skipped-test',
      id: box.ids.a,
      test: ref('sleeps'),
    });
    box.map({ b: {}, a: tested('wakes', 'sleeps') });
    expect(await box.check()).toMatchObject({
      status: 1,
      findings: ['skipped-test a'],
      baselined: ['skipped-test a', 'unmapped b'],
    });
  });

  it('is stale where a finding was fixed, until it is updated', async () => {
    const box = await project(musts('a'));
    await box.check('--update-baseline');
    box.map({ a: tested('opens') });
    const { status, findings, matrix } = await box.check();
    expect([status, findings]).toEqual([1, ['stale-baseline a']]);
    expect(matrix.findings[0]).toMatchObject({ file: BASELINE, line: 6 });
    expect((await box.run('check', '--update-baseline')).stdout).toContain('holds 0 findings: 0 added, 1 removed');
    expect(await box.check()).toMatchObject({ status: 0, met: ['a'] });
  });

  it('keeps what the run could not evaluate', async () => {
    const box = await project(musts('a', 'b', 'c'));
    const findings = [
      { code: 'test-failed', id: box.ids.a, test: ref('opens'), label: 'linux' },
      { code: 'gap', id: box.ids.b },
      { code: 'unmapped', id: box.ids.c },
      { code: 'gap', id: box.ids.c },
    ];
    box.write({ [BASELINE]: { version: 1, findings } });
    box.map({ a: tested('opens'), b: { status: 'gap' } }, [{ page: 'main', status: 'gap' }]);
    for (const flags of [[], ['--update-baseline']])
      expect((await box.check(...flags)).findings).toEqual(['invalid-entry', 'invalid-entry b']);
    expect(new Set(box.readJson(BASELINE).findings)).toEqual(new Set(findings));
  });

  it('cannot hold what makes the check untrustworthy', async () => {
    const box = await project(musts('a', 'b'));
    box.map({ a: { tests: [] }, b: because('app') });
    box.map({ b: because('app') }, [], 'requirements/wire.mapping/more.json5');
    box.write({ 'spec/main.md': `\n${box.read('spec/main.md')}` });
    const standing = ['out-of-date', 'invalid-entry a', 'duplicate-id b'];
    box.write({ [BASELINE]: { version: 1, findings: [{ code: 'invalid-entry', id: box.ids.a }] } });
    expect((await box.check()).findings).toEqual([...standing, 'stale-baseline a']);
    expect(await box.check('--update-baseline')).toMatchObject({ status: 1, findings: standing });
    expect(box.readJson(BASELINE)).toEqual({ version: 1, findings: [] });

    box.write({ 'spec-matrix.json5': { version: 1, specs: { wire: { repo: '../wire', ref: 'v1' } } } });
    expect((await box.check('--update-baseline')).findings).toEqual(['pin-mismatch', ...standing.slice(1)]);
  });

  it('tells unused rules apart', async () => {
    const box = await project(musts('a'));
    const rules = ['x', 'y'].map((page) => ({ page, ...because('app') }));
    box.map({ a: tested('opens') }, rules.slice(1));
    await box.check('--update-baseline');
    box.map({ a: tested('opens') }, rules);
    expect((await box.check()).matrix.findings.map(({ rule }) => rule)).toEqual(['wire: page x']);
  });

  it('is never replaced when it cannot be read', async () => {
    const box = await project(musts('a'), { files: { [BASELINE]: '<<<<<<< ours\n' } });
    expect((await box.run('check', '--update-baseline')).status).toBe(2);
    expect(box.read(BASELINE)).toBe('<<<<<<< ours\n');
  });
});

describe('--fail-on-must-gap', () => {
  it('overrides the baseline for every MUST that nothing checks', async () => {
    const box = await project([...musts('a', 'b', 'c', 'd', 'e', 'f'), 'It MUST NOT g.', 'It SHOULD h.']);
    const b = { ...because('partial'), ...tested('opens') };
    box.map({
      a: because('gap'),
      b,
      c: tested('gone'),
      d: tested('sleeps'),
      e: tested('opens', 'gone'),
      f: because('app'),
    });
    expect((await box.check('--update-baseline')).status).toBe(0);
    expect(await box.check('--fail-on-must-gap')).toMatchObject({
      status: 1,
      findings: ['missing-test c', 'skipped-test d', 'gap a', 'gap b', 'unmapped g'],
      baselined: ['missing-test e', 'unmapped h'],
    });
  });

  it('overrides the levels, and adds nothing to the baseline', async () => {
    const box = await project([...musts('a'), 'It MAY b.'], { config: { check: { levels: [] } } });
    expect((await box.check('--fail-on-must-gap', '--update-baseline')).findings).toEqual(['unmapped a']);
    expect(await box.check()).toMatchObject({ status: 0, findings: [], baselined: [] });
  });
});

it('lets no baseline excuse a MUST whose only test is empty, with --fail-on-must-gap', async () => {
  const box = await project(musts('open'), { files: { 'test/wire.test.ts': "it('opens', () => {});" } });
  box.map({ open: { tests: ['wire.test.ts > opens'] } });
  await box.check('--update-baseline');
  expect([(await box.check()).findings, (await box.check('--fail-on-must-gap')).findings]).toEqual([
    [],
    ['empty-test open'],
  ]);
});

it('excuses no finding of another code or id, and an update adds and removes in one run', async () => {
  const box = await project(musts('a', 'b', 'c'));
  const { a, b, c } = box.ids;
  box.map({ c: tested('opens') });
  box.write({ [BASELINE]: { version: 1, findings: [a, c].map((id) => ({ code: 'gap', id })) } });
  const { findings, baselined } = await box.check();
  expect([findings.sort(), baselined]).toEqual([
    ['stale-baseline a', 'stale-baseline c', 'unmapped a', 'unmapped b'],
    [],
  ]);
  await box.check('--update-baseline');
  expect(new Set(box.readJson(BASELINE).findings)).toEqual(
    new Set([
      { code: 'unmapped', id: a },
      { code: 'unmapped', id: b },
    ]),
  );
});

it.each([
  [
    'pin-mismatch',
    (box) => box.write({ 'spec-matrix.json5': { version: 1, specs: { wire: { repo: '../wire', ref: 'v1' } } } }),
  ],
  ['out-of-date', (box) => box.write({ 'spec/main.md': `\n${box.read('spec/main.md')}` })],
  ['duplicate-id', (box) => box.map({ a: because('app') }, [], 'requirements/wire.mapping/more.json5')],
  ['invalid-entry', (box) => box.map({ a: { tests: [] } })],
])('lets no item that is written by hand excuse %s', async (code, spoil) => {
  const box = await project(musts('a'));
  box.map({ a: tested('opens') });
  spoil(box);
  const [finding] = (await box.check()).matrix.findings;
  const findings = [
    { code, id: finding.id },
    { code, id: finding.id, file: finding.file },
  ];
  box.write({ [BASELINE]: { version: 1, findings } });
  const { status, matrix } = await box.check();
  expect([status, matrix.findings[0], matrix.baselined]).toEqual([1, { ...finding, code }, []]);
});
