import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { balance } from './count-keywords.js';
import { extract, textsOf } from './extract.js';
import { read } from './read-page.js';

const BINDING = [
  (k) => `A hub ${k} hum.`,
  (k) => `Hubs are old, e.g. Zero.\nA hub\n**${k}** hum, and _${k}_ rest.`,
  (k) => `A hub ${k}:\n\n- hum\n- if it is full:\n  - ${k} rest`,
  (k) => `Rules:\n\n1. Old.\n\n   A hub ${k} [hum](\n   x) and ${k} rest.`,
  (k) => `> [!NOTE]\n> A hub ${k} hum.`,
  (k) => `| A | B |\n|-|-|\n| a | Old.<br/>It ${k} hum. |\n| b | c | It ${k} rest. |`,
  (k) => `<div>\n<p>Hubs are old.\nA hub <b>${k}</b> hum.</p>\n</div>`,
  (k) => `A <span>hub</span> is old.\\\nIt\n${k} hum.`,
  (k) => `:::note\nA hub ${k} hum.\n:::`,
  (k) => `!!! note\n\n    A hub ${k} hum.`,
  (k) => `Tag\n: It ${k} be short.`,
  (k) => `Hubs hum.[^n]\n\n[^n]: They ${k} rest.`,
];
const MENTIONING = [
  (k) => `## ${k} parts`,
  (k) => `\`\`\`\nold\n\nA hub ${k} hum.\n\`\`\``,
  (k) => `The word "${k}" and\n\`${k}\` and ~~${k}~~.`,
  (k) => `See [this](x "${k}") and ![${k}](y).`,
  (k) => `A ${k}-level rule, IS_${k}.`,
];

const keyword = fc.constantFrom('MUST', 'MUST NOT', 'SHALL', 'SHOULD', 'SHOULD NOT', 'MAY', 'NOT RECOMMENDED');
const pages = (blocks) =>
  fc
    .array(fc.tuple(fc.constantFrom(...blocks), keyword), { minLength: 1, maxLength: 8 })
    .map((parts) => parts.map(([block, word]) => block(word)).join('\n\n'));
const file = fc.constantFrom('spec.md', 'spec.mdx');
const SEEDED = { seed: 2119, numRuns: 120 };

describe('the ledger', () => {
  it('has each key word of any page once, on its line', () =>
    fc.assert(
      fc.asyncProperty(file, pages([...BINDING, ...MENTIONING]), async (name, page) => {
        expect(balance(page, await read(name, page))).toEqual({ lost: [], invented: [] });
      }),
      SEEDED,
    ));

  it('sets nothing aside that is prose', () =>
    fc.assert(
      fc.asyncProperty(file, pages(BINDING), async (name, page) => {
        expect((await read(name, page)).setAside).toEqual([]);
      }),
      SEEDED,
    ));

  it('is checked by a count that notices a lost or misplaced key word', () => {
    expect(balance('A hub MUST hum.', { statements: [], setAside: [{ keyword: 'MUST', line: 2 }] })).toEqual({
      lost: ['1 MUST'],
      invented: ['2 MUST'],
    });
  });
});

describe('a warning', () => {
  const warning = (line, words, name = 'spec.md') => ({ file: name, line, message: expect.stringContaining(words) });

  it('names the line of a term that RFC 2119 lacks, unless it is only mentioned', async () => {
    const page = '<p>Hubs</p>\n\nA hub\nMAY NOT hum. Never write "MAY NOT".\n\nA tag is NOT REQUIRED.';
    const { requirements, warnings } = await extract(page);
    expect(warnings).toEqual([warning(4, 'MUST NOT'), warning(6, 'OPTIONAL')]);
    expect(requirements.map(({ level }) => level)).toEqual(['MAY', 'MAY']);
  });

  it('names the line of a fence that never closes', async () => {
    const { warnings, setAside } = await extract('A hub MUST hum.\n\n```\nclosed\n```\n\n~~~\nopen\n\nIt MAY rest.\n');
    expect(warnings).toEqual([warning(7, 'never closes')]);
    expect(setAside).toEqual([{ page: 'spec', line: 10, keyword: 'MAY', why: 'code' }]);
  });

  it('names the line of MDX that does not compile, which is read as Markdown', async () => {
    const page = { 'spec.mdx': '# Hubs\n\nHubs hum.\nA frame MUST be <64 bytes.\n\n<Note>It MAY rest.</Note>\n' };
    expect((await extract(page)).warnings).toEqual([warning(4, 'not valid MDX', 'spec.mdx')]);
    expect(await textsOf(page)).toEqual(['A frame MUST be <64 bytes.', 'It MAY rest.']);
  });

  it('names the line of a sentence that markup hides', async () => {
    const page = 'See [this](#REQUIRED).\n\n!!! note "Hubs MUST hum"\n\n    Always.\n\n![A hub MAY rest](x.png)\n';
    expect((await extract(page)).warnings).toEqual([warning(3, 'MUST is in markup'), warning(7, 'MAY is in markup')]);
  });
});

it.each(['spec.md', 'spec.mdx'])('reads a sentence whatever its tag is named or says of itself: %s', async (file) => {
  const page = [
    '<constructor>A hub MUST build.</constructor>',
    '<p data-aside="code">A hub MUST show.</p>',
    '<p dataAside="code">A hub MUST stay.</p>',
  ];
  expect(await textsOf({ [file]: page.join('\n\n') })).toEqual([
    'A hub MUST build.',
    'A hub MUST show.',
    'A hub MUST stay.',
  ]);
});
