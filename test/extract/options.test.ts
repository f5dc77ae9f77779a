import { describe, expect, it } from 'vitest';
import { sandbox } from '../helpers/sandbox.js';
import { extract } from './extract.js';

/** Each option is on a line of its own, from line 3 on. */
const config = (...options) => `{ version: 1, specs: { wire: {\n  dir: 'spec',\n${options.join(',\n')}\n} } }\n`;
const setUp = (page, ...options) => sandbox({ 'spec-matrix.json5': config(...options), 'spec/main.md': page });
async function extracted(box) {
  const { json, stderr, status } = await box.run('extract', '--json');
  expect(status, JSON.stringify(json)).toBe(0);
  return { rows: json.requirements.map(({ level, text }) => `${level}: ${text}`), setAside: json.setAside, stderr };
}

describe('keywords', () => {
  const PAGE =
    'It must not wait. Should it fail, stop. It was May. It cannot lie. It MAY go. It shall end. It may rest. It is mustard.';

  it('reads lower case only when asked', async () => {
    expect((await extracted(setUp(PAGE))).rows).toEqual(['MAY: It MAY go.']);
    expect((await extracted(setUp(PAGE, 'keywords: { lowerCase: true }'))).rows).toEqual([
      'MUST NOT: It must not wait.',
      'SHOULD: Should it fail, stop.',
      'MAY: It MAY go.',
      'MUST: It shall end.',
      'MAY: It may rest.',
    ]);
  });

  it('gives additional words and phrases their levels', async () => {
    const option = `keywords: { additional: { cannot: 'must not', 'has to': 'SHALL' } }`;
    expect((await extracted(setUp(`${PAGE}\n\nIt has\nto end. It has tools.`, option))).rows).toEqual([
      'MUST NOT: It cannot lie.',
      'MAY: It MAY go.',
      'MUST: It has to end.',
    ]);
  });

  it('refuses a level that does not exist', async () => {
    const { status, json } = await setUp(PAGE, `keywords: { additional: { will: 'often' } }`).run('extract', '--json');
    expect([status, json.error.line, json.error.remedy]).toEqual([
      2,
      3,
      expect.stringContaining('The levels are MUST'),
    ]);
  });
});

describe('informative', () => {
  const PAGE =
    '# Wire\n\n## 2. Author’s `notes`\n\n### Deep\n\nIt MAY sing.\n\n## Rules\n\nIt MUST go.\n\n## Example A\n\nIt SHOULD hum.\n';

  it('sets aside a section and those within it', async () => {
    const { rows, setAside, stderr } = await extracted(setUp(PAGE, `informative: ["author's notes", 'Example *']`));
    expect({ rows, stderr }).toEqual({ rows: ['MUST: It MUST go.'], stderr: '' });
    expect(setAside.map(({ line, why }) => `${line} ${why}`)).toEqual(['7 informative', '15 informative']);
  });

  it('warns of a heading that matches nothing', async () => {
    const box = setUp(PAGE, `informative: ['History',\n'Rulse']`).write({ 'spec/past.md': '# History\n\nNone.\n' });
    const { stderr } = await extracted(box);
    expect(stderr.match(/warning.*\n.*/g)).toEqual([
      'warning: No heading of "wire" matches the informative "Rulse". Did you mean "Rules"?\n  spec-matrix.json5:4',
    ]);
  });
});

describe('extra', () => {
  const PAGE = 'It MUST go. Frames are *never* sent\n[twice](x.md). Ids are unique.\n';
  const EXTRA = `extra: [{ quote: 'Ids are unique', level: 'should' },\n{ quote: 'are *never* sent [twice](x.md)', level: 'MUST NOT', page: 'main.md' }]`;

  it('makes a requirement of the sentence that holds the quote', async () => {
    expect(await extracted(setUp(PAGE, EXTRA))).toEqual({
      rows: ['MUST: It MUST go.', 'MUST NOT: Frames are never sent twice.', 'SHOULD: Ids are unique.'],
      setAside: [],
      stderr: '',
    });
  });

  it('fails extract at the line of each quote that left the spec, and writes nothing', async () => {
    const box = setUp(PAGE, EXTRA);
    await extracted(box);
    const before = box.read('requirements/wire.json');
    box.write({
      'spec/main.md': 'It MUST go. Ids are uniquely named.',
      'spec/other.md': 'Frames are never sent twice.',
    });
    const { status, json } = await box.run('extract', '--json');
    expect([status, ...json.findings.map(({ code, file, line }) => `${code} ${file}:${line}`)]).toEqual([
      1,
      'out-of-date spec-matrix.json5:3',
      'out-of-date spec-matrix.json5:4',
    ]);
    expect(box.read('requirements/wire.json')).toBe(before);
  });

  it('fails check with a finding when the quote left the spec, beside all others', async () => {
    const box = setUp(PAGE, EXTRA);
    await extracted(box);
    box.write({ 'spec/main.md': PAGE.replace('unique', 'short') });
    const findings = async () => {
      const { status, json } = await box.run('check', '--json');
      return [status, ...json.findings.map(({ code, file, line }) => `${code} ${file}:${line}`)];
    };
    const unmapped = ['unmapped spec/main.md:1', 'unmapped spec/main.md:1'];
    expect(await findings()).toEqual([1, 'out-of-date spec-matrix.json5:3', ...unmapped]);
    box.write({ 'spec-matrix.json5': `// Ours.\n${config(EXTRA)}` });
    expect(await findings()).toEqual([1, 'out-of-date spec-matrix.json5:4', ...unmapped]);
  });

  it('warns of a quote in several sentences, or in one whose key word overrules it', async () => {
    const option = `extra: [{ quote: 'are', level: 'MUST' }, { quote: 'MUST go', level: 'MAY' }]`;
    expect((await extracted(setUp(PAGE, option))).stderr.match(/(?<=warning: ).*/g)).toEqual([
      'The extra quote "are" is in 2 different sentences, and each is a requirement. Quote more, or give its page.',
      'The extra quote "MUST go" is in a sentence with a key word, which keeps its level MUST.',
    ]);
  });
});

it('a sentence with a key word of the spec is no caption or quotation of the one before', async () => {
  const introduced = async (page, keywords) => (await extract(page, { keywords })).requirements[0].introduces;
  for (const page of [
    'A hub MUST do this:\n\nA node must wait.',
    'A hub MUST send the following.\n\nNodes must send:\n\n```\nping\n```',
    'A hub MUST know that\n\n- a node must wait',
  ]) {
    expect(await introduced(page)).toHaveLength(1);
    expect(await introduced(page, { lowerCase: true })).toBeUndefined();
    expect(await introduced(page.replace('must', 'DOIT'), { additional: { DOIT: 'MUST' } })).toBeUndefined();
  }
});
