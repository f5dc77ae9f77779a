import type { Element, ElementContent } from 'hast';
import { toString } from 'mdast-util-to-string';
import {
  RstBulletListItem,
  RstCitationDef,
  RstFieldListItem,
  RstFootnoteDef,
  RstHyperlinkTarget,
  RstOptionListItem,
  RstTable,
  RstTableCell,
  type RstNode,
} from 'rst-compiler';
import { MAX_NESTING, tooDeep } from '../../files/limits.js';
import { element, expandTabs, hidden, lineFinder, textAt, type PageWarning, type SpecFormat } from '../format.js';
import { withInformativeMarked } from '../html/sections.js';
import { parserOf, Written } from './blocks.js';
import { directiveNodes, directiveOf, isInformative, marksNext } from './directives.js';
import { idOf, inlineReader } from './inline.js';

const TAGS: Record<string, string | undefined> = {
  BulletList: 'ul',
  EnumeratedList: 'ol',
  FieldList: 'dl',
  OptionList: 'dl',
  CitationDefGroup: 'dl',
  LineBlock: 'p',
  Transition: 'hr',
};

/** A PEP, and proposals made after its model, start with the headers of an email. */
const HEADERS = /^(?:[A-Z][\w-]*:.*\n(?:[ \t]+\S.*\n)*){3,}(?=\n|$)/;

const codeBlock = (text: string, line: number): Element =>
  element('pre', [element('code', [textAt(text.trimEnd(), line)])]);

/** Definitions that follow each other become one list. */
function withListsJoined(nodes: ElementContent[]): ElementContent[] {
  const result: ElementContent[] = [];
  for (const node of nodes) {
    const previous = result.at(-1);
    if (previous?.type === 'element' && node.type === 'element' && previous.tagName === 'dl' && node.tagName === 'dl')
      for (const child of node.children) previous.children.push(child);
    else result.push(node);
  }
  return result;
}

