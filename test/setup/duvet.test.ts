import JSON5 from 'json5';
import { describe, expect, it } from 'vitest';
import { sandbox } from '../helpers/sandbox.js';

const URL = 'https://www.rfc-editor.org/rfc/rfc99001';
const STORED = 'www.rfc-editor.org/rfc/rfc99001.txt';

const RFC = `Request for Comments: 99001

                            The Kettle Protocol

1.  Boiling

   A kettle MUST boil.  A kettle MUST whistle when it boils and when it
   runs dry.  Tea is best when fresh.

   A kettle SHOULD keep its heat-
   proof handle cool for as long as


Kettle                       Standards Track                    [Page 1]
\f
RFC 99001                        Kettles                        May 2031


   water stays above 40 degrees.

1.1.  Pouring

   When it pours, a kettle MUST:

   o  tilt slowly, and

   o  stop at the rim.

   Pour Frame {
     Amount (8),
   }

2.  Cleaning

   A kettle MUST descale.  A kettle MAY rinse.
`;

const cite = (section, quote, ...keys) =>
  [
    `//= ${URL}#${section}`,
    ...keys.map((key) => `//= ${key}`),
    ...(quote?.split('\n') ?? []).map((line) => `//# ${line}`),
    '',
  ].join('\n');
const test = (name, body = '', mark = '') =>
  `#[test]\n${mark}fn ${name}() {\n${body.replace(/^(?=.)/gm, '    ')}    assert!(ok());\n}\n`;
const BOIL = 'A kettle MUST boil.';

/** A project in Duvet's layout, set up with no citations, so that its baseline hides none of their findings. */
async function kettle(files = {}, rfc = RFC) {
  const box = sandbox({
    '.duvet/config.toml': `[[source]]\npattern = "src/**/*.rs"\n[[specification]]\nsource = "${URL}"\n[report.html]\nissue-link = "https://example.com/issues"\n`,
    [`.duvet/specifications/${STORED}`]: rfc,
  });
  const init = await box.run('init', '--duvet');
  expect(init.status, init.output).toBe(0);
  return box.write(files);
}

async function check(box, ...flags) {
  const { json: matrix, output } = await box.run('check', '--json', ...flags);
  expect(matrix.error, output).toBeUndefined();
  return {
    matrix,
    row: (words) => matrix.requirements.find(({ text }) => text.includes(words)),
    outcomes: matrix.citations.map(({ outcome }) => outcome),
    findings: matrix.findings.filter(({ code }) => code !== 'stale-baseline'),
  };
}

