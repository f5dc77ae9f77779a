import type { Element, ElementContent } from 'hast';
import { addAll } from '../../../model/collections.js';
import { element } from '../format.js';
import { definitionsIn } from './definitions.js';
import { proseOf } from './inline.js';
import { isLineByLine, numberingOf, splitItems, type Numbering } from './items.js';
import { BULLET, KEYWORD, type Line, type Paragraph } from './lines.js';

/** Builds lists and definitions from indents. */
export interface Nesting {
  addBlock: (block: ElementContent, indent: number) => void;
  /** `nextIndent` is that of the paragraph after this one. */
  addProse: (paragraph: Paragraph, nextIndent: number) => void;
}

const paragraphElement = (lines: Line[]): Element[] => (lines.length > 0 ? [element('p', proseOf(lines))] : []);

export function nesting(page: ElementContent[]): Nesting {
  /** Each open item takes in the blocks that are indented further than its mark. */
  const open: { indent: number; children: ElementContent[] }[] = [];
  const counts = new Map<ElementContent | undefined, Numbering>();

  function siblingsAt(indent: number): ElementContent[] {
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    return open.at(-1)?.children ?? page;
  }

  /** Adds to the list that is open at this indent, if it is like `list` and `goesOn`. */
  function addItem(indent: number, list: Element, goesOn = true): Element {
    const siblings = siblingsAt(indent);
    const last = siblings.at(-1);
    const item = list.children.at(-1);
    if (item?.type === 'element') open.push({ indent, children: item.children });
    if (!goesOn || last?.type !== 'element' || last.tagName !== list.tagName) {
      siblings.push(list);
      return list;
    }
    addAll(last.children, list.children);
    return last;
  }

  function addMarked([first, ...rest]: Paragraph, mark: string): void {
    // Numbers may be aligned on the right, so that "10." starts left of "9.".
    const indent = first.indent + Math.max(0, (/^\d+(?=[.)]\s)/.exec(mark)?.[0].length ?? 1) - 1);
    const before = counts.get(siblingsAt(first.indent).at(-1));
    const count = numberingOf(mark, before);
    const item = element('li', paragraphElement([{ ...first, text: first.text.slice(mark.length) }, ...rest]));
    if (!count) return void addItem(first.indent, element('ul', [item]));
    const { type, value } = count;
    const goesOn = before?.type === type && value >= before.value;
    if (goesOn && value !== before.value + 1) item.properties.value = String(value);
    const list = element('ol', [item], { ...(type !== '1' && { type }), ...(value !== 1 && { start: value }) });
    counts.set(addItem(first.indent, list, goesOn), count);
    for (const added of open.slice(-1)) added.indent = indent;
  }

  function addUnmarked(lines: Paragraph, nextIndent: number): void {
    const { indent } = lines[0];
    const definitions = definitionsIn(lines, nextIndent);
    if (definitions) {
      for (const { terms, description } of definitions) {
        const names = terms.flatMap((term, index) => proseOf([{ ...term, text: (index ? ', ' : '') + term.text }]));
        addItem(indent, element('dl', [element('dt', names), element('dd', paragraphElement(description))]));
      }
    } else if (!isLineByLine(lines)) siblingsAt(indent).push(...paragraphElement(lines));
    else if (lines.some(({ text }) => KEYWORD.test(text))) {
      for (const line of lines) addItem(indent, element('ul', [element('li', paragraphElement([line]))]));
    } else {
      const broken = lines.flatMap((line) => [element('br', []), ...proseOf([line])]);
      siblingsAt(indent).push(element('p', broken.slice(1)));
    }
  }

  return {
    addBlock: (block, indent) => void siblingsAt(indent).push(block),
    addProse(paragraph, nextIndent) {
      const items = splitItems(paragraph);
      items.forEach((lines, index) => {
        const mark = BULLET.exec(lines[0].text)?.[0];
        if (mark) addMarked(lines, mark);
        else addUnmarked(lines, index === items.length - 1 ? nextIndent : 0);
      });
    },
  };
}
