import { KEYWORD, type Paragraph } from './lines.js';

const FIRST_PAGE = /^(?:Request for Comments|Internet.Draft|RFC:? +\d)/i;
const TO_PAGE_NUMBER = /(?:\. ?){2}\s*[\divx]+$|\S\s{2,}\d+$/;
const ENTRY = /^(?:Appendix [A-Z]|[A-Z]\.\d|\d+(?:\.\d+)*\.? )/;

/** How many paragraphs the top of an RFC takes: two columns, and the title that is centred below them. */
export function frontOf(paragraphs: Paragraph[]): { length: number; title?: string } {
  const [top = []] = paragraphs;
  if (!top.some(({ text }) => FIRST_PAGE.test(text)) || top.some(({ text }) => KEYWORD.test(text)))
    return { length: 0 };
  const isColumn = (lines: Paragraph): boolean =>
    lines.every(({ indent, text }) => indent + text.length >= 70 && (indent > 30 || /\S\s{4}/.test(text)));
  const length = paragraphs.findIndex((lines, index) => index > 0 && !isColumn(lines));
  const lines = paragraphs[length] ?? [];
  if (lines.every(({ indent }) => indent === 0) || lines.some(({ text }) => /\b(?:MUST|SHALL|SHOULD)\b|\.$/.test(text)))
    return { length: Math.max(1, length) };
  const title = lines.flatMap(({ text }) => (/^draft-|^[-=]+$/.test(text) ? [] : text)).join(' ');
  return { length: length + 1, title };
}

export const isContentsHeading = (heading: string): boolean =>
  /^(?:[\d.]+ )?table of contents$|^contents$/i.test(heading);

export const isReferencesHeading = (heading: string): boolean => /\b(?:references|bibliography)$/i.test(heading);

/** Makes the test for entries of a contents list: they lead to a page number, or come again as headings. */
export function contentsTest(paragraphs: Paragraph[]): (paragraph: Paragraph) => boolean {
  const words = (text: string): string => text.replace(/[\s.]+/g, ' ').toLowerCase();
  const lastLine = new Map(paragraphs.map(([{ text, number }]) => [words(text), number]));
  return (lines) => {
    if (lines.some(({ text }) => text.length > 200 || /[a-z]\.$/.test(text)) && lines.length < 5) return false;
    const entries = lines.filter(
      ({ text, number, indent }) =>
        TO_PAGE_NUMBER.test(text) ||
        (lastLine.get(words(text)) ?? 0) > number ||
        (lines.length > 2 && indent > 0 && ENTRY.test(text)),
    );
    return entries.length * 2 >= lines.length;
  };
}

/** An entry of a list of references. Its title may hold a key word, but only within quotation marks. */
export function isCitation(lines: Paragraph): boolean {
  const unquoted = lines
    .map(({ text }) => text)
    .join(' ')
    .replace(/"[^"]*"/g, '');
  return /^\[[^\]]+\](?:\s{2,}|$| [A-Z][\w-]+,)/.test(lines[0].text) && !KEYWORD.test(unquoted);
}
