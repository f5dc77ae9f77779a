import { fencedLines } from './fences.js';
import { KRAMDOWN_PART } from './front-matter.js';

/** What a rewritten line stood for. */
export type Marker =
  | { kind: 'box'; name: string; title?: string }
  | { kind: 'box-start'; name: string; title?: string }
  | { kind: 'box-end' }
  | { kind: 'definition' };

export interface Rewritten {
  lines: string[];
  /** By line number. */
  markers: Map<number, Marker>;
  /** Ids that an attribute list gives to the line above or below it, by the number of that line. */
  ids: Map<number, string>;
  comments: { line: number; text: string }[];
  sawAttributeList: boolean;
}

const MKDOCS_BOX = /^([ \t]*)(?:(?:!!!|\?\?\?\+?) +([\w-]+)[\w -]*?|===[+!]?(?= +"))(?: +"(.*)")?[ \t]*$/;
const COLON_BOX = /^([ \t>]*):{3,} *(?:\{?\.?([\w-]+)\}?(?:\[(.*)\]|\{.*\}|[ \t]+(\S.*))?)?[ \t]*$/;
const DEFINITION = /^([ \t]*):([ \t]+\S.*)$/;
const ATTRIBUTE_LIST = /^([ \t>]*)\{(?::.*|#[\w.:-]+(?: .*)?)\}[ \t]*$/;
const TEMPLATE_TAG = /^[ \t]*(?:\{\{[<%][^{}]*[%>]\}\}|\{%[^{}]*%\})[ \t]*$/;
const HEADING_ID = /^( {0,3}#{1,6}[ \t].*?)\\?\{(?::? *#([^\s{}]+?)(?: [^{}]*)?|\/\* *#(\S+) *\*\/)\\?\}[ \t#]*$/;
const MAY_BE_DIALECT = /^[ \t>]*(?:[:{!?=#]|--- )/;

/**
 * Rewrites the block syntax of MkDocs, Docusaurus and kramdown into CommonMark of the same shape, line for line: an
 * indented box or a definition becomes a list item, and a `:::` line a rule. `restoreDialects` turns them back.
 */
export function rewriteDialects(source: string[]): Rewritten {
  const result: Rewritten = { lines: [], markers: new Map(), ids: new Map(), comments: [], sawAttributeList: false };
  const fenced = fencedLines(source);
  const lastCommentEnd = source.findLastIndex((line) => /^\{:\/(?:comment)?\}/.test(line));
  let inComment = false;

  function rewrite(text: string, line: number): string {
    if (inComment || (text.startsWith('{::comment}') && line <= lastCommentEnd)) {
      inComment = !/\{:\/(?:comment)?\}/.test(text);
      result.comments.push({ line, text });
      return '';
    }
    if (fenced[line - 1] || !MAY_BE_DIALECT.test(text)) return text;
    let match;
    if ((match = HEADING_ID.exec(text))) {
      result.ids.set(line, match[2] ?? match[3] ?? '');
      return match[1] ?? '';
    }
    if ((match = MKDOCS_BOX.exec(text))) {
      result.markers.set(line, { kind: 'box', name: match[2] ?? 'tab', title: match[3] });
      return `${match[1]}+   ___`;
    }
    if ((match = COLON_BOX.exec(text))) {
      const name = match[2];
      result.markers.set(line, name ? { kind: 'box-start', name, title: match[3] ?? match[4] } : { kind: 'box-end' });
      return `${match[1]}___`;
    }
    if ((match = DEFINITION.exec(text))) {
      result.markers.set(line, { kind: 'definition' });
      return `${match[1]}+${match[2]}`;
    }
    if ((match = ATTRIBUTE_LIST.exec(text))) {
      const id = /[{:\s]#([\w.:-]+)/.exec(text)?.[1];
      if (id) result.ids.set(source[line - 2]?.trim() ? line - 1 : line + 1, id);
      result.sawAttributeList = true;
      return match[1]?.trimEnd() ?? '';
    }
    return KRAMDOWN_PART.test(text) || TEMPLATE_TAG.test(text) ? '' : text;
  }

  // Editors put no-break spaces after marks and in indents, where CommonMark would take them for text.
  result.lines = source.map((text, index) => rewrite(text.replace(/[\u00a0\u202f]/g, ' '), index + 1));
  return result;
}
