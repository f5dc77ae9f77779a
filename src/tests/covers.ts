import type { Covers } from '../model/test.js';
import type { ParsedTest } from './languages/classes/outline.js';
import { lineFinder } from './languages/masked-text.js';
import { commentRanges } from './tags/tokens.js';

/** Looser than a real id, so that a mistyped one is reported, yet unlike the class names that PHPUnit's `@covers` takes. */
export const ID = '[A-Za-z0-9][\\w.-]*-[0-9a-fA-F]{5,64}(?![\\w-])';
const WHOLE_ID = new RegExp(`^${ID}$`);
/** What may be a number of a spec: a word with a digit, or with a dot, dash or colon inside. `{Foo}` and `Foo` are not. */
const NUMBER = '(?=[A-Za-z_]*(?:\\d|[.:/-]\\w))\\w+(?:[.:/-]\\w+)*(?![\\w\\\\<(]|::|[.:/-]\\w)';
const NAME = `(?:${ID}|${NUMBER})`;
const tagPattern = (word: string): RegExp =>
  new RegExp(`${word}:?[ \\t]+(${NAME}(?:(?:[ \\t]*,[ \\t]*|[ \\t]+)${NAME})*)`, 'g');
const TAG = tagPattern('@covers');
const COMMENT = /^\s*(?:\/\/|\/\*|\*|#|--|;)/;
/** A decorator, annotation or attribute, which may stand between a test and its comment. */
const ANNOTATION = /^\s*(?:@\w|#\[|\[\w.*\]\s*$)/;

function idsIn(text: string): string[] {
  return Array.from(text.matchAll(TAG), (match) => match[1]?.split(/[\s,]+/) ?? []).flat();
}

const coversOf = (id: string, line: number): Covers => ({ id, line, ...(!WHOLE_ID.test(id) && { mayBeNumber: true }) });

/** Each id or number after `word`, and whether it stands in a comment. */
function named(word: string, text: string, language: string | undefined): Map<Covers, boolean> {
  const found = new Map<Covers, boolean>();
  const matches = [...text.matchAll(tagPattern(word))];
  if (matches.length === 0) return found;
  const [comments, lineAt] = [commentRanges(text, language), lineFinder(text)];
  let at = 0;
  for (const { 1: names = '', index } of matches) {
    while ((comments[at]?.[1] ?? Infinity) <= index) at++;
    const inComment = (comments[at]?.[0] ?? Infinity) <= index;
    for (const id of names.split(/[\s,]+/)) found.set(coversOf(id, lineAt(index)), inComment);
  }
  return found;
}

export function namedInComments(word: string, text: string, language: string | undefined): Covers[] {
  return [...named(word, text, language)].flatMap(([one, inComment]) => (inComment ? one : []));
}

/** The lines of the comments just above a test, with no blank line or code between. */
function commentLines(lines: string[], line: number): number[] {
  const found: number[] = [];
  let inBlock = false;
  for (let at = line - 1; at >= 1; at--) {
    const text = lines[at - 1] ?? '';
    inBlock ||= /\*\/\s*$/.test(text) && !text.includes('/*');
    if (inBlock || COMMENT.test(text)) found.unshift(at);
    else if (!ANNOTATION.test(text)) break;
    if (text.includes('/*')) inBlock = false;
  }
  return found;
}

/**
 * Gives each test the ids that `@covers` names in its title, its groups' titles, the comment above it, its head or a
 * comment in its body, in any language. `loose` holds the tags that belong to no test.
 */
export function attachCovers(
  parsed: ParsedTest[],
  text: string,
  language?: string,
): { declarations: ParsedTest[]; loose: Covers[] } {
  const headEnds = parsed.map(({ headEnd }) => headEnd ?? 0);
  const declarations = parsed.map((test) => ({ ...test }));
  declarations.forEach((test) => 'headEnd' in test && delete test.headEnd);
  if (!text.includes('@covers')) return { declarations, loose: [] };
  const lines = text.split('\n');
  const inComment = named('@covers', text, language);
  const written = [...inComment.keys()];
  const used = new Set<Covers>();
  const attached = declarations.map((declaration, index) => {
    const { groups, name, line, endLine } = declaration;
    const above = new Set(commentLines(lines, line));
    const inTitle = (id: string): Covers | undefined =>
      written.find((tag) => tag.id === id && tag.line >= line && tag.line <= endLine);
    const inGroup = (id: string): Covers | undefined => written.findLast((tag) => tag.id === id && tag.line <= line);
    const tags = [
      ...written.filter((tag) => above.has(tag.line) || (tag.line >= line && tag.line <= (headEnds[index] ?? 0))),
      ...idsIn(name).map((id) => inTitle(id) ?? inGroup(id) ?? coversOf(id, line)),
      ...groups.flatMap(idsIn).map((id) => inGroup(id) ?? coversOf(id, line)),
    ];
    for (const tag of tags) used.add(tag);
    return tags.length > 0 ? { ...declaration, covers: [...new Set(tags)] } : declaration;
  });
  const loose: Covers[] = [];
  for (const tag of written.filter((one) => !used.has(one) && inComment.get(one))) {
    const around = attached.filter(({ line, endLine }) => line <= tag.line && tag.line <= endLine);
    const span = ({ line, endLine }: ParsedTest): number => endLine - line;
    const least = Math.min(...around.map(span));
    // The rows of a table may be several tests with one body.
    const innermost = around.filter((test) => span(test) === least);
    for (const test of innermost) test.covers = [...(test.covers ?? []), tag];
    if (innermost.length === 0) loose.push(tag);
  }
  return { declarations: attached, loose };
}