describe('init --duvet', () => {
  it("follows Duvet's configuration, and changes no source file", async () => {
    const files = {
      '.duvet/config.toml': `[[source]]\npattern = "tests/*.py"\ntype = "test"\ncomment-style = { meta = "##=", content = "##%" }\n`,
      'docs/lid.md': '# Lid\n\n## Opening & closing\n\nThe lid **MUST** [close](#lid) `fully`.\n',
      'tests/test_lid.py': `def test_closes():\n    ##= docs/lid.md#opening-closing\n    ##% The lid **MUST** [close](#lid) \`fully\`.\n    assert lid()\n`,
      'tools/other.rs': cite('1', BOIL),
    };
    const box = sandbox(files);
    const init = await box.run('init', '--duvet');
    expect(init.status, init.output).toBe(0);
    expect(init.stderr).toContain('tools/other.rs has 1 citation that no source');
    for (const [file, text] of Object.entries(files)) expect(box.read(file)).toBe(text);
    const { row, matrix } = await check(box);
    expect(matrix.summary.errors).toBe(0);
    expect(row('lid')).toMatchObject({
      status: 'tested',
      origin: 'citation',
      tests: [{ ref: 'tests/test_lid.py > test_closes' }],
    });
  });

  it('finds the older layout, its styles and its Markdown that is saved as text', async () => {
    const box = sandbox({
      [`ci/specs/${STORED}`]: RFC,
      'ci/specs/example.com/lid.txt': '# Lid\n\n### Hinge:\nThe hinge MUST turn.\n',
      'ci/specs/example.com/notes.txt': 'Nothing binds here.\n',
      'ci/specs/exceptions/1.toml': `target = "${URL}#2"\n[[exception]]\nquote = "A kettle MAY rinse."\nreason = "No tap."\n`,
      'a.c': `/*\n *= https://example.com/lid.md#hinge\n *# The hinge MUST turn.\n */\nx\n  *= 2;\n`,
      'b.rs': `//=========\n${cite('1', BOIL)}\n//= https://example.com/notes\n//# Nothing binds here.\n`,
    });
    expect((await box.run('init', '--duvet')).status).toBe(0);
    const { row, outcomes, findings } = await check(box);
    expect([outcomes, findings]).toEqual([['linked', 'linked', 'no-requirement', 'linked'], []]);
    expect(row('hinge')).toMatchObject({ status: 'gap', code: [{ file: 'a.c', line: 2 }] });
    expect(row('rinse')).toMatchObject({ status: 'deviation', reason: 'No tap.', mappedAt: { line: 2 } });
  });

  it('makes an extra of a requirement that is declared by hand', async () => {
    const box = sandbox({
      [`specs/${STORED}`]: RFC,
      'specs/tea.toml': `[[spec]]\ntarget = "${URL}#1"\nlevel = "SHOULD"\nquote = "Tea is best when fresh."\n`,
    });
    expect((await box.run('init', '--duvet')).status).toBe(0);
    expect((await check(box)).row('Tea').level).toBe('SHOULD');
  });

  it('warns of a declared requirement only if it has no key word of the spec', async () => {
    const table = `[[spec]]\ntarget = "${URL}#1"\nlevel = "SHOULD"\nquote = 'Tea is "best" when fresh.'\n`;
    const box = sandbox({ [`specs/${STORED}`]: RFC.replace('best', '"best"'), 'specs/tea.toml': table });
    await box.run('init', '--duvet');
    const config = JSON5.parse(box.read('spec-matrix.json5'));
    const warned = async (keywords) => {
      for (const spec of Object.values(config.specs)) Object.assign(spec, { extra: undefined, keywords });
      await box.write({ 'spec-matrix.json5': config }).run('extract');
      return (await check(box)).findings.some(({ code }) => code === 'loose-citation');
    };
    expect([await warned(), await warned({ additional: { best: 'SHOULD' } })]).toEqual([true, false]);
  });

  it.each([
    [{ 'a.rs': 'fn main() {}\n' }, 'has no Duvet citations'],
    [{ 'a.rs': cite('1', BOIL) }, 'None of the cited documents'],
  ])('writes nothing where there is nothing to set up', async (files, message) => {
    const box = sandbox(files);
    const { status, stderr } = await box.run('init', '--duvet');
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(['spec-matrix.json5', 'requirements', '.spec-matrix'].filter(box.exists)).toEqual([]);
  });
});

