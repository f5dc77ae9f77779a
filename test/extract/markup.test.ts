import { describe, expect, test } from 'vitest';
import { sandbox } from '../helpers/sandbox.js';
import { extract, textsOf } from './extract.js';
import { read } from './read-page.js';

const placed = async (pages) =>
  (await extract(pages)).requirements.map(({ line, endLine, anchor, text }) => `${line}-${endLine} #${anchor} ${text}`);
const ledger = async (pages) => {
  const { requirements, setAside } = await extract(pages);
  return [requirements.map(({ line }) => line), setAside.map(({ line, why }) => `${line} ${why}`)];
};

test.each([
  ['spec.adoc', (title) => `.${title}\n[WARNING]\n====\nText.\n====`],
  ['spec.rst', (title) => `.. admonition:: ${title}\n\n   Text.`],
])('a title in %s is a sentence by the key words of the spec', async (file, titled) => {
  const keywords = { lowerCase: true, additional: { DOIT: 'MUST' } };
  for (const title of ['A hub must hum', 'Un hub DOIT vibrer']) {
    expect(await textsOf({ [file]: titled(title) }, { keywords })).toEqual([title]);
    expect(await textsOf({ [file]: titled(title) })).toEqual([]);
  }
  expect(await textsOf({ [file]: titled('A name is REQUIRED') })).toEqual(['A name is REQUIRED']);
});

