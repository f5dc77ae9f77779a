// Asciidoctor parses the blocks and converts their text. Includes are in place already, and its secure mode reads nothing.
import { AsyncLocalStorage } from 'node:async_hooks';
import { load, LoggerManager, MemoryLogger, Reader } from '@asciidoctor/core';
import type { Element, ElementContent } from 'hast';
import { toString } from 'mdast-util-to-string';
import { MAX_NESTING, tooDeep } from '../../files/limits.js';
import { InputError } from '../../model/input-error.js';
import {
  element,
  hidden,
  INFORMATIVE_CLASS,
  lineFinder,
  textAt,
  type PageWarning,
  type SpecFormat,
} from '../format.js';
import { withInformativeMarked } from '../html/sections.js';
import { inlineNodes, withLineMarks, type Footnotes } from './inline.js';

/** What is read here of Asciidoctor's blocks, list items and cells. */
interface Node {
  context: string;
  id?: string;
  style?: string;
  level: number;
  lineno?: number;
  title?: string;
  rawTitle?: string;
  attributes: Record<string, unknown>;
  blocks: Node[];
  lines?: string[];
  subs?: string[];
  contentModel?: string;
  document: Document;
  innerDocument?: Document;
  rows?: Record<'head' | 'body' | 'foot', Node[][]>;
  colspan?: number;
  rowspan?: number;
  /** Before conversion. Asciidoctor has no getter for it. */
  _text?: string;
  applySubs: (text: string, subs?: string[]) => Promise<string>;
}

interface Document extends Node {
  header?: Node;
  getFootnotes: () => { index: number | string; text: string }[];
  playbackAttributes: (attributes: Node['attributes']) => void;
}

interface Logged {
  getText: () => string;
  getSourceLocation: () => { lineno?: number } | undefined;
}

// The reader of a nested block would log to the console, and not to the logger that `load` is given.
const loggers = new AsyncLocalStorage<MemoryLogger>();
Object.defineProperty(Reader.prototype, 'logger', { get: (): unknown => loggers.getStore() ?? LoggerManager.logger });

/** From each mark that is left open, Asciidoctor searches all the rest of the text that it is given. */
const MAX_MARKS = 2000;
const LINES_AT_ONCE = 200;

