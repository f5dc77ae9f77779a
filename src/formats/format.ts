import type { Element, ElementContent, Root, Text } from 'hast';
import type { SetAsideReason } from '../model/requirement.js';

export interface PageWarning {
  line: number;
  message: string;
}

/**
 * Every format gives an HTML tree whose text nodes know their lines. It adds three attributes: `data-aside` on what is
 * not prose, with the reason; `data-title` on a titled box; and `data-footnote` on a footnote and the marks that cite it.
 */
export interface ParsedPage {
  tree: Root;
  title?: string;
  warnings: PageWarning[];
}

/** The key words of the spec that is being read, by its `keywords` setting. */
export interface KeywordTests {
  hasKeyword: (text: string) => boolean;
  /** The same without REQUIRED, RECOMMENDED and OPTIONAL, which a mere label may hold too. */
  hasVerb: (text: string) => boolean;
}

export interface SpecFormat {
  /** `source` has LF line ends. */
  parse: (source: string, keywords: KeywordTests) => ParsedPage | Promise<ParsedPage>;
}

/** A place where a source takes in another file, whose lines are put there before the page is parsed. */
export interface Include {
  /** The offsets of the source that the file replaces. They are equal where it only goes in. */
  start: number;
  end: number;
  /** The line that a report names, if not that of `start`. */
  line?: number;
  /** As it is written: relative to the file that holds the include. */
  target: string;
  /** For each line of the file, the one line to put in, or nothing to leave it out. */
  select?: (lines: string[]) => (string | undefined)[];
  /** Lines to put around the file. */
  before?: string;
  after?: string;
  /** The file is shown as code, and is not searched for includes. */
  literal?: boolean;
  /** The file may be missing. */
  optional?: boolean;
}

/**
 * Gives the includes of a source in order, with no parser, since every `check` calls it. One that is not followed
 * stays in the source. An included file is searched before the next include is asked for, with the same `variables`.
 */
export type IncludeFinder = (source: string, variables: Map<string, string>) => Iterable<Include>;

/** Only lines are tracked. The HTML parser ignores a position that lacks a column and an offset. */
export function spanning(first: number, last: number): NonNullable<Text['position']> {
  return { start: { line: first, column: 1, offset: 0 }, end: { line: last, column: 1, offset: 0 } };
}

export function textAt(value: string, line: number): Text {
  return { type: 'text', value, position: spanning(line, line) };
}

export function element(tagName: string, children: ElementContent[], properties: Element['properties'] = {}): Element {
  return { type: 'element', tagName, properties, children };
}

/** Source that a reader of the page never sees. */
export function hidden(why: SetAsideReason, value: string, line: number): Element {
  return element('span', [textAt(value, line)], { dataAside: why, hidden: true });
}

/** The classes and roles by which sources say that a section or a block does not bind. */
export const INFORMATIVE_CLASS = /^(?:informative|non-?normative|note|example)$/i;

/** How far past the expected line a parser's text is looked for. It keeps the search linear. */
const LINES_SEARCHED = 300;

/**
 * For a parser whose positions are not exact. Makes the function that gives the line that has `words`: `likely` if it
 * does, or else the first from `from` on.
 */
export function lineFinder(lines: string[]): (words: string, from: number, likely?: number) => number {
  return (words, from, likely = from) => {
    const has = (line: number): boolean => lines[line - 1]?.includes(words) ?? false;
    if (likely >= from && has(likely)) return likely;
    const last = Math.min(lines.length, Math.max(from, likely) + LINES_SEARCHED);
    for (let line = Math.max(from, likely - 3); line <= last; line++) if (has(line)) return line;
    for (let line = Math.min(likely, last); line >= Math.max(from, likely - LINES_SEARCHED); line--)
      if (has(line)) return line;
    return Math.min(Math.max(from, likely), lines.length);
  };
}

/** With a tab stop at every eighth column. */
export function expandTabs(line: string): string {
  let added = 0;
  return line.replace(/\t/g, (_tab, at: number) => {
    const width = 8 - ((at + added) % 8);
    added += width - 1;
    return ' '.repeat(width);
  });
}
