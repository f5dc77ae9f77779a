// Nothing here compares a digest of the extractor, which each release may change.
import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import JSON5 from 'json5';
import { globSync } from 'tinyglobby';
import { expect, it, onTestFinished, vi } from 'vitest';
import { packageFile } from '../../src/files/package.js';
import { commitAll } from '../helpers/git.js';
import { withRevisions } from './version-1.js';

const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === 'error');

it('names a shipped sentence that several revisions lack only once', async () => {
  const { findings } = (await withRevisions().run('check', '--json')).json;
  const lists = findings.flatMap(({ message }) => /^The shipped .*: (.*)/.exec(message)?.[1] ?? []);
  expect(lists.length).toBeGreaterThan(0);
  for (const ids of lists.map((list) => list.split(', '))) expect(ids).toEqual([...new Set(ids)]);
});

it('reads every revision, link, review, exception and accepted finding of the second release', async () => {
  const box = withRevisions();
  const { status, json: matrix } = await box.run('check', '--json');
  expect([status, errorsOf(matrix)]).toEqual([0, []]);
  const lineOf = ({ id, number, revisions, status, origin, verdict }) =>
    [id, number, revisions?.join('+'), status, origin, verdict].filter(Boolean).join(' ');
  expect(matrix.requirements.map(lineOf)).toEqual([
    'wire-0ca15e01 R-1 v1+v2 tested entry passed',
    'wire-cee8388f v1+v2 inspected entry',
    'wire-03162f64 R-2 v1+v2 tested entry failed',
    'wire-8f15d7b9 R-3 v1 tested entry passed',
    'wire-0f931b46 R-3 v2 tested entry not-run',
    'wire-dd85d95c R-4 v1+v2 tested covers passed',
    'wire-b83d5681 R-5 v1+v2 unmapped',
    'wire-7ed881ed R-6 v1+v2 n/a rule',
    'wire-f5f4efb1 R-7 v2 tested entry passed',
    'wire-c4ac1b60 R-8 v2 tested entry passed',
    'wire-59b23a40 R-12 v2 tested covers passed',
    'wire-17cdf4e9 v1+v2 app rule',
    'wire-a00ced5d R-11 v2 unmapped',
    'book-32a91a85 gap code',
    'book-5c674817 inspected rule',
    'relay-3947627f unmapped',
    'notes-25b9d9f3 inspected citation',
    'notes-d0f0305b gap citation',
    'terms-a66f580b v1 unmapped',
    'terms-16dd05a2 v2 unmapped',
  ]);
  const row = (id) => matrix.requirements.find((one) => one.id === id);
  const cellsOf = (id) => row(id).cells.map(({ cell, state }) => `${cell.revision} ${cell.transport} ${state}`);
  expect(['wire-8f15d7b9', 'wire-0f931b46'].flatMap(cellsOf)).toEqual([
    'v1 tcp observed',
    'v1 pipe excepted',
    'v2 tcp observed',
    'v2 pipe missing',
  ]);
  expect(row('notes-d0f0305b').issue).toBe('https://example.com/issues/7');
  expect(matrix.runs[0].reports.map(({ format }) => format).sort()).toEqual(['junit', 'probe', 'probe']);
  expect(matrix.baselined).toHaveLength(box.readJson('requirements/baseline.json').findings.length);

  const pinOf = (key) => {
    const { commit, sha256 } = box.readJson(`spec-sources/${key}.lock.json`);
    return commit ? { commit } : { sha256 };
  };
  expect(matrix.specs).toMatchObject([
    { name: 'wire', revisions: [pinOf('wire@v1'), pinOf('wire@v2')] },
    { name: 'book', ...pinOf('book') },
    { name: 'relay', ...pinOf('relay') },
    { name: 'notes' },
    { name: 'terms', revisions: [pinOf('terms@v1'), { folder: 'terms' }] },
    { name: 'sources' },
  ]);
  expect((await box.run('suggest', 'wire-a00ced5d', '--json')).json.suggestions[0]).toMatchObject({
    ref: 'checks/wire.js > refuses',
    candidate: { note: 'It fills the table of peers.' },
  });
});

