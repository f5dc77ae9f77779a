export interface Line {
  number: number;
  indent: number;
  /** Without its indent. */
  text: string;
}

/** Lines with no blank one between them. */
export type Paragraph = [Line, ...Line[]];

const FOOTER = /\S\s{2,}.*\[Page [\divxlc]+\]$|^\s{8,}\[Page [\divxlc]+\]$/;
const HEADER = /^(?:RFC \d+|Internet[- ]Draft|INTERNET[- ]DRAFT)\b.*\s{2,}.*\d{4}$/;

export const BULLET = /^(?:[-*+o•·]|\(?\d{1,3}[.)]|\(?[a-zA-Z][.)]|\(?[ivx]{2,4}[.)])\s+(?=\S)/;

function expandTabs(line: string): string {
  let added = 0;
  return line.replace(/\t/g, (_tab, at: number) => {
    const width = 8 - ((at + added) % 8);
    added += width - 1;
    return ' '.repeat(width);
  });
}

/** Whether the text after a page break goes on with the paragraph before it. */
function continues(paragraph: Paragraph, next: Line): boolean {
  const last = paragraph.at(-1) ?? paragraph[0];
  if (/[.:!?]["')\]]*$/.test(last.text) && !/\b(?:e\.g|i\.e)\.$/.test(last.text)) return false;
  if (next.indent === last.indent) return last.indent > 0 || /^[a-z]/.test(next.text) || last.text.length > 60;
  return paragraph.length === 1 && next.indent > last.indent && last.indent > 0;
}

/** The paragraphs of a plain-text page, with the footer and header of each page break taken out of them. */
export function readParagraphs(source: string): { paragraphs: Paragraph[]; furniture: Line[] } {
  const paragraphs: Paragraph[] = [];
  const furniture: Line[] = [];
  let gap: 'none' | 'blank' | 'page' = 'blank';
  let headerDue = false;
  for (const [index, raw] of source.split('\n').entries()) {
    const whole = expandTabs(raw.replaceAll('\f', '').replaceAll('\u00a0', ' ')).trimEnd();
    const text = whole.trimStart();
    const line = { number: index + 1, indent: whole.length - text.length, text };
    if (raw.includes('\f')) [gap, headerDue] = ['page', true];
    if (text === '') {
      if (gap === 'none') gap = 'blank';
    } else if (text.endsWith(']') && text.length < 200 && FOOTER.test(whole)) {
      furniture.push(line);
      [gap, headerDue] = ['page', true];
    } else if (headerDue && line.indent === 0 && text.length < 200 && (HEADER.test(text) || /\S\s{4,}\S/.test(text))) {
      furniture.push(line);
      headerDue = false;
    } else {
      const current = paragraphs.at(-1);
      if (current && (gap === 'none' || (gap === 'page' && continues(current, line)))) current.push(line);
      else paragraphs.push([line]);
      [gap, headerDue] = ['none', false];
    }
  }
  return { paragraphs, furniture };
}
