// momoa reads a character at a time, which made a large mapping a sixth of a cold check. This reads the JSON5 that
// mappings are written in by whole tokens, into the same tree. All else, and every error, is left to momoa.
import type { ElementNode, IdentifierNode, Location, MemberNode, StringNode, ValueNode } from '@humanwhocodes/momoa';
import { isStackOverflow, MAX_NESTING } from './limits.js';

const BLANKS = /(?:[ \t\r\n]+|\/\/.*|\/\*[^]*?\*\/)*/y;
/** The only escapes are those of a quotation mark and a backslash. */
const STRING = /'[^'\\\r\n]*(?:\\['"\\][^'\\\r\n]*)*'|"[^"\\\r\n]*(?:\\['"\\][^"\\\r\n]*)*"/y;
const NAME = /(?!true|false|null|NaN|Infinity)[A-Za-z]+/y;
const INTEGER = /0|[1-9]\d*/y;

/** Takes the members of one field of the top object as they are read, so that a long list is never a tree as a whole. */
export interface Stream {
  field: string;
  take: (member: MemberNode) => void;
}

/** The tree of a text whose lines end in LF or CRLF. Nothing if it is too deep, or has any other syntax, right or wrong. */
export function parsePlainJson5(text: string, stream?: Stream): ValueNode | undefined {
  let depth = 0;
  let offset = 0;
  let line = 1;
  let lineStart = 0;
  let lineEnd = text.indexOf('\n');

  function here(): Location {
    for (; lineEnd !== -1 && lineEnd < offset; line++) lineEnd = text.indexOf('\n', (lineStart = lineEnd + 1));
    return { line, column: offset - lineStart + 1, offset };
  }

  function take(token: RegExp): string {
    const start = (token.lastIndex = offset);
    if (!token.test(text)) throw new SyntaxError();
    return text.slice(start, (offset = token.lastIndex));
  }

  /** The next character that is no blank or comment. */
  function peek(): string {
    const next = text.charAt(offset);
    if (next > ' ' && next !== '/') return next;
    take(BLANKS);
    return text.charAt(offset);
  }

  function skip(mark: string): boolean {
    const isNext = peek() === mark;
    if (isNext) offset++;
    return isNext;
  }

  function list<Item>(item: () => Item, close: string, pass?: (item: Item) => void): Item[] {
    if (++depth > MAX_NESTING) throw new SyntaxError();
    const items: Item[] = [];
    while (!skip(close)) {
      if (pass) pass(item());
      else items.push(item());
      if (!skip(',') && peek() !== close) throw new SyntaxError();
    }
    depth--;
    return items;
  }

  function string(start: Location): StringNode {
    const raw = take(STRING).slice(1, -1);
    return {
      type: 'String',
      value: raw.includes('\\') ? raw.replace(/\\(.)/g, '$1') : raw,
      loc: { start, end: here() },
    };
  }

  function member(): MemberNode {
    const first = peek();
    const start = here();
    const name: StringNode | IdentifierNode =
      first === "'" || first === '"'
        ? string(start)
        : { type: 'Identifier', name: take(NAME), loc: { start, end: here() } };
    if (!skip(':')) throw new SyntaxError();
    const isStreamed = depth === 1 && stream?.field === (name.type === 'String' ? name.value : name.name);
    const content = value(isStreamed ? stream.take : undefined);
    return { type: 'Member', name, value: content, loc: { start, end: content.loc.end } };
  }

  function element(): ElementNode {
    const content = value();
    return { type: 'Element', value: content, loc: content.loc };
  }

  function value(takeMember?: Stream['take']): ValueNode {
    const first = peek();
    const start = here();
    if (first === "'" || first === '"') return string(start);
    if (skip('{')) return { type: 'Object', members: list(member, '}', takeMember), loc: { start, end: here() } };
    if (skip('[')) return { type: 'Array', elements: list(element, ']'), loc: { start, end: here() } };
    return { type: 'Number', value: Number(take(INTEGER)), loc: { start, end: here() } };
  }

  try {
    const body = /[\u2028\u2029]/.test(text) ? undefined : value();
    return peek() === '' ? body : undefined;
  } catch (error) {
    if (!(error instanceof SyntaxError || isStackOverflow(error))) throw error;
    return undefined;
  }
}