function checked(text: string, at: number): string {
  if (text.length > MAX_MARKS && (text.match(/([*_`#^~+])\1*/g)?.length ?? 0) > MAX_MARKS)
    throw new InputError(`This line has more than ${MAX_MARKS} marks.`, { line: at + 1, remedy: 'Split it.' });
  // An include that is still here was reported. Asciidoctor would make a link of it, in the midst of the prose.
  return text
    .trimEnd()
    .replace(/[ \t]{200,}/g, (run) => run.slice(0, 200))
    .replace(/^(?=include::\S.*\]$)/, '// ');
}

/** They would make the text depend on the day that it is read. */
const CLOCK = ['doc', 'local'].flatMap((whose) => ['date', 'time', 'datetime', 'year'].map((part) => whose + part));
const LISTS: Record<string, string | undefined> = { ulist: 'ul', olist: 'ol', colist: 'ol' };

const marksOf = ({ attributes }: Node): string[] =>
  [attributes.role, attributes.obligation, attributes[1]].join(' ').split(/[\s.#%]+/);

/** Notes, tips and examples, and whatever has such a role. A warning binds, as does a block of the spec's own style. */
function asideOf(node: Node): string | undefined {
  const { context, style, attributes } = node;
  const marks = marksOf(node);
  if (marks.includes('normative')) return undefined;
  if (style === 'bibliography') return 'references';
  const isNote = context === 'admonition' && /^(?:NOTE|TIP)$/.test(style ?? '');
  // A block that folds has the marks of an example, but is not shown as one.
  const isExample =
    context === 'example' && !('collapsible-option' in attributes) && !/^(?!example\b)\w/.test([attributes[1]].join());
  return isNote || isExample || marks.some((mark) => INFORMATIVE_CLASS.test(mark)) ? 'informative' : undefined;
}

function warningsOf(messages: Logged[], lastLine: number): PageWarning[] {
  return messages.flatMap((logged) => {
    const [text, line] = [logged.getText(), logged.getSourceLocation()?.lineno ?? 1];
    const kind = /^unterminated (\w+) block/.exec(text)?.[1];
    if (kind === undefined) return /^dropping cell/.test(text) ? { line, message: `AsciiDoc is ${text}.` } : [];
    const name =
      kind === 'comment' ? kind : /^(?:listing|literal|source|fenced_code)$/.test(kind) ? 'fence' : `${kind} block`;
    return { line, message: `This ${name} never closes, and can hide all up to line ${lastLine}.` };
  });
}

/** The comments among the lines that no block has taken. */
function commentsOf(lines: string[], taken: Set<number>): Element[] {
  let fence: string | undefined;
  return lines.flatMap((text, at) => {
    if (taken.has(at + 1)) return [];
    if (/^\/{4,}$/.test(text)) fence = fence === text ? undefined : (fence ?? text);
    return fence !== undefined || text.startsWith('//') ? hidden('comment', text, at + 1) : [];
  });
}

export const asciidoc: SpecFormat = {
  async parse(source, { hasKeyword, hasVerb }) {
    const lines = source.split('\n').map(checked);
    const logger = new MemoryLogger();
    const attributes = { ...Object.fromEntries(CLOCK.map((name) => [name, '@'])), 'skip-front-matter': '' };
    const options = { safe: 'secure', sourcemap: true, logger, attributes };
    const document = (await loggers
      .run(logger, () => load(lines.join('\n'), options))
      .catch((error: Error) => {
        throw error.cause instanceof Error ? error.cause : error;
      })) as unknown as Document;
    /** What no block has taken of each line, so that the same words are not found twice in one place. */
    const unread = [...lines];
    const find = lineFinder(unread);
    // `3*|` makes three cells of one text.
    const repeating = new Set(lines.flatMap((text, at) => (/\d\*[^|\s]{0,9}\|/.test(text) ? at + 1 : [])));
    const taken = new Set<number>();
    const made = new Map<string, Element>();
    let reached = 1;

    /** A condition that follows a block moves its line past the lines that are left out. */
    function likelyLine({ lineno = reached }: Node, text: string): number {
      const from = Math.max(reached, lineno - LINES_AT_ONCE);
      if (unread[lineno - 1]?.includes(text)) return lineno;
      const at = unread.slice(from - 1, lineno).lastIndexOf(text);
      return at < 0 ? lineno : from + at;
    }

    /** Asciidoctor's own line is near, but it drops comments and conditions from within a block. */
    function locate(node: Node, texts: string[]): number[] {
      return texts.map((text, at) => {
        const words = text.trim().split(/[|"]/, 1)[0] ?? '';
        reached = at > 0 ? find(words, reached + 1) : find(words, reached, likelyLine(node, text));
        taken.add(reached);
        const rest = unread[reached - 1] ?? '';
        if (rest.includes(words) && !repeating.has(reached))
          unread[reached - 1] = rest.slice(rest.indexOf(words) + words.length);
        return reached;
      });
    }

    /** Only the first block of a cell or item can share a line with what came before, which may have the same words. */
    function leaveLine(): void {
      if (taken.has(reached) && reached < lines.length) reached++;
    }

    const footnotes: Footnotes = {
      htmlOf: (index) => document.getFootnotes().findLast((one) => String(one.index) === index)?.text,
      made,
    };

    async function inline(node: Node, texts: string[]): Promise<ElementContent[]> {
      if (texts.length > LINES_AT_ONCE) {
        const starts = Array.from({ length: Math.ceil(texts.length / LINES_AT_ONCE) }, (_, at) => at * LINES_AT_ONCE);
        return each(starts, async (at) => {
          if (at > 0) reached++;
          return [...(await inline(node, texts.slice(at, at + LINES_AT_ONCE))), textAt(' ', reached)];
        });
      }
      const numbers = locate(node, texts);
      const html = await node.applySubs(
        withLineMarks(texts, numbers),
        node.subs?.length || node.context !== 'table_cell' ? node.subs : undefined,
      );
      return inlineNodes(html, numbers[0] ?? reached, footnotes);
    }

    function titleOf(node: Node, mark = ''): ElementContent[] {
      const [line = reached] = locate(node, [mark + (node.rawTitle ?? '')]);
      return inlineNodes(node.title ?? '', line, footnotes);
    }

    async function code(node: Node, texts: string[]): Promise<Element> {
      const numbers = locate(node, texts);
      const text = texts.join('\n');
      const value = node.subs?.includes('attributes') ? await node.applySubs(text, ['attributes']) : text;
      const language = node.attributes.language;
      const className = typeof language === 'string' ? [`language-${language}`] : undefined;
      return element('pre', [element('code', [textAt(value, numbers[0] ?? reached)], { className })]);
    }

    async function each<Item>(
      items: Item[],
      make: (item: Item) => Promise<ElementContent[] | Element>,
    ): Promise<ElementContent[]> {
      const nodes: (ElementContent[] | Element)[] = [];
      for (const item of items) nodes.push(await make(item));
      return nodes.flat();
    }

    const blocks = (node: Node, depth: number): Promise<ElementContent[]> =>
      each(node.blocks, (inner) => {
        if (inner !== node.blocks[0]) leaveLine();
        return block(inner, depth + 1);
      });

    async function item(tag: string, node: Node, depth: number): Promise<Element> {
      const text = node._text ? [element('p', await inline(node, node._text.split('\n')))] : [];
      return element(tag, [...text, ...(await blocks(node, depth))], { id: node.id });
    }

    async function cell(node: Node, isHead: boolean, depth: number): Promise<Element> {
      const text = node._text ?? '';
      let children: ElementContent[];
      if (node.innerDocument) children = await blocks(node.innerDocument, depth);
      else if (node.style === 'literal') children = [await code(node, text.split('\n'))];
      else
        children = await each([...text.split(/\n{2,}/).entries()], async ([at, part]) => {
          if (at > 0) leaveLine();
          const nodes = await inline(node, part.split('\n'));
          return element('p', node.style === 'monospaced' ? [element('code', nodes)] : nodes);
        });
      return element(isHead ? 'th' : 'td', children, { colSpan: node.colspan, rowSpan: node.rowspan });
    }

    async function content(node: Node, depth: number): Promise<ElementContent[]> {
      const { context, contentModel, lines: texts = [], rows } = node;
      const list = LISTS[context];
      if (list) return [element(list, await each(node.blocks, (one) => item('li', one, depth + 1)))];
      if (context === 'dlist') {
        const entries = await each(node.blocks as unknown as [Node[], Node | null][], async ([terms, description]) => [
          ...(await each(terms, (term) => item('dt', term, depth + 1))),
          ...(description ? [await item('dd', description, depth + 1)] : []),
        ]);
        return [element('dl', entries)];
      }
      if (rows) {
        const row = async (cells: Node[]): Promise<Element> =>
          element('tr', await each(cells, (one) => cell(one, cells === rows.head[0], depth + 2)));
        return [element('table', await each([...rows.head, ...rows.body, ...rows.foot], row))];
      }
      if (/^(?:listing|literal|stem)$/.test(context)) return [await code(node, texts)];
      if (context === 'thematic_break') return [element('hr', [])];
      if (context === 'image') {
        const {
          target,
          alt,
          imagesdir = node.document.attributes.imagesdir,
        } = node.attributes as Record<string, string | undefined>;
        const src = imagesdir && !/^(\w+:|\/)/.test(target ?? '') ? `${imagesdir as string}/${target}` : target;
        return [element('p', [element('img', [], { src, alt })])];
      }
      if (contentModel === 'compound') return blocks(node, depth);
      return texts.length > 0 ? [element(context === 'pass' ? 'div' : 'p', await inline(node, texts))] : [];
    }

    async function block(node: Node, depth: number): Promise<ElementContent[]> {
      if (depth > MAX_NESTING) throw tooDeep({ line: reached });
      node.document.playbackAttributes(node.attributes);
      const { context, id } = node;
      const dataAside = asideOf(node);
      const cited = made.size;
      if (context === 'section' || context === 'floating_title') {
        const className = dataAside ? ['informative'] : marksOf(node);
        const heading = element(`h${Math.min(6, Math.max(1, node.level + 1))}`, titleOf(node), { id, className });
        const nodes = [heading, ...(await blocks(node, depth))];
        return dataAside === 'references' ? [element('div', nodes, { dataAside })] : nodes;
      }
      const title = node.rawTitle ? titleOf(node, '.') : [];
      const [words, body] = [toString(title), await content(node, depth)];
      // A footnote binds no more than the note that cites it.
      if (dataAside && made.size > cited)
        for (const note of [...made.values()].slice(cited)) note.properties.dataAside = dataAside;
      const isBox = /^(?:admonition|example|sidebar)$/.test(context);
      // A title that is a sentence is read as one. Any other must not come between a lead-in and its block.
      const isSentence = hasVerb(words) || (/\b(?:is|are)\b/.test(words) && hasKeyword(words));
      const caption = element('figcaption', title, { dataAside: isSentence ? undefined : 'heading' });
      const nodes = words && (isSentence || !isBox) ? [caption, ...body] : body;
      if (context === 'quote') return [element('blockquote', nodes, { id, dataAside })];
      const dataBox = isBox ? (context === 'admonition' ? node.style?.toLowerCase() : context) : undefined;
      const dataTitle = isBox && !isSentence ? words : undefined;
      return isBox || id || dataAside ? [element('div', nodes, { id, dataAside, dataBox, dataTitle })] : nodes;
    }

    const { header } = document;
    const title = header?.rawTitle ? titleOf(header) : [];
    const children = [
      ...(title.length > 0 ? [element('h1', title, { id: document.id })] : []),
      ...(await blocks(document, 0)),
    ];
    return {
      tree: {
        type: 'root',
        children: [...withInformativeMarked(children), ...made.values(), ...commentsOf(lines, taken)],
      },
      title: toString(title) || undefined,
      warnings: warningsOf(logger.getMessages(), lines.length),
    };
  },
};
