import type { ElementContent } from 'hast';
import { RstHyperlinkRef, RstInterpretedText, type RstNode } from 'rst-compiler';
import { element, textAt } from '../format.js';
import { parserOf } from './blocks.js';

/** The fragment that Docutils makes of a title or a label. */
export const idOf = (name: string): string =>
  name
    .toLowerCase()
    .normalize('NFKD')
    .replace(/[^\0-~]/g, '')
    .replace(/[^a-z\d]+/g, '-')
    .replace(/^[-\d]+|-$/g, '');

const nameOf = (text: string): string => text.toLowerCase().replace(/\s+/g, ' ').trim();

const CODE_ROLES =
  /^(?:\w+:.+|code|literal|math|samp|file|kbd|command|program|option|envvar|regexp|token|keyword|mimetype|mailheader|class|func|meth|mod|attr|data|exc|obj|const|type)$/;
const TAGS = new Map(
  Object.entries({ strong: 'strong', sub: 'sub', subscript: 'sub', sup: 'sup', superscript: 'sup' }),
);
const SUBSTITUTION = /^ *\.\. +\|([^|\n]+)\| +([\w-]+) ?::(.*(?:\n +(?!\.\. |:)\S.*)*)/gm;
const TARGET = /^ *\.\. +_`?([^`\n]{1,200}?)`?:(?: +(\S+)|\n {1,40}(\w+:\S+))?$/gm;
const LABELLED_TITLE =
  /^\.\. +_([^\n]{1,200}):\n(?=(?:\n|\.\. +_.*\n){0,9}(?:[!-/:-@[-`{-~]{2,}\n)? *(\S.*)\n[!-/:-@[-`{-~]{2,}$)/gm;
/** The library looks through the rest of its text for each mark that is left open. */
const PIECE = /[^]{1,4000}(?:$|(?<=[.;]\s))|[^]{1,4000}\s|[^]{1,4000}/g;
/** Substitutions may hold each other, and so grow without end. */
const MAX_SUBSTITUTED = 1_000_000;

/** Docutils lets markup stand next to any punctuation. The library takes U+FEFF for a space, and no reader sees it. */
const loosened = (text: string): string =>
  text
    .replace(/(?<=[^\P{P}\0-~])(?=[*|[]\S|`+\w|:[\w:]+:`)|(?<=\S[*`|_])(?=[^\P{P}\0-~])/gu, '\ufeff')
    .replace(/(?<=\|[^|\n]{1,80}\|)__?(?!\w)/g, '');

export interface InlineReader {
  /** The nodes of text that starts at `line`. */
  text: (text: string, line: number) => ElementContent[];
  /** The same for text that the library has parsed. */
  nodes: (nodes: readonly RstNode[], line: number) => ElementContent[];
  /** The name of the next footnote that is defined with this label. */
  define: (label: string) => string;
}