describe('AsciiDoc', () => {
  const adoc = (...lines) => ({ 'spec.adoc': lines.join('\n') });

  test('gives the words without their markup', async () => {
    const page = adoc(
      '= Wire\n:hub: relay\n\n[[frames]]\n== The frames\n',
      'A {hub} *MUST* send `a_b` as in <<frames>>, <<frames,there>> or https://example.org[the _guide_].\n',
      ':hub: node\n',
      'A [.rule]#{hub} MAY wait stem:[n^2] s#.footnote:[It SHOULD not.]',
    );
    expect(await textsOf(page)).toEqual([
      'A relay MUST send `a_b` as in The frames, there or the guide.',
      'A node MAY wait `n^2` s.',
      'It SHOULD not.',
    ]);
  });

  test('keeps a lead-in with its list across a title that only labels', async () => {
    expect(await textsOf(adoc('A hub MUST:\n', '.OPTIONAL steps', '* greet'))).toEqual(['A hub MUST: greet']);
  });

  test('counts a key word once, on its line, where an earlier cell has the same words', async () => {
    expect(await ledger(adoc('|===\n', '////', ' a| OPTIONAL  a|\n', '   OPTIONAL'))).toEqual([[4, 6], []]);
    const table = adoc('|===', 'a|It MAY. a|\n', 'It MAY.', '2*|It MUST.', '|x |It SHOULD.', '|===');
    expect((await ledger(table))[0]).toEqual([2, 4, 5, 5, 6]);
  });

  test('finds a paragraph before a branch that is not taken, though a later line has its words', async () => {
    const page = adoc('It MAY.', 'ifdef::a[]\n\n\n\n', 'endif::[]\n', 'So. It MAY.', '// It MUST.');
    expect(await ledger(page)).toEqual([[1, 9], ['10 comment']]);
  });

  test('gives exact lines, lead-ins and anchors', async () => {
    const page = adoc(
      '== Sending data\n\nFirst.\n// a remark\nA hub MUST\nhum.\nifdef::no[]\nNever.\nendif::[]\nIt MAY rest.\n',
      '[#own]\n=== Lists\n\nA hub MUST:\n\n* greet,\n  twice\n* wait\n',
      '|===\n|Name |Rule\n\n|a\n|Fine.\nIt MUST fit.\n\n|b\na|\nFine.\n\nIt MAY grow.\n|===\n',
      'size:: It SHOULD be small.',
    );
    expect(await placed(page)).toEqual([
      '5-6 #_sending_data A hub MUST hum.',
      '10-10 #_sending_data It MAY rest.',
      '17-18 #own A hub MUST: greet, twice',
      '19-19 #own A hub MUST: wait',
      expect.stringMatching(/^26-26 #own .*It MUST fit\.$/),
      expect.stringMatching(/^32-32 #own .*It MAY grow\.$/),
      expect.stringMatching(/^35-35 #own .*It SHOULD be small\.$/),
    ]);
  });

  test('reads the title of the page, and a title of a block that is a sentence', async () => {
    const page = adoc('= The wire\n\n.A hub MUST:\n* hum\n\nIt MAY send:\n\n.A frame\n----\n1\n----');
    expect(await extract(page)).toMatchObject({
      pages: [{ title: 'The wire' }],
      requirements: [
        { line: 4, text: 'A hub MUST: hum' },
        { line: 6, introduces: [{ text: '1' }] },
      ],
    });
  });

  test('sets aside what does not bind', async () => {
    const page = adoc(
      'NOTE: It MUST a.\n\nWARNING: It MUST b.\n\n====\nIt MUST c.\n====\n',
      '// It MUST d.\n////\nIt MUST e.\n////\n\n----\nIt MUST f.\n----\n',
      'ifdef::draft[]\nIt MUST g.\nendif::[]\n\n[requirement]\n====\nIt MUST h.\n====\n',
      '[.informative]\n== Why\n\nIt MUST i.\n\n== How\n\nIt MUST j.\n\nTIP: It MUST k.',
    );
    expect(await ledger(page)).toEqual([
      [3, 24, 34],
      [
        '1 informative',
        '6 informative',
        '9 comment',
        '11 comment',
        '15 code',
        '19 markup',
        '30 informative',
        '36 informative',
      ],
    ]);
  });
});

describe('reStructuredText', () => {
  const rst = (...lines) => ({ 'spec.rst': lines.join('\n') });

  test('gives the words without their markup', async () => {
    const page = rst(
      '.. |hub| replace:: *relay*\n.. _frames:\n\nThe frames\n==========\n',
      'A |hub|_ **MUST** send—``a_b``—as in :ref:`frames`, :ref:`there <x>`, :pep:`8#a`, :rfc:`9110` or `the\nguide <https://example.org>`_ [#]_.\n',
      'A hub_ MAY call :py:func:`~wire.open` :odd:`now`.\n',
      '.. [#] It SHOULD not.',
    );
    expect(await textsOf(page)).toEqual([
      'A relay MUST send—`a_b`—as in The frames, there, PEP 8, RFC 9110 or the guide.',
      'A hub MAY call `open` now.',
      'It SHOULD not.',
    ]);
  });

  test('gives exact lines, lead-ins and anchors', async () => {
    const page = rst(
      '1. Sending data\n===============\n\nSee `a\n<https://example.org>`_. A hub MUST\nhum.\n',
      '.. _own:\n\nLists\n-----\n\nA hub MUST:\n\n  - greet,\n    twice\n  - wait\n',
      '+---+--------------+\n| a |              |\n|   | It MUST fit. |\n+---+--------------+\n',
      '.. list-table::\n\n   * - b\n     - Fine.\n\n       It MAY grow.\n',
      '.. csv-table::\n\n   c, "Fine.\n   It MAY shrink."\n',
      'size\n  It SHOULD be small::\n\n    1',
    );
    expect(await placed(page)).toEqual([
      '5-6 #sending-data A hub MUST hum.',
      '15-16 #own A hub MUST: greet, twice',
      '17-17 #own A hub MUST: wait',
      expect.stringMatching(/^21-21 #own .*It MUST fit\.$/),
      expect.stringMatching(/^29-29 #own .*It MAY grow\.$/),
      expect.stringMatching(/^34-34 #own .*It MAY shrink\.$/),
      expect.stringMatching(/^37-37 #own .*It SHOULD be small:$/),
    ]);
  });

  test('sets aside what does not bind', async () => {
    const page = rst(
      'PEP: 1\nTitle: What MUST be\nStatus: Draft\n',
      '.. note:: It MUST a.\n\n.. warning:: It MUST b.\n\n.. It MUST c.\n',
      '.. code-block:: text\n\n   It MUST d.\n\nSo::\n\n  It MUST e.\n',
      '.. class:: informative\n\nWhy\n===\n\nIt MUST f.\n\nHow\n===\n\nIt MUST g.',
    );
    expect(await ledger(page)).toEqual([
      [7, 29],
      ['2 front-matter', '5 informative', '9 comment', '13 code', '17 code', '24 informative'],
    ]);
  });

  test('reads unknown directives and broken tables as prose', async () => {
    const page = rst('.. rule:: Humming\n   :id: R1\n\n   It MUST hum.\n\n=== ===\n\nIt MAY rest.');
    expect(await placed(page)).toEqual(['4-4 # It MUST hum.', '8-8 # It MAY rest.']);
  });
});

test('reports a listing or a comment that never closes', async () => {
  for (const mark of ['----', '////']) {
    const box = sandbox({
      'spec-matrix.json5': { version: 1, specs: { wire: { dir: 'spec.adoc' } } },
      'spec.adoc': `It MUST hum.\n\n${mark}\nIt MAY rest.\n`,
    });
    const { findings } = (await box.run('check', '--json')).json;
    expect(findings.filter(({ code }) => code === 'unread-page')).toMatchObject([{ file: 'spec.adoc', line: 3 }]);
  }
});

test('reports a comment that never closes within a block, and counts each key word once', async () => {
  const box = sandbox({ 'spec.adoc': 'It MUST hum.\n\n--\n\n////\n\n--\n It MAY\n----\n It MAY\n' });
  const { json, stderr } = await box.run('extract', '--spec', 'spec.adoc', '--json');
  expect(stderr).toMatch(/This comment never closes[^]*spec\.adoc:5/);
  expect(json.setAside.map(({ line }) => line)).toEqual([8, 10]);
});

test('reads a block of AsciiDoc that folds', async () => {
  const box = sandbox({ 'spec.adoc': '.More\n[%collapsible]\n====\nIt MUST hum.\n====\n' });
  const { json } = await box.run('extract', '--spec', 'spec.adoc', '--json');
  expect(json.requirements).toMatchObject([{ text: 'It MUST hum.', line: 4 }]);
});

test.each(['a|', '|'])('gives its own line to a paragraph that repeats the one before in a cell: %s', async (mark) => {
  const box = sandbox({ 'spec.adoc': `|===\n\n${mark} It MUST hum.\n\nIt MUST hum.\n|===\n` });
  const { json } = await box.run('extract', '--spec', 'spec.adoc', '--json');
  expect(json.requirements.map(({ line }) => line)).toEqual([3, 5]);
});

test('a role of any name keeps its words', async () => {
  const { tree } = await read('spec.rst', 'A :constructor:`hub` MUST hum.');
  expect(tree.children[0].children[1]).toMatchObject({ tagName: 'em', children: [{ value: 'hub' }] });
});
