import type { Node } from '../syntax-node.js';
import { field, isFunction, partsOf } from './syntax.js';

export interface Title {
  /** What is computed stands as `${source}`, whether the source has a template, a sum or a bare expression. */
  text: string;
  computed: boolean;
}

const ESCAPE = /\\(?:u\{([\da-fA-F]+)\}|u([\da-fA-F]{4})|x([\da-fA-F]{2})|([^]))/g;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', v: '\v', 0: '\0', '\n': '' };

function unescape(raw: string): string {
  if (!raw.includes('\\')) return raw;
  return raw.replace(ESCAPE, (whole, point?: string, unit?: string, byte?: string, character?: string) => {
    if (character !== undefined) return ESCAPES[character] ?? character;
    const code = parseInt(point ?? unit ?? byte ?? '', 16);
    return code <= 0x10ffff ? String.fromCodePoint(code) : whole;
  });
}

function joined(titles: Title[]): Title {
  return { text: titles.map(({ text }) => text).join(''), computed: titles.some(({ computed }) => computed) };
}

function addends(node: Node): Node[] {
  if (node.type !== 'binary_expression' || field(node, 'operator')?.type !== '+') return [];
  return [field(node, 'left'), field(node, 'right')].filter((side) => side !== undefined);
}

/** Whether the expression is plainly a string, whatever its value. */
export function isText(node: Node): boolean {
  return node.type === 'string' || node.type === 'template_string' || addends(node).some(isText);
}

export function titleOf(node: Node): Title {
  const source = (): string => node.text.replace(/\s*\n\s*/g, ' ');
  if (isFunction(node)) return { text: field(node, 'name')?.text ?? '<anonymous>', computed: false };
  switch (node.type) {
    case 'string':
      return { text: unescape(node.text.slice(1, -1)), computed: false };
    case 'string_fragment':
    case 'escape_sequence':
    case 'number':
      return { text: unescape(node.text), computed: false };
    case 'template_string':
      return joined(partsOf(node).map(titleOf));
    case 'template_substitution':
      return { text: source(), computed: true };
    default:
      return isText(node) ? joined(addends(node).map(titleOf)) : { text: `\${${source()}}`, computed: true };
  }
}