export const rst: SpecFormat = {
  parse(source, { hasKeyword }) {
    const headers = HEADERS.exec(source)?.[0] ?? '';
    const skipped = headers.split('\n').length - 1;
    const lines = source.split('\n').map((line) => expandTabs(line.replace(/[\f\v]/g, ' ').trimEnd()));
    const inline = inlineReader(lines.join('\n'));
    const find = lineFinder(lines);
    const warnings: PageWarning[] = [];
    const styles: string[] = [];
    const ids = new Set<string>();
    let title: string | undefined;
    let depth = 0;

    /** In a cell or an item, the library does not count the empty lines before the text. */
    const lineOf = (node: RstNode, words = ''): number => find(words.trim(), node.source.startLineIdx + 1);

    function heading(node: Written, line: number, label?: string): Element {
      if (!styles.includes(node.style)) styles.push(node.style);
      const children = inline.text(node.lines.join('\n'), line);
      const id = [label, idOf(toString(children))].find((one) => one && !ids.has(one));
      if (id) ids.add(id);
      title ??= toString(children);
      return element(`h${Math.min(6, styles.indexOf(node.style) + 1)}`, children, { id });
    }

    function written(node: Written, line: number): ElementContent[] {
      const text = node.lines.join('\n');
      if (node.kind === 'literal') return [codeBlock(text, line)];
      if (node.kind === 'quote') {
        const children = blocks(node.body);
        // Authors indent a list or a table under its lead-in, and mean no quotation by it.
        const isOwn = children.every((one) => one.type === 'element' && /^(?:[uod]l|table|pre|div)$/.test(one.tagName));
        return isOwn ? children : [element('blockquote', children)];
      }
      if (node.kind === 'term')
        return [element('dl', [element('dt', inline.text(text, line)), element('dd', blocks(node.body))])];
      if (node.kind === 'malformed') {
        warnings.push({ line, message: 'This is not well-formed reStructuredText, and is read as plain paragraphs.' });
        return text.split(/(?<=\n\n)/).map((part) => {
          const start = line;
          line += part.split('\n').length - 1;
          return element('p', inline.text(part, start));
        });
      }
      const words = text.endsWith('::') ? text.slice(0, /(?:^|\s)::$/.test(text) ? -2 : -1).trimEnd() : text;
      return words ? [element('p', inline.text(words, line))] : [];
    }

    function entry(term: ElementContent[], body: readonly RstNode[], id?: string): Element[] {
      return [element('dt', term, { id }), element('dd', blocks(body))];
    }

    function parsed(node: RstNode): ElementContent[] {
      const { nodeType, children } = node;
      const line = node.source.startLineIdx + 1;
      if (node instanceof RstTable) {
        const cellOf = (tag: string, cell: RstNode): Element => {
          const { colSpan = 1, rowSpan = 1 } = cell instanceof RstTableCell ? cell : {};
          return element(tag, blocks(cell.children), {
            ...(colSpan > 1 && { colSpan }),
            ...(rowSpan > 1 && { rowSpan }),
          });
        };
        const rowsOf = (tag: string, rows: readonly RstNode[]): Element[] =>
          rows.map((row) =>
            element(
              'tr',
              row.children.map((cell) => cellOf(tag, cell)),
            ),
          );
        return [element('table', [...rowsOf('th', node.headRows), ...rowsOf('td', node.bodyRows)])];
      }
      if (node instanceof RstBulletListItem) return [element('li', blocks(children))];
      if (node instanceof RstFieldListItem) return entry(inline.nodes(node.name, line), node.body);
      if (node instanceof RstCitationDef) return entry([textAt(`[${node.label}]`, line)], children, idOf(node.label));
      if (node instanceof RstOptionListItem)
        return entry([element('code', [textAt(node.options.map(({ name }) => name).join(', '), line)])], children);
      if (node instanceof RstFootnoteDef) {
        const label = /\[([^\]]+)\]/.exec(lines[line - 1] ?? '')?.[1] ?? node.label;
        return [element('div', blocks(children), { dataFootnote: inline.define(label) })];
      }
      if (nodeType === 'Comment')
        return [hidden('comment', node.rawTextContent, lineOf(node, node.rawTextContent.split('\n', 1)[0]))];
      if (nodeType === 'DoctestBlock') return [codeBlock(node.rawTextContent, line)];
      if (nodeType === 'LineBlockLine') return [...inline.nodes(children, line), element('br', [])];
      const [tag, inner] = [
        TAGS[nodeType],
        children[0]?.isInlineNode ? [element('p', inline.nodes(children, line))] : blocks(children),
      ];
      return tag ? [element(tag, inner)] : inner;
    }

    function blocks(nodes: readonly RstNode[]): ElementContent[] {
      if (++depth > MAX_NESTING) throw tooDeep({ line: nodes[0] && lineOf(nodes[0]) });
      let [label, className]: [string?, string[]?] = [];
      const made = nodes.flatMap((node): ElementContent[] => {
        if (node instanceof RstHyperlinkTarget) {
          if (node.isTargetingNextNode) label = idOf(node.label);
          return [];
        }
        let own: ElementContent[];
        if (node instanceof Written) {
          const line = lineOf(node, node.lines[0]);
          if (node.kind === 'directive') {
            const directive = directiveOf(node.lines);
            if (directive && marksNext(directive))
              className = isInformative(directive) ? ['informative'] : directive.argument.split(/\s+/);
            own = directive && !marksNext(directive) ? directiveNodes(directive, line, reader) : [];
          } else own = node.kind === 'title' ? [heading(node, line, label)] : written(node, line);
        } else own = parsed(node);
        const [first] = own;
        if (first?.type !== 'element' || first.properties.hidden) return own;
        if (label) first.properties.id ??= label;
        if (className) first.properties.className = className;
        [label, className] = [undefined, undefined];
        return own;
      });
      depth--;
      return withListsJoined(made);
    }

    const reader = {
      blocks: (some: string[], line: number): ElementContent[] => blocks(parserOf(some, line - 1).rootBodyNodes),
      text: inline.text,
      hasKeyword,
    };
    const named = /^Title: *(.+)/m.exec(headers)?.[1];
    const start = named === undefined ? 0 : skipped;
    if (named !== undefined) title = toString(inline.text(named, 1));
    const children = withInformativeMarked(reader.blocks(lines.slice(start), start + 1));
    return {
      tree: { type: 'root', children: start > 0 ? [hidden('front-matter', headers, 1), ...children] : children },
      title,
      warnings,
    };
  },
};
