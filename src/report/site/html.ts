import type { DiffPart, Finding } from '../../model/finding.js';
import { splitCodeSpans } from '../presentation.js';

const BATCH = 32_000;

/** Like `map`, but each result is made only when it is needed, and so can be collected before the next. */
export function* lazily<Item, Result>(items: Iterable<Item>, make: (item: Item) => Result): Generator<Result> {
  for (const item of items) yield make(item);
}

/** The UTF-8 of all pieces, with no string ever holding the whole. */
export function encode(pieces: Iterable<string>): Buffer[] {
  const batches: Buffer[] = [];
  let text = '';
  for (const piece of pieces) {
    text += piece;
    if (text.length < BATCH) continue;
    batches.push(Buffer.from(text));
    text = '';
  }
  return [...batches, Buffer.from(text)];
}

/** Markup that is safe to put in a page. Only `markup` makes it from text. */
export interface Markup {
  markup: string;
}

export type Content = Markup | string | number | false | null | undefined | Content[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

export function escapeHtml(text: string): string {
  if (!/[&<>"]/.test(text)) return text;
  return text.replace(/[&<>"]/g, (character) => ENTITIES[character] ?? character);
}

const append = (text: string, part: Content): string => (part || part === 0 ? text + toMarkup(part) : text);

export function toMarkup(content: Content): string {
  if (typeof content === 'string') return escapeHtml(content);
  if (typeof content === 'number') return String(content);
  if (!content) return '';
  if (!Array.isArray(content)) return content.markup;
  return content.reduce(append, '');
}

/** A template that escapes all it is given, for what the build and the browser both render. Quote attributes with `"`. */
export function markup(literals: TemplateStringsArray, ...values: Content[]): Markup {
  let text = literals[0] ?? '';
  for (let index = 0; index < values.length; index++) text += toMarkup(values[index]) + (literals[index + 1] ?? '');
  return { markup: text };
}

const KEYWORD = /\b(?:(?:MUST|SHALL|SHOULD)(?: NOT| not\b)?|(?:NOT )?RECOMMENDED|REQUIRED|MAY|OPTIONAL)(?![\w-])/g;

/** Text with its code spans as code and, in a sentence of a spec, its key words in bold. */
export function prose(text: string, boldKeywords = false): Markup {
  const plain = (part: string): string =>
    boldKeywords ? escapeHtml(part).replace(KEYWORD, '<b>$&</b>') : escapeHtml(part);
  if (!text.includes('`')) return { markup: plain(text) };
  const spans = splitCodeSpans(text).map((span) =>
    span.code ? `<code>${escapeHtml(span.text)}</code>` : plain(span.text),
  );
  return { markup: spans.join('') };
}

/** A word diff, with what was taken out struck through and what is new underlined. */
export function markedWords(parts: DiffPart[], show: (text: string) => Content = prose): Content {
  return parts.map(({ text, change }) => {
    if (!change) return show(text);
    return change === 'added'
      ? markup`<ins class="marked">${show(text)}</ins>`
      : markup`<del class="marked">${show(text)}</del>`;
  });
}

export const messageOf = ({ message, messageParts }: Pick<Finding, 'message' | 'messageParts'>): Content =>
  messageParts ? markedWords(messageParts) : prose(message);
