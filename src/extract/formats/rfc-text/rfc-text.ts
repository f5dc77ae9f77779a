import type { ElementContent } from 'hast';
import { element, hidden, textAt, type SpecFormat } from '../format.js';
import { headingOf, isCitation, isContents, isFigure } from './classify.js';
import { verbatim } from './inline.js';
import { nesting } from './nesting.js';
import { readParagraphs, type Paragraph } from './paragraphs.js';
import { tableOf } from './table.js';

/** The title is centred below the header of the first page. */
function titleOf([header, title]: Paragraph[]): string | undefined {
  if (!header?.some(({ text }) => /^(?:Request for Comments|Internet.Draft)/i.test(text))) return undefined;
  return title?.map(({ text }) => text).join(' ');
}

/** An aside is set off by a bar in the margin, as in "|  Note: …". */
function withoutBar(paragraph: Paragraph): Paragraph[] {
  if (!paragraph.every(({ text }) => /^\|(?: {2}.*[^|])?$/.test(text))) return [paragraph];
  const parts: Paragraph[] = [];
  let parted = true;
  for (const line of paragraph) {
    const text = line.text.slice(1).trimStart();
    const inner = { ...line, text, indent: line.indent + line.text.length - text.length };
    if (text !== '' && parted) parts.push([inner]);
    else if (text !== '') parts.at(-1)?.push(inner);
    parted = text === '';
  }
  return parts;
}

/** RFCs and Internet-Drafts as plain text, with or without pages. */
export const rfcText: SpecFormat = {
  parse(source) {
    const read = readParagraphs(source);
    const paragraphs = read.paragraphs.flatMap(withoutBar);
    const bodyIsIndented = paragraphs.filter(([first]) => first.indent > 0).length * 2 >= paragraphs.length;
    const children: ElementContent[] = read.furniture.map(({ text, number }) => hidden('heading', text, number));
    const { addBlock, addProse } = nesting(children);
    let section = '';

    function addBody(lines: Paragraph, nextIndent: number): void {
      const { indent } = lines[0];
      const table = tableOf(lines);
      if (table) addBlock(table, indent);
      else if (/^(?:table of )?contents$/i.test(section) && isContents(lines))
        addBlock(verbatim(lines, 'contents'), indent);
      else if (/references$/i.test(section) && isCitation(lines)) addBlock(verbatim(lines, 'references'), indent);
      else if (isFigure(lines)) addBlock(verbatim(lines, 'figure'), indent);
      else addProse(lines, nextIndent);
    }

    paragraphs.forEach((paragraph, index) => {
      const inContents = /contents$/i.test(section) && (paragraph[0].indent > 0 || /\d$/.test(paragraph[0].text));
      const [heading, length] = (inContents ? undefined : headingOf(paragraph, bodyIsIndented)) ?? [];
      if (heading) {
        section = heading.text;
        addBlock(element(`h${heading.depth}`, [textAt(heading.text, paragraph[0].number)], { id: heading.id }), 0);
      }
      const [first, ...rest] = paragraph.slice(length);
      if (first) addBody([first, ...rest], paragraphs[index + 1]?.[0].indent ?? 0);
    });
    return { tree: { type: 'root', children }, title: titleOf(paragraphs), warnings: [] };
  },
};
