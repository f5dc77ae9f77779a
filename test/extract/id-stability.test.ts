import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { extract, idsOf } from './extract.js';

const word = fc.constantFrom('hub', 'tag', 'slot', 'the', 'send', 'café', 'it', 'v1.2', 'max_size', 'e.g.', '(old)');
const sentence = fc
  .tuple(
    fc.constantFrom('Hubs', 'It', 'Widgets', 'This'),
    fc.constantFrom('MUST', 'MUST NOT', 'SHOULD', 'MAY', 'is NOT RECOMMENDED'),
    fc.array(word, { maxLength: 6 }),
  )
  .map(([subject, keyword, rest]) => [subject, ...keyword.split(' '), ...rest, 'now']);
/** Sentences without twins, each a list of words. */
const sentences = fc.uniqueArray(sentence, { minLength: 2, maxLength: 6, selector: (words) => words.join(' ') });
/** An endless supply of choices, one for each word or gap. */
const choices = (...options) => fc.infiniteStream(fc.constantFrom(...options));

const write = (all, style = (text) => text, gap = () => ' ') =>
  all.map((words) => `${words.map(style).reduce((text, next) => text + gap() + next)}.`).join(' ');
const holds = (...parts) => fc.assert(fc.asyncProperty(...parts), { seed: 8174, numRuns: 50 });

/** The ids of a page, of which there has to be one for each sentence. */
async function plainIds(all) {
  const ids = await idsOf(write(all));
  expect(new Set(ids).size).toBe(all.length);
  return ids;
}

describe('the id of a sentence without twins', () => {
  it('survives rewrapping', () =>
    holds(sentences, choices(' ', '\n', '  ', ' \n', '\n  ', '\t', '\u00a0'), async (all, gaps) => {
      expect(await idsOf(write(all, undefined, () => gaps.next().value))).toEqual(await plainIds(all));
    }));

  it('survives rewrapping in a script without spaces', async () => {
    expect(await idsOf('集线\n器 MUST 发送\n标签。')).toEqual(await idsOf('集线器 MUST 发送标签。'));
  });

  it('survives changes of emphasis and of link targets', () =>
    holds(sentences, choices('%', '**%**', '_%_', '*%*', '<b>%</b>', '[%](a)', '[%](b#c "D")'), async (all, styles) => {
      expect(await idsOf(write(all, (text) => styles.next().value.replace('%', text)))).toEqual(await plainIds(all));
    }));

  it('survives CRLF and a byte-order mark', () =>
    holds(sentences, fc.constantFrom('', '\ufeff'), fc.constantFrom('\n', '\r\n'), async (all, mark, end) => {
      const page = `${mark}---${end}title: MUST${end}---${end}${write(all, undefined, () => end)}${end}`;
      expect(await idsOf(page)).toEqual(await plainIds(all));
    }));

  it('survives inserting and reordering other sentences', () =>
    holds(
      sentences.chain((all) => fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length }))),
      choices(' ', '\n\n', ' Hubs are old. ', '\n\n## More\n\n', '\n\nGadgets MAY spin.\n\n', '\n\n- '),
      async ([all, shuffled], inserts) => {
        const page = shuffled.map((words) => write([words]) + inserts.next().value).join('');
        expect(await idsOf(page)).toEqual(expect.arrayContaining(await plainIds(all)));
      },
    ));

  it('survives renaming pages, and moving between them', () =>
    holds(sentences, fc.constantFrom('a.md', 'z/index.mdx', 'é è.MD'), fc.nat(6), async (all, file, cut) => {
      const pages = { [file]: write(all.slice(0, cut)), 'other.md': write(all.slice(cut)) };
      expect((await idsOf(pages)).sort()).toEqual((await plainIds(all)).sort());
    }));

  it('changes with any word, and no other id does', () =>
    holds(sentences, fc.nat(), fc.constantFrom('SHALL', 'SHALL never', 'SHALL 7'), async (all, place, other) => {
      const [[words, ...rest], [before, ...kept]] = [all, await plainIds(all)];
      const at = place % words.length;
      const changed = /^[A-Z]{3}/.test(words[at]) ? other : `${words[at]}s`;
      const [after, ...others] = await idsOf(write([words.with(at, changed), ...rest]));
      expect(after).not.toBe(before);
      expect(others).toEqual(kept);
    }));
});

it('twins keep their ids however their numbered sections are ordered', () =>
  holds(sentence, fc.shuffledSubarray(['Colour', 'Size', 'Tag', 'Slot'], { minLength: 2 }), async (words, names) => {
    const bySection = async (order) => {
      const page = order.map((name, at) => `## ${at + 1}. ${name}\n\n${write([words])}`).join('\n\n');
      const { requirements } = await extract(page);
      return Object.fromEntries(requirements.map(({ section, id }) => [section[0].slice(3), id]));
    };
    const ids = await bySection(names);
    expect(new Set(Object.values(ids)).size).toBe(names.length);
    expect(await bySection(names.toReversed())).toEqual(ids);
  }));
