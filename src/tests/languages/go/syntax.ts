import { unescapeLiteral } from '../escapes.js';
import type { Node } from '../syntax-node.js';

const CONTROLS: Record<string, string | undefined> = { '\\a': '\x07', '\\b': '\b', '\\f': '\f', '\\v': '\v' };
const BYTE = /\\x(\p{AHex}{2})|\\([0-7]{3})/gu;
const ESCAPE = new RegExp(String.raw`((?:${BYTE.source})+)|\\u\p{AHex}{4}|\\U\p{AHex}{8}|\\.`, 'gsu');
/** Go reads each byte of a broken sequence as a character of its own. */
const RUNE = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|./gs;

/** In Go, `\xc3` and `\303` are bytes of UTF-8. */
function unescape(content: string): string {
  const byte = (_: string, hex?: string, octal = ''): string =>
    String.fromCharCode(hex ? parseInt(hex, 16) : parseInt(octal, 8));
  return content.replace(ESCAPE, (escape, bytes?: string) =>
    bytes
      ? bytes.replace(BYTE, byte).replace(RUNE, (rune) => Buffer.from(rune, 'latin1').toString())
      : (CONTROLS[escape] ?? unescapeLiteral(escape)),
  );
}

export function literalOf(node: Node | undefined): string | undefined {
  if (node?.type === 'raw_string_literal') return node.text.slice(1, -1).replaceAll('\r', '');
  return node?.type === 'interpreted_string_literal' ? unescape(node.text.slice(1, -1)) : undefined;
}

/** A subtest's name, with `${source}` for what is computed. */
export function titleOf(node: Node): { name: string; computed: boolean } {
  const literal = literalOf(node);
  if (literal !== undefined) return { name: literal, computed: false };
  if (node.type === 'binary_expression' && field(node, 'operator')?.text === '+') {
    const sides = parts(node).map(titleOf);
    return { name: sides.map(({ name }) => name).join(''), computed: sides.some(({ computed }) => computed) };
  }
  const [first, ...values] = field(node, 'function')?.text === 'fmt.Sprintf' ? parts(field(node, 'arguments')) : [];
  const fill = (verb: string): string => (verb === '%%' ? '%' : placeholder(values.shift()?.text ?? verb));
  const formatted = literalOf(first)?.replace(/%[-+# \d.*[\]]*[a-zA-Z%]/g, fill);
  return { name: formatted ?? placeholder(node.text), computed: true };
}

function placeholder(source: string): string {
  return `\${${source.replace(/\s+/g, ' ')}}`;
}

/** The named children without comments. A block's are its statements. */
export function parts(node: Node | null | undefined): Node[] {
  return (node?.namedChildren ?? []).flatMap((child) => {
    if (!child || child.type === 'comment') return [];
    return child.type === 'statement_list' ? parts(child) : [child];
  });
}

export function field(node: Node | null | undefined, name: string): Node | undefined {
  return node?.childForFieldName(name) ?? undefined;
}

export function descendants(node: Node | undefined, types: string | string[]): Node[] {
  return (node?.descendantsOfType(types) ?? []).filter((found) => found !== null);
}

/** Whether `node` holds one of these statements, outside the function literals within it. */
export function holds(node: Node, types: string[]): boolean {
  return types.includes(node.type) || (node.type !== 'func_literal' && parts(node).some((part) => holds(part, types)));
}

/** The names of a function's `*testing.T` or `*testing.F`, however the package is imported. */
export function handlesOf(callable: Node): string[] {
  return parts(field(callable, 'parameters'))
    .filter((parameter) => /^\*\s*(?:\w+\.)?[TF]$/.test(field(parameter, 'type')?.text ?? ''))
    .map((parameter) => field(parameter, 'name')?.text ?? '_');
}
