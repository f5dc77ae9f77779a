import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readReport } from '../../src/results/read-report.js';
import { textsOf } from '../extract/extract.js';
import { sandbox } from '../helpers/sandbox.js';

const RULE = 'A hub MUST hum.';
const MAPPING = 'requirements/wire.mapping.json5';
const TOO_DEEP = 'This is nested more than 200 levels deep.';
const steps = (count, line) => Array.from({ length: count }, (_, depth) => ' '.repeat(depth * 2) + line);
const project = (files = {}) =>
  sandbox({ 'spec-matrix.json5': { version: 1, specs: { wire: { dir: 'spec' } } }, 'spec/a.md': RULE, ...files });

async function refusal(box, command) {
  const { status, json } = await box.run(command, '--json');
  return [status, json.error.file, json.error.message];
}

test('an oversized page is refused', async () => {
  const box = project();
  truncateSync(box.path('spec/a.md'), 16 * 2 ** 20 + 1);
  expect(await refusal(box, 'extract')).toEqual([2, 'spec/a.md', 'This page is larger than 16 MB.']);
});

test('an oversized mapping is refused', async () => {
  const box = project({ [MAPPING]: '' });
  truncateSync(box.path(MAPPING), 64 * 2 ** 20 + 1);
  expect(await refusal(box, 'check')).toEqual([2, MAPPING, 'This mapping file is larger than 64 MB.']);
});

test('an oversized JSON report is refused', async () => {
  const box = sandbox({ report: '{"testResults": [' });
  truncateSync(box.path('report'), 256 * 2 ** 20 + 1);
  await expect(readReport(box.path('report'), 'report')).rejects.toThrow('This JSON report is larger than 256 MB.');
});

test('a page that is nested too deep is refused', async () => {
  for (const [file, text] of [
    ['spec/a.md', '> '.repeat(5000) + RULE],
    ['spec/a.md', '- '.repeat(5000) + RULE],
    ['spec/a.md', steps(600, `- ${RULE}\n`).join('')],
    ['spec/a.md', '<div>'.repeat(201) + RULE],
    ['spec/a.md', ':::note\n'.repeat(10_000) + RULE],
    ['spec/b.mdx', `${'<A>\n'.repeat(5000)}${RULE}\n${'</A>\n'.repeat(5000)}`],
    ['spec/b.txt', steps(600, `- ${RULE}\n\n`).join('')],
  ]) {
    expect(await refusal(project({ [file]: text }), 'extract')).toEqual([2, file, TOO_DEEP]);
  }
});

test('a page within the limits is read', async () => {
  expect(await textsOf('> '.repeat(199) + RULE)).toEqual([RULE]);
  expect(await textsOf(steps(99, `- ${RULE}\n`).join(''))).toEqual(Array(99).fill(RULE));
  expect(await textsOf(`${'- ***a*** [b]\n'.repeat(700)}\n${RULE}`)).toEqual([RULE]);
});

test('a paragraph with too many marks is refused', async () => {
  const message = 'This paragraph has more than 4000 brackets and other marks.';
  for (const mark of ['[]', '***a', '<!--', '```']) {
    const box = project({ 'spec/a.md': RULE + mark.repeat(4001) });
    expect(await refusal(box, 'extract')).toEqual([2, 'spec/a.md', message]);
  }
});

test('a table that would be filled up with too many cells is refused', async () => {
  const box = project({ 'spec/a.md': `${'|a'.repeat(400)}|\n${'|-'.repeat(400)}|\n${'|b|\n'.repeat(400)}` });
  const message = 'The rows of this table lack more than 100000 cells.';
  expect(await refusal(box, 'extract')).toEqual([2, 'spec/a.md', message]);
});

test('a mapping that is nested too deep is refused', async () => {
  for (const depth of [200, 100_000]) {
    const box = project({ [MAPPING]: `{ version: 1, rules: ${'['.repeat(depth)}${']'.repeat(depth)} }` });
    expect(await refusal(box, 'check')).toEqual([2, MAPPING, TOO_DEEP]);
  }
});

test('a report that is nested too deep is refused', async () => {
  for (const report of ['<testsuite>'.repeat(201), `1..1\n${steps(201, 'ok 1\n').reverse().join('')}`]) {
    const read = readReport(sandbox({ report }).path('report'), 'report');
    await expect(read).rejects.toMatchObject({ file: 'report', message: TOO_DEEP });
  }
});
