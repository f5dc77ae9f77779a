import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { extract } from '../extract/extract.js';
import { corpus } from './shared.js';

const source = (file) => readFileSync(corpus(`specs/${file}`), 'utf8');
const read = (file) => extract({ [file]: source(file) });

/** The text has numbers where the Markdown has labels, and only the Markdown marks code. */
const withoutReferences = ({ text }) =>
  text
    .replace(/\{\{.*?\}\}|\[.*?\]/g, '')
    .replace(/(?:Sections?|Appendi(?:x|ces)|Figure|Table)(?: (?:and |of )?(?:[A-Z]|\d+)(?:\.\d+)*\b,?)*/g, '')
    .replace(/\b(?:of|and)\b|[^\p{L}\p{N}]/gu, '');

it('rfc9000.txt and rfc9000.md give the same sentences, at least 98%', async () => {
  const text = (await read('rfc-text/rfc9000.txt')).requirements.map(withoutReferences);
  const markdown = (await read('quic-markdown/rfc9000.md')).requirements.map(withoutReferences);
  const shareOf = (some, others) => some.filter((sentence) => others.includes(sentence)).length / some.length;
  expect(text.length).toBeGreaterThan(500);
  expect(Math.min(shareOf(text, markdown), shareOf(markdown, text))).toBeGreaterThanOrEqual(0.98);
});

it.each(['rfc8446.txt', 'rfc9000.txt'])('%s has every sentence whole and under its own heading', async (name) => {
  const { requirements, setAside } = await read(`rfc-text/${name}`);
  let anchor = '';
  const anchors = source(`rfc-text/${name}`)
    .split('\n')
    .map((line) => {
      const number = /^(?:Appendix )?((?:\d+|[A-Z])(?:\.\d+)*)\. /.exec(line)?.[1];
      return (anchor = number ? `${/^\d/.test(number) ? 'section' : 'appendix'}-${number}` : anchor);
    });
  expect(requirements.filter(({ line, anchor }) => anchor !== anchors[line - 1])).toEqual([]);
  expect(requirements.filter(({ text }) => /\[Page \d|^[a-z]+ [a-z]+ |\b(?:the|a|of|to)$/.test(text))).toEqual([]);
  // Only the paragraph that defines the key words.
  expect(setAside).toHaveLength(11);
});

it('rfc8446.txt gives the same sentences wherever its pages break', async () => {
  const FURNITURE = /\n+.*\[Page \d+\]\n\f\n?RFC 8446 .*\n+/;
  const text = source('rfc-text/rfc8446.txt');
  const [furniture] = FURNITURE.exec(text);
  const texts = async (page) => (await extract({ 'tls.txt': page })).requirements.map(({ text }) => text);
  const broken = text.replace(/(?<=^ +.*\b(?:MUST|SHOULD|MAY)\b.*[a-zA-Z,])\n(?= +\S)/gm, furniture);
  expect(broken.length).toBeGreaterThan(text.length + 200 * furniture.length);
  expect(await texts(broken)).toEqual(await texts(text));
});