/** Makes the reader of the text of one page, which knows its substitutions, targets and labels. */
export function inlineReader(source: string): InlineReader {
  const parser = parserOf([], 0);
  const byName = <Value>(pattern: RegExp, valueOf: (match: string[]) => Value): Map<string, Value> =>
    new Map(Array.from(source.matchAll(pattern), (match) => [nameOf(match[1] ?? ''), valueOf(match)]));
  const substitutions = byName(SUBSTITUTION, ([, name = '', kind, value = '']) => {
    if (kind === 'replace') return value.replace(/\s+/g, ' ').trim();
    if (kind !== 'unicode') return name;
    const character = (_: string, hex: string): string => String.fromCodePoint(Math.min(parseInt(hex, 16), 0x10ffff));
    return value.replace(/ \.\. [^]*/, '').replace(/\s*(?:0x|\\[xu]|U\+|&#x|[xu])([\da-f]+);?\s*/gi, character);
  });
  const targets = byName(TARGET, ([, , here, below]) => here ?? below);
  const titles = byName(LABELLED_TITLE, ([, , title]) => title);
  const counts = new Map<string, number>();
  const open = new Set<string>();
  let substituted = 0;

  /** Footnotes with no name pair up in order. */
  function footnoteName(label: string, side: string): string {
    if (label !== '#' && label !== '*') return label.replace(/^#/, '').toLowerCase();
    const count = (counts.get(side + label) ?? 0) + 1;
    counts.set(side + label, count);
    return label + count;
  }

  function expanded(name: string, value: string | undefined, line: number): ElementContent[] {
    substituted += value?.length ?? 0;
    if (value === undefined || open.has(name) || open.size > 20 || substituted > MAX_SUBSTITUTED)
      return [textAt(name, line)];
    open.add(name);
    const nodes = text(value, line);
    open.delete(name);
    return nodes;
  }

  function role({ role: name, textContent, rawTextContent }: RstInterpretedText, line: number): ElementContent[] {
    const kind = name
      .toLowerCase()
      .replace(/^(?:external(?:\+[\w.-]+)?|std):/, '')
      .replace(/^std:/, '');
    if (/^(?:code|literal|math|samp|regexp)$/.test(kind)) return [element('code', [textAt(rawTextContent, line)])];
    const cut = textContent.endsWith('>') ? textContent.lastIndexOf('<') : -1;
    const [label, target] =
      cut > 0 ? [textContent.slice(0, cut).trimEnd(), textContent.slice(cut + 1, -1)] : [undefined, textContent];
    if (kind === 'pep' || kind === 'rfc')
      return [textAt(label ?? `${kind.toUpperCase()} ${target.replace(/#.*/s, '').replace(/^0+\B/, '')}`, line)];
    if (kind === 'ref' || kind === 'numref') {
      const children = label ? [textAt(label, line)] : expanded(target, titles.get(nameOf(target)), line);
      return [element('a', children, { href: targets.has(nameOf(target)) ? `#${idOf(target)}` : undefined })];
    }
    if (CODE_ROLES.test(kind)) return [element('code', [textAt(label ?? target.replace(/^~.*\.|^[~!]/, ''), line)])];
    return [element(TAGS.get(kind) ?? 'em', [textAt(label ?? target, line)])];
  }

  function link({ label, target, isAlias, isEmbeded }: RstHyperlinkRef, line: number): ElementContent {
    const isAddress = isEmbeded ? !isAlias : /^\w+:\S+$/.test(target);
    const href = isAddress ? target.replace(/\s/g, '') : (targets.get(nameOf(target)) ?? `#${idOf(target)}`);
    return element('a', [textAt(label, line)], { href });
  }

  function convert(node: RstNode, line: number): ElementContent[] {
    const { nodeType, rawTextContent } = node;
    if (node instanceof RstInterpretedText) return role(node, line);
    if (node instanceof RstHyperlinkRef) return [link(node, line)];
    const words = node.textContent.replaceAll('\ufeff', '');
    if (nodeType === 'InlineLiteral') return [element('code', [textAt(rawTextContent.replaceAll('\ufeff', ''), line)])];
    if (nodeType === 'SubstitutionRef') return expanded(words, substitutions.get(nameOf(words)), line);
    if (nodeType === 'FootnoteRef')
      return [element('sup', [], { dataFootnote: footnoteName(rawTextContent, 'cited') })];
    if (nodeType === 'CitationRef') return [element('a', [textAt(`[${words}]`, line)], { href: `#${idOf(words)}` })];
    if (nodeType === 'InlineInternalTarget') return [element('span', [textAt(words, line)], { id: idOf(words) })];
    const tag = nodeType === 'StrongEmphasis' ? 'strong' : nodeType === 'Emphasis' ? 'em' : undefined;
    // The library misses a reference whose name is one character.
    return [tag ? element(tag, [textAt(words, line)]) : textAt(words.replace(/(?<=\s\d)__?(?!\w)/g, ''), line)];
  }

  function nodes(parsed: readonly RstNode[], first: number): ElementContent[] {
    let line = first;
    return parsed.flatMap((node, at) => {
      const made = convert(node, line);
      // The space before a footnote's mark is there only for the syntax.
      if (parsed[at + 1]?.nodeType === 'FootnoteRef' && made[0]?.type === 'text')
        made[0].value = made[0].value.trimEnd();
      line += node.rawTextContent.split('\n').length - 1;
      return made;
    });
  }

  function text(written: string, line: number): ElementContent[] {
    const place = { startLineIdx: line, endLineIdx: line };
    const pieces = loosened(written).match(PIECE) ?? [];
    return nodes(
      pieces.flatMap((piece) => parser.parseInlineNodes(piece, place)),
      line,
    );
  }

  return { text, nodes, define: (label) => footnoteName(label, 'defined') };
}