describe('a quotation', () => {
  it.each(['\n', '\r\n'])('is found over lines, hyphens, pages, bullets and figures', async (end) => {
    const source = [
      cite(
        'section-1',
        'A kettle SHOULD keep its heatproof handle\ncool for as long as water stays above 40 degrees.',
        'type=implication',
      ),
      cite('1.1', 'When it pours, a kettle MUST:\n* tilt slowly,', 'type=implication'),
      cite('name-pouring', 'Pour Frame { Amount (8), }'),
    ].join('\n');
    const box = await kettle({ 'src/a.rs': source.replaceAll('\n', end) }, RFC.replaceAll('\n', end));
    const { row, outcomes, findings } = await check(box);
    expect([outcomes, findings]).toEqual([['linked', 'linked', 'no-requirement'], []]);
    expect(['handle', 'tilt', 'rim'].map((word) => row(word).status)).toEqual(['inspected', 'inspected', 'unmapped']);
  });

  it('that left its section says where it stands, or what is nearest', async () => {
    const source = [
      cite('1', 'A kettle MUST descale.'),
      cite('1', 'A kettle MUST whistle when it boils and when it is empty.'),
      cite('9', BOIL),
      cite('1', 'stop at the rim.'),
    ];
    const { findings, outcomes } = await check(await kettle({ 'src/a.rs': source.join('\n') }));
    expect(outcomes).toEqual(['stale', 'stale', 'stale', 'stale']);
    expect(findings.map(({ code, file, line, remedy }) => [code, file, line, remedy])).toEqual([
      ['stale-quote', 'src/a.rs', 1, expect.stringContaining('now stands in #section-2, line 35')],
      ['stale-quote', 'src/a.rs', 4, expect.stringContaining('when it boils and when it runs dry.')],
      ['stale-quote', 'src/a.rs', 7, expect.stringContaining('now stands in #section-1,')],
      ['stale-quote', 'src/a.rs', 10, expect.stringContaining('now stands in #section-1.1,')],
    ]);
  });

  it('that is one character off keeps its link, unless a number differs', async () => {
    const source =
      cite('1', 'A kettle MUST whistle when it boil and when it runs dry.') +
      cite('1', 'as long as water stays above 50 degrees.');
    const { findings, outcomes } = await check(await kettle({ 'src/a.rs': source }));
    expect(outcomes).toEqual(['linked', 'stale']);
    expect(findings.map(({ code }) => code)).toEqual(['stale-quote', 'stale-quote']);
  });

  it('is held by the baseline wherever its line goes, and no other is', async () => {
    const stale = cite('1', 'A kettle MUST sing a song.');
    const box = await kettle({ 'src/a.rs': stale });
    await box.run('check', '--update-baseline');
    expect((await box.write({ 'src/a.rs': `\n\n${stale}` }).run('check')).status).toBe(0);
    const { matrix } = await check(box.write({ 'src/a.rs': cite('1', 'A kettle MUST dance.'), 'src/b.rs': stale }));
    expect(matrix.findings.map(({ code }) => code)).toEqual(['stale-quote', 'stale-quote', 'stale-baseline']);
  });

  it('of a document that is not there gives one warning', async () => {
    const addresses = [
      'https://www.rfc-editor.org/rfc/rfc99002.html',
      'https://datatracker.ietf.org/doc/html/rfc99002',
    ];
    const box = await kettle({ 'src/a.rs': addresses.map((address) => `//= ${address}#1\n//# Words.\n`).join('') });
    expect((await check(box)).findings).toMatchObject([{ code: 'missing-document', severity: 'warning' }]);
    expect((await box.run('check')).status).toBe(0);
  });

  it('that cannot be read gives a finding and no link', async () => {
    const box = await kettle({
      'src/a.rs': cite('1', BOIL, 'type=exeption') + cite('1', BOIL, 'tpye=test'),
      '.duvet/todos/a.toml': '[[TODO]]\nquote = \n',
    });
    const { row, findings } = await check(box);
    expect(findings.map(({ code, line }) => `${code}:${line}`)).toEqual([
      'invalid-citation:1',
      'invalid-citation:4',
      'invalid-citation:2',
    ]);
    expect(row('boil.').status).toBe('unmapped');
  });

  it('of text that is no requirement is marked on the site', async () => {
    const box = await kettle({ 'src/a.rs': cite('1', 'runs dry. Tea is best') });
    expect((await box.run('site')).status).toBe(0);
    const marks = box.read('matrix-site/spec/rfc99001/rfc99001.html').match(/<mark class="quoted".*?<\/mark>/g);
    expect(marks).toEqual(['<mark class="quoted" title="Cited in src/a.rs:1 (implementation)">Tea is best</mark>']);
  });

  it('is counted once, under one outcome', async () => {
    const source = [
      cite('1', BOIL),
      cite('1', BOIL, 'type=test'),
      cite('1', 'Tea is best'),
      cite('1'),
      cite('1', 'Gone.'),
      cite('1', BOIL, 'type=x'),
      '//= gone.md#a\n',
    ];
    const { stdout } = await (await kettle({ 'src/a.rs': source.join('\n') })).run('check');
    expect(stdout).toContain('7 Duvet citations of 2 documents');
    expect(stdout.split('Duvet citations')[1].match(/^ {4}1 /gm)).toHaveLength(7);
  });
});

