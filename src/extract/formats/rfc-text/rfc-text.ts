import type { Element, ElementContent } from 'hast';
import { element, hidden, textAt, type SpecFormat } from '../format.js';
import { isCaption, isFigure, listingsIn } from './figures.js';
import { headingReader, type Heading } from './headings.js';
import { proseOf, verbatim } from './inline.js';
import { paragraphOf, type Paragraph } from './lines.js';
import { nesting } from './nesting.js';
import { contentsTest, frontOf, isCitation, isContentsHeading, isReferencesHeading } from './outer-matter.js';
import { readPages } from './page-breaks.js';
import { paragraphsOf } from './paragraphs.js';
import { tableOf } from './table.js';

type Part =
  | { kind: 'heading'; heading: Heading; line: number }
  | { kind: 'figure' | 'contents' | 'front-matter'; paragraphs: [Paragraph, ...Paragraph[]] }
  | { kind: 'table'; table: Element; lines: Paragraph }
  | { kind: 'prose' | 'citation' | 'caption'; lines: Paragraph };

/** Says what each paragraph is. Those of one figure or contents list are one part. */
function partsOf(paragraphs: Paragraph[], frontLength: number): Part[] {
  const [headingAt, isContents, listings] = [
    headingReader(paragraphs),
    contentsTest(paragraphs),
    listingsIn(paragraphs),
  ];
  const parts: Part[] = [];
  let section = '';

  function addVerbatim(kind: 'figure' | 'contents' | 'front-matter', lines: Paragraph): void {
    const last = parts.at(-1);
    if (last?.kind === kind) last.paragraphs.push(lines);
    else parts.push({ kind, paragraphs: [lines] });
  }

  function addBody(lines: Paragraph): void {
    const last = parts.at(-1);
    const table = tableOf(lines);
    if (table) parts.push({ kind: 'table', table, lines });
    else if ((last?.kind === 'figure' || last?.kind === 'table') && isCaption(lines))
      parts.push({ kind: 'caption', lines });
    else if (isReferencesHeading(section) && isCitation(lines)) parts.push({ kind: 'citation', lines });
    else if (isFigure(lines, last?.kind === 'figure' ? last.paragraphs[0] : undefined)) addVerbatim('figure', lines);
    else parts.push({ kind: 'prose', lines });
  }

  paragraphs.forEach((paragraph, index) => {
    if (index < frontLength) return addVerbatim('front-matter', paragraph);
    if (listings.has(paragraph)) return addVerbatim('figure', paragraph);
    if (isContentsHeading(section) && isContents(paragraph)) return addVerbatim('contents', paragraph);
    const heading = headingAt(index);
    if (heading) parts.push({ kind: 'heading', heading, line: paragraph[0].number });
    section = heading?.text ?? section;
    for (const lines of paragraphOf(paragraph.slice(heading?.length))) {
      if (heading && isContentsHeading(section) && isContents(lines)) addVerbatim('contents', lines);
      else addBody(lines);
    }
  });
  return parts;
}

function treeOf(parts: Part[]): ElementContent[] {
  const children: ElementContent[] = [];
  const { addBlock, addProse } = nesting(children);
  parts.forEach((part, index) => {
    const next = parts[index + 1];
    const captioned = (block: Element): Element =>
      next?.kind === 'caption' ? element('figure', [block, element('figcaption', proseOf(next.lines))]) : block;
    if (part.kind === 'heading') {
      const { depth, text, id } = part.heading;
      addBlock(element(`h${depth}`, [textAt(text, part.line)], { id }), 0);
    } else if ('paragraphs' in part)
      addBlock(captioned(verbatim(part.paragraphs, part.kind)), part.paragraphs[0][0].indent);
    else if (part.kind === 'table') addBlock(captioned(part.table), part.lines[0].indent);
    else if (part.kind === 'citation') addBlock(element('p', proseOf(part.lines), { dataAside: 'references' }), 0);
    else if (part.kind === 'prose') addProse(part.lines, next?.kind === 'prose' ? next.lines[0].indent : 0);
  });
  return children;
}

/** RFCs, Internet-Drafts and other plain text, with or without pages. */
export const rfcText: SpecFormat = {
  parse(source) {
    const pages = readPages(source);
    const paragraphs = paragraphsOf(pages);
    const { length, title } = frontOf(paragraphs);
    const furniture = pages.furniture.map(({ text, number }) => hidden('heading', text, number));
    return {
      tree: { type: 'root', children: [...furniture, ...treeOf(partsOf(paragraphs, length))] },
      title,
      warnings: [],
    };
  },
};
