import type { Node } from '@vscode/tree-sitter-wasm';
import type { Draft } from './outline.js';

export function childrenOf(node: Node | null | undefined, type?: RegExp): Node[] {
  const children = node?.namedChildren.filter((child) => child !== null) ?? [];
  return children.filter((child) => (type ? type.test(child.type) : !child.type.endsWith('comment')));
}

export function fieldText(node: Node, name: string): string {
  return node.childForFieldName(name)?.text ?? '';
}

export function linesOf(node: Node): Pick<Draft, 'line' | 'endLine'> {
  return { line: node.startPosition.row + 1, endLine: node.endPosition.row + 1 };
}

/** The first statement of a body that `pattern` fits, unless one before it may leave the body. */
export function unconditional(body: Node | null | undefined, pattern: RegExp): string | undefined {
  for (const { text } of childrenOf(body)) {
    if (pattern.test(text)) return text;
    if (/\breturn\b/.test(text)) break;
  }
  return undefined;
}

export interface Annotation {
  /** Without its package or the suffix `Attribute`. */
  name: string;
  /** The text between its parentheses. */
  args: string;
}

export function readAnnotation({ text }: Node): Annotation {
  const name = /(\w+?)(?:Attribute)?\s*(?:[(<]|$)/.exec(text)?.[1] ?? '';
  return { name, args: /\((.*)\)/s.exec(text)?.[1]?.trim() ?? '' };
}

const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/gs;

export function withoutStrings(code: string): string {
  return code.replace(STRING, (text) => `"${' '.repeat(text.length - 2)}"`);
}

/** The string literal that follows `before`, which is looked for outside strings. */
export function stringAfter(code: string, before: RegExp): string[] {
  const match = before.exec(withoutStrings(code));
  const rest = match ? code.slice(match.index + match[0].length) : '';
  const literal = /^["']/.test(rest) ? rest.match(STRING)?.[0] : undefined;
  return literal ? [literal.slice(1, -1).replace(/\\(["'\\$])/g, '$1')] : [];
}

/** Leaves out the fields that say nothing, so that equal tests are equal data. */
export function draft(
  { mark, namespace, aliases, onlyIf, ...rest }: Omit<Draft, 'parameterised'>,
  parameterised: boolean,
): Draft {
  return {
    ...rest,
    ...(mark && { mark }),
    ...(parameterised && { parameterised }),
    ...(namespace && { namespace }),
    ...(aliases?.length && { aliases }),
    ...(onlyIf && { onlyIf }),
  };
}
