import { BULLET, type Line, type Paragraph } from './paragraphs.js';

export interface Heading {
  depth: number;
  text: string;
  id?: string;
}

const NUMBERED = /^(?:Appendix ([A-Z])[.:]?|([A-Z](?:\.\d+)+)\.?|(\d+(?:\.\d+)*)\.?)\s+(?=\S)/;
const UNDERLINE = /^(?:={3,}|-{3,}|~{3,})$/;
const KEYWORD = /\b(?:MUST|SHALL|SHOULD|MAY|REQUIRED|RECOMMENDED|OPTIONAL)\b/;
const DRAWING = /[-=_~*]{4,}|[-=]\+|\+[-=]|<--|-->|^\||\|$|^[{}]|[{}];?$|\/\*|\*\/|^\/\/|^#/;
const CODE_LIKE = /\S\s{3,}\S|^[\w.-]+\s*=\/?(?:\s|$)|^\S+ \S+;$/;

/** The heading that a paragraph starts with, and how many of its lines that takes. */
export function headingOf(paragraph: Paragraph, bodyIsIndented: boolean): [Heading, number] | undefined {
  const [first, second] = paragraph;
  if (first.indent > 0 && (second || !/^\d+(?:\.\d+)+\.?\s+\p{Lu}[^.]*$/u.test(first.text) || KEYWORD.test(first.text)))
    return undefined;
  const match = NUMBERED.exec(first.text);
  const underlined = second !== undefined && UNDERLINE.test(second.text);
  // A long heading wraps to where its words began.
  const wrapped = match && first.text.length > 50 && second?.indent === match[0].length && paragraph.length <= 3;
  const lines = wrapped ? paragraph : [first];
  const text = lines.map((line) => line.text).join(' ');
  const readsAsProse = /[.,;:]$/.test(text) || /\S (?:MUST|SHALL|SHOULD|MAY) (?:NOT )?[a-z]/.test(text);
  const standsAlone = !second || wrapped || (second.indent > 0 && bodyIsIndented);
  if (!underlined && (readsAsProse || !standsAlone || text.length > 200)) return undefined;
  const length = underlined ? 2 : lines.length;
  if (!match) {
    const plausible =
      underlined ||
      (/^\p{Lu}/u.test(text) && text.length < 60 && !/\s{3,}/.test(text) && !KEYWORD.test(text) && !BULLET.test(text));
    return plausible ? [{ depth: second?.text.startsWith('-') ? 2 : 1, text }, length] : undefined;
  }
  const number = match[1] ?? match[2] ?? match[3] ?? '';
  const id = `${match[3] ? 'section' : 'appendix'}-${number}`;
  return [{ depth: Math.min(6, number.split('.').length), text: text.replace(/\s+/g, ' '), id }, length];
}

/** Doubt goes to prose: a figure read as a sentence is noise, but a sentence read as a figure is missed. */
export function isFigure(lines: Line[]): boolean {
  const bare = lines.map(({ text }) => text.replace(BULLET, '').replace(/[.:]\s+/g, '. '));
  if (bare.some((text) => text.length > 200)) return false;
  const drawn = bare.filter((text) => DRAWING.test(text)).length;
  const odd = bare.filter((text) => DRAWING.test(text) || CODE_LIKE.test(text)).length;
  const endsAsProse = /[.:]["')\]]*$/.test(lines.at(-1)?.text ?? '');
  if (bare.some((text) => KEYWORD.test(text)))
    return drawn * (endsAsProse ? 2 : 4) > lines.length && (drawn > 1 || !endsAsProse);
  return odd * (endsAsProse ? 2 : 4) > lines.length;
}

/** Entries of a contents list: numbered titles, or titles that lead to a page number. */
export function isContents(lines: Line[]): boolean {
  const entries = lines.filter(({ text }) => NUMBERED.test(text) || /(?:\. ?){3}\s*\d+$/.test(text));
  return entries.length * 2 >= lines.length && !/[a-z]\.$/.test(lines.at(-1)?.text ?? '');
}

export function isCitation([first]: Paragraph): boolean {
  return /^\[[^\]]+\](?:\s{2,}|$| [A-Z][\w-]+,)/.test(first.text);
}
