import { endsSentence, KEYWORD, type Line, type Paragraph } from './lines.js';

export interface Definition {
  terms: Line[];
  description: Line[];
}

const WITH_COLON = /^(.{1,70}?:) {2,}(\S.*)$/;
const IN_COLUMNS = /^(\S.{0,39}?)(?<![.,;:!?\s]) {2,}(?:- +)?(?=\S)/;

/** "term:  description", with a hanging indent, once or several times over. */
function withColons(lines: Paragraph): Definition[] | undefined {
  const definitions: Definition[] = [];
  for (const line of lines) {
    const [, term, text] = line.indent === lines[0].indent ? (WITH_COLON.exec(line.text) ?? []) : [];
    if (term && text && !KEYWORD.test(term))
      definitions.push({ terms: [{ ...line, text: term }], description: [{ ...line, text }] });
    else if (line.indent > lines[0].indent && definitions.length > 0) definitions.at(-1)?.description.push(line);
    else return undefined;
  }
  return definitions;
}

/** Terms in one column and descriptions in another, where a description may run beside several terms. */
function inColumns(lines: Paragraph): Definition[] | undefined {
  const [first] = lines;
  const start = IN_COLUMNS.exec(first.text)?.[0];
  // Two spaces in one line are as likely a slip, or justified text.
  const hangs = lines.some(({ indent }) => indent === first.indent + (start?.length ?? 0));
  const oneGap = / {3}/.test(start ?? '') && !/[^.:?!\s] {2}/.test(first.text.slice(start?.length));
  if (!start || !(hangs || oneGap)) return undefined;
  const definitions: Definition[] = [];
  for (const line of lines) {
    const cut = Math.max(0, first.indent + start.length - line.indent);
    const [left, text] = [line.text.slice(0, cut), line.text.slice(cut)];
    if (left !== '' && (!/ {2}(?:- +)?$/.test(left) || KEYWORD.test(left))) return undefined;
    const above = definitions.at(-1)?.description.at(-1)?.text;
    const opens = above === undefined || endsSentence(above) || (/^\p{Lu}\p{Ll}/u.test(text) && above.length < 30);
    if (left !== '' && opens) definitions.push({ terms: [], description: [] });
    if (left !== '') definitions.at(-1)?.terms.push({ ...line, text: left.replace(/ +(?:- +)?$/, '') });
    definitions.at(-1)?.description.push({ ...line, text });
  }
  return definitions;
}

/** A term on a line of its own, above its description. */
function onOwnLine([first, ...rest]: Paragraph, nextIndent: number): Definition[] | undefined {
  if (first.text.length >= 50 || KEYWORD.test(first.text) || /[.,;]$/.test(first.text)) return undefined;
  const [second] = rest;
  const described = second
    ? second.indent > first.indent &&
      /^[\p{Lu}"]/u.test(second.text) &&
      !/^(?:MUST|SHALL|SHOULD|MAY)\b/.test(second.text)
    : nextIndent > first.indent && !first.text.endsWith(':');
  return described ? [{ terms: [first], description: rest }] : undefined;
}

/** `nextIndent` is that of the paragraph after this one. */
export function definitionsIn(lines: Paragraph, nextIndent: number): Definition[] | undefined {
  return withColons(lines) ?? inColumns(lines) ?? onOwnLine(lines, nextIndent);
}