it.each([
  ['wire-8f15d7b9', 'current', 'wire-8f15d7b9'],
  ['wire-59a9781a', 'reworded', 'wire-59b23a40'],
  ['relay-cb6c112b', 'reworded', 'relay-3947627f'],
  ['wire-d51884a7', 'removed', undefined],
  ['R-11', 'current', 'wire-a00ced5d'],
])('resolves %s of the second release as %s, also after `extract`', async (id, fate, now) => {
  const box = withRevisions();
  const shown = async () => {
    const { json } = await box.run('show', id, '--json');
    return [json.fate, json.requirement?.id];
  };
  expect(await shown()).toEqual([fate, now]);
  await box.run('extract');
  expect(await shown()).toEqual([fate, now]);
});

it('loses nothing when it writes the files of the second release again', async () => {
  const box = withRevisions();
  const files = globSync('requirements/*', { cwd: box.root });
  const read = () => files.map((file) => JSON5.parse(box.read(file)));
  const before = read().map(({ digest, ...rest }) => rest);
  for (const argv of [['extract'], ['sync'], ['check', '--update-baseline']])
    expect((await box.run(...argv)).status).toBe(0);
  expect(read()).toMatchObject(before);
});

it('verifies the attestations of the second release, with their cells and narrowing', async () => {
  const box = withRevisions();
  const verify = async (file, report) =>
    (await box.run('verify', file, '--json', '--key', 'attested/key.pub.pem', '--results', report, 'runs/probe.json'))
      .json;
  const sound = { integrity: { intact: true, reportsCompared: 2 }, trust: { status: 'accepted' } };
  const predicateOf = (file) => JSON.parse(atob(box.readJson(file).payload)).predicate;
  expect(await verify('attested/whole.json', 'runs/junit.xml')).toMatchObject({
    ...sound,
    result: 'FAIL',
    predicate: predicateOf('attested/whole.json'),
  });
  expect(await verify('attested/narrowed.json', 'runs/earlier.xml')).toMatchObject({
    ...sound,
    result: 'INCOMPLETE',
    predicate: predicateOf('attested/narrowed.json'),
  });
});

it('goes on with the history of the second release', async () => {
  const box = withRevisions();
  const before = box.read('history.jsonl');
  box.write({ 'runs/junit.xml': box.read('runs/junit.xml').replace('"refuses"/>', '"refuses"><failure/></testcase>') });
  vi.stubEnv('GIT_COMMITTER_DATE', '2030-01-01T00:00:00Z');
  onTestFinished(() => void vi.unstubAllEnvs());
  const commit = commitAll(box.root);
  const { output } = await box.run('site', '--force', '--history', 'history.jsonl');
  expect(output).not.toContain('history.jsonl:');
  const after = box.read('history.jsonl');
  expect(after.slice(0, before.length)).toBe(before);
  // Only a reader of all three stored lines knows that this one id is all that changed.
  const { digest } = JSON.parse(before.trim().split('\n').at(-1)).ids;
  const added = JSON.parse(after.slice(before.length));
  expect(added.commit).toBe(commit);
  expect(added.ids).toEqual({ digest: expect.any(String), from: digest, tested: 'wire-f5f4efb1' });
});

it.each([
  ['config', 'spec-matrix.json5'],
  ['guide', 'wire.guide.json5'],
  ['lock', 'spec-sources/*.lock.json'],
  ['requirements', 'requirements/!(baseline).json'],
  ['mapping', 'requirements/*.json5'],
  ['baseline', 'requirements/baseline.json'],
  ['attestation', 'attested/*.json'],
  ['statement', 'attested/*.json'],
])('ships a JSON Schema that accepts each %s of the second release', (name, glob) => {
  const read = (path) => JSON5.parse(readFileSync(path, 'utf8'));
  const validate = new Ajv({ allowUnionTypes: true }).compile(read(packageFile(`dist/schemas/${name}.schema.json`)));
  const values = globSync(glob, { cwd: packageFile('test/fixtures/version-1-revisions'), absolute: true }).map(read);
  expect(values).not.toEqual([]);
  for (const value of values) {
    validate(name === 'statement' ? JSON.parse(atob(value.payload)) : value);
    expect(validate.errors).toBeNull();
  }
});