describe('citations', () => {
  const [START, END] = ['A kettle MUST whistle when it boils', 'and when it runs dry.'];

  it('give tested only when tests quote the whole sentence', async () => {
    const first = cite('1', START, 'type=test') + test('boils');
    const box = await kettle({ 'src/a.rs': first + cite('1', END) });
    expect((await check(box)).row('whistle')).toMatchObject({
      status: 'partial',
      reason: 'No test quotes "and when it runs dry".',
    });
    box.write({ 'src/a.rs': first + test('dry', cite('1', END, 'type=test')) });
    expect((await check(box)).row('whistle')).toMatchObject({ status: 'tested', met: true, tests: { length: 2 } });
  });

  it('bind the test that follows or holds them, with its skip and its result', async () => {
    const box = await kettle({
      'src/a.rs':
        test('boils', cite('1', BOIL, 'type=test')) +
        cite('2', 'A kettle MUST descale.', 'type=test') +
        test('descales', '', '#[ignore]\n'),
      'out.xml': '<testsuite><testcase name="boils" file="src/a.rs"><failure message="cold"/></testcase></testsuite>',
    });
    const { row, findings } = await check(box, '--results', 'out.xml');
    expect(row('boil.')).toMatchObject({ verdict: 'failed', met: false, tests: [{ ref: 'src/a.rs > boils' }] });
    expect(row('descale')).toMatchObject({ met: false, tests: [{ ref: 'src/a.rs > descales', mark: 'skip' }] });
    expect(findings.map(({ code }) => code)).toEqual(expect.arrayContaining(['skipped-test', 'test-failed']));
  });

  it('in a helper are no evidence, and do not vanish', async () => {
    const box = await kettle({ 'src/a.rs': `${cite('1', BOIL, 'type=test')}fn helper() {}\n${test('other')}` });
    const { row, findings } = await check(box);
    expect(row('boil.')).toMatchObject({ status: 'gap', tests: [], mappedAt: { file: 'src/a.rs', line: 1 } });
    expect(findings).toMatchObject([{ code: 'loose-citation', severity: 'warning', line: 1 }]);
  });

  it('put a todo or an exception before a test', async () => {
    const box = await kettle({
      'src/a.rs':
        cite('1', `${BOIL} ${START} ${END}`, 'type=test') +
        test('all') +
        cite('1', BOIL, 'type=exception', 'reason=Not at', 'reason=altitude'),
      '.duvet/todos/a.toml': `[[TODO]]\ntarget = "${URL}#1"\nquote = "${END}"\nfeature = "Sensor"\ntracking-issue = "7"\n`,
    });
    const { row } = await check(box);
    expect(row('boil.')).toMatchObject({ status: 'deviation', reason: 'Not at altitude.', tests: { length: 1 } });
    expect(row('whistle')).toMatchObject({
      status: 'partial',
      reason: 'To do. Feature: Sensor.',
      issue: 'https://example.com/issues/7',
    });
  });

  it('except a whole section, but for what has evidence', async () => {
    const source = `${cite('2', undefined, 'type=exception', 'reason=Disposable.')}\n${cite('2', 'A kettle MAY rinse.', 'type=test')}${test('rinses')}`;
    const { row } = await check(await kettle({ 'src/a.rs': source }));
    expect(['descale', 'rinse', 'boil.'].map((word) => row(word).status)).toEqual(['deviation', 'tested', 'unmapped']);
  });

  it('yield to an entry, but to no rule that excuses their sentence', async () => {
    const box = await kettle({
      'src/a.rs':
        cite('1', BOIL, 'type=exception') +
        cite('2', 'A kettle MUST descale.') +
        cite('2', 'A kettle MAY rinse.', 'type=implication'),
    });
    const { id } = (await check(box)).row('boil.');
    const rules = [{ page: 'rfc99001', status: 'app', reason: 'Theirs.' }];
    box.write({
      'requirements/rfc99001.mapping.json5': {
        version: 1,
        rules,
        requirements: { [id]: { status: 'n/a', reason: 'Cold.' } },
      },
    });
    const { row } = await check(box);
    expect(['boil.', 'descale', 'rinse'].map((word) => row(word).status)).toEqual(['n/a', 'gap', 'inspected']);
  });
});

it('counts only what is cited of a document that Duvet does not track', async () => {
  const other = (text) => text.replaceAll('99001', '99002');
  const files = {
    [`.duvet/specifications/${STORED}`]: RFC,
    [other(`.duvet/specifications/${STORED}`)]: other(RFC),
    'src/lib.rs': cite('section-1', BOIL) + 'fn a() {}\n' + other(cite('section-1', BOIL)) + 'fn b() {}\n',
  };
  const statuses = async (listed) => {
    const box = sandbox({ ...files, '.duvet/config.toml': `[[source]]\npattern = "src/*.rs"\n${listed}` });
    const { output } = await box.run('init', '--duvet');
    const { matrix } = await check(box);
    expect(output.includes('count one in full: rfc99002.')).toBe(listed !== '');
    return [...new Set(matrix.requirements.map(({ spec, status }) => `${spec} ${status}`))];
  };
  const tracked = ['rfc99001 gap', 'rfc99001 unmapped', 'rfc99002 gap'];
  expect(await statuses(`[[specification]]\nsource = "${URL}"`)).toEqual([...tracked, 'rfc99002 n/a']);
  expect(await statuses('')).toEqual([...tracked, 'rfc99002 unmapped']);
});
