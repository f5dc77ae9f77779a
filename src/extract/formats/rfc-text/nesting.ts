import type { Element, ElementContent } from 'hast';
import { element } from '../format.js';
import { proseOf } from './inline.js';
import { BULLET, type Line, type Paragraph } from './paragraphs.js';

/** Builds lists and definitions from indents. */
export interface Nesting {
  addBlock: (block: ElementContent, indent: number) => void;
  /** `nextIndent` is that of the paragraph after this one. */
  addProse: (paragraph: Paragraph, nextIndent: number) => void;
}

const KEYWORD = /\b(?:MUST|SHALL|SHOULD|MAY|REQUIRED|RECOMMENDED|OPTIONAL)\b/;

/** Parts a list that has no blank lines. Within a sentence, a line may start with "2." or "-" by chance. */
function splitItems(paragraph: Paragraph): Paragraph[] {
  const items: Paragraph[] = [];
  const bulletIndents = new Set<number>();
  paragraph.forEach((line, index) => {
    const before = paragraph[index - 1];
    const textIndent = (items.at(-1)?.[0].indent ?? 0) + 1;
    const isItem =
      BULLET.test(line.text) &&
      (!before ||
        before.text.endsWith(':') ||
        bulletIndents.has(line.indent) ||
        (line.indent >= textIndent && /^[-*+o•]  ?\S/.test(line.text) && before.text.length < 50));
    if (isItem) bulletIndents.add(line.indent);
    if (isItem || !before) items.push([line]);
    else items.at(-1)?.push(line);
  });
  return items;
}

/** The term and description of "term:  description" with a hanging indent, or of a term on a line of its own. */
function splitDefinition(
  [first, ...rest]: Paragraph,
  nextIndent: number,
): [term: Line, description: Line[]] | undefined {
  const hangs = (rest[0]?.indent ?? 0) > first.indent;
  const [, term, description] = /^(.{1,70}?:) {2,}(\S.*)$/.exec(first.text) ?? [];
  if (term && description && (hangs || rest.length === 0) && !KEYWORD.test(term)) {
    return [{ ...first, text: term }, [{ ...first, text: description }, ...rest]];
  }
  const alone = first.text.length < 50 && !KEYWORD.test(first.text) && !/[.,;]$/.test(first.text);
  if (alone && hangs && /^[\p{Lu}"]/u.test(rest[0]?.text ?? '')) return [first, rest];
  return alone && rest.length === 0 && nextIndent > first.indent && !first.text.endsWith(':') ? [first, []] : undefined;
}

export function nesting(page: ElementContent[]): Nesting {
  /** Each open item takes in the blocks that are indented further than its mark. */
  const open: { indent: number; children: ElementContent[] }[] = [];

  function siblingsAt(indent: number): ElementContent[] {
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    return open.at(-1)?.children ?? page;
  }

  function addItem(indent: number, listTag: string, parts: Element[]): void {
    const siblings = siblingsAt(indent);
    const last = siblings.at(-1);
    if (last?.type === 'element' && last.tagName === listTag) last.children.push(...parts);
    else siblings.push(element(listTag, parts));
    open.push({ indent, children: parts.at(-1)?.children ?? [] });
  }

  return {
    addBlock: (block, indent) => void siblingsAt(indent).push(block),
    addProse(paragraph, nextIndent) {
      for (const lines of splitItems(paragraph)) {
        const [first, ...rest] = lines;
        const bullet = BULLET.exec(first.text)?.[0];
        const definition = bullet ? undefined : splitDefinition(lines, nextIndent);
        if (bullet) {
          const text = element('p', proseOf([{ ...first, text: first.text.slice(bullet.length) }, ...rest]));
          addItem(first.indent, /[.)]/.test(bullet) ? 'ol' : 'ul', [element('li', [text])]);
        } else if (definition) {
          const [term, description] = definition;
          addItem(first.indent, 'dl', [
            element('dt', proseOf([term])),
            element('dd', [element('p', proseOf(description))]),
          ]);
        } else siblingsAt(first.indent).push(element('p', proseOf(lines)));
      }
    },
  };
}
