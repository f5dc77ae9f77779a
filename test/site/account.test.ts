import { expect, test } from 'vitest';
import { readView, select } from '../../site/client/matrix/view.js';
import { writeSite } from '../../src/index.js';
import { rowsOf } from '../../src/report/site/view/row.js';
import { musts, project } from '../helpers/project.js';
import { builtSite, textOf, withClass } from './read-site.js';

const result = (name, failure, file = 'test/wire.test.ts') =>
  `<testcase classname="${file}" name="${name}">${failure ? `<failure>${failure}\n    at frame (a.js:1:1)</failure>` : ''}</testcase>`;

/** A table with two failing rows, an empty test, and a failure and a pass that fit no test. */
async function leftOvers() {
  const results = [
    result('reads stdio', 'no pipe at /home/alice/a'),
    result('reads http'),
    result('reads pg://app:hunter2@db', 'no login'),
    result('idles'),
    result('stray password=hunter2', 'lost mysql://app:hunter2@db', ''),
    result('stray pass', '', ''),
  ];
  const box = await project(musts('read', 'idle'), {
    config: { results: ['a.xml'] },
    files: {
      'test/wire.test.ts': "it.each(transports)('reads %s', () => check());\nit('idles', () => {});\n",
      'a.xml': `<testsuite>${results.join('')}</testsuite>`,
    },
  });
  box.map({ read: { tests: ['wire.test.ts > reads %s'] }, idle: { tests: ['wire.test.ts > idles'] } });
  return box;
}

const section = (site, id) => textOf(site.pages.get('index.html').find(({ properties }) => properties.id === id));

test('the overview and the job summary account for the results, and name those left over', async () => {
  const box = await leftOvers();
  box.write({
    'b.xml': `<testsuite>${result('idles')}${result('reads http')}${result('wanders', '', '')}</testsuite>`,
  });
  const runs = ['--results', 'linux=a.xml', '--results', 'mac=b.xml'];
  const { stdout } = await box.run('check', '--format', 'github', ...runs);
  for (const text of [section(await builtSite(box, ...runs), 'sm-account'), stdout]) {
    expect(text).toMatch(/linux\W*6 results read: 4 placed, 2 left over[^]*stray password[^]*stray pass(?!word)/);
    expect(text).toMatch(/mac\W*3 results read: 2 placed, 1 left over[^]*wanders/);
  }
});

test('a row shows the failing cases of its test, and a search finds them', async () => {
  const box = await leftOvers();
  const site = await builtSite(box);
  const [cases] = withClass(site.pages.get('matrix.html'), 'cases');
  expect(cases.children.map(textOf).sort()).toEqual([
    expect.stringMatching(/pg:\/\/\[hidden\]@dbFailedno login$/),
    expect.stringMatching(/stdioFailedno pipe at ~\/a$/),
  ]);
  expect(select(rowsOf(site.matrix), readView('?q=stdio')).rows.map(({ id }) => id)).toEqual([box.ids.read]);
});

test.each([
  ['empty-test', 'Missing, skipped or empty tests'],
  ['stale-report', 'Stale reports'],
])('%s needs attention on the overview, and a filter selects its rows', async (code, title) => {
  const box = await leftOvers();
  const { json } = await box.run('check', '--json');
  const about = { id: box.ids.idle, test: 'test/wire.test.ts > idles' };
  const matrix = { ...json, findings: [{ code, severity: 'error', message: 'No.', remedy: 'Fix it.', ...about }] };
  await writeSite(box.root, matrix);
  const [, query] = new RegExp(`href="matrix.html([^"]*)">\\s*<span>${title}`).exec(box.read('matrix-site/index.html'));
  const { rows } = select(rowsOf(matrix), readView(query.replace(/&(?:amp|#38);/g, '&')));
  expect(rows.map(({ id }) => id)).toEqual([box.ids.idle]);
  expect(box.read('matrix-site/tests.html').includes('>empty<')).toBe(code === 'empty-test');
});

test('a finding with no requirement shows on the overview, accepted or not, and all of it is masked', async () => {
  const box = await leftOvers();
  for (const advice of ['1 error', 'The baseline accepts it.']) {
    const site = await builtSite(box);
    expect(section(site, 'sm-findings')).toMatch(new RegExp(`unplaced-failure(?=[^]*stray password)(?=[^]*${advice})`));
    expect(site.files.filter((file) => /hunter2|alice|at frame/.test(site.read(file)))).toEqual([]);
    await box.run('check', '--update-baseline');
  }
});
