import type { Node } from '@vscode/tree-sitter-wasm';

/** A group or a block is about five levels of a syntax tree, so this leaves room for twice the usual limit. */
const MAX_DEPTH = 2000;

/** The readers' time grows with the square of depth. Only subtrees that are large enough to be too deep are entered. */
export function isTooDeep(root: Node): boolean {
  const pending: [node: Node, depth: number][] = [[root, 0]];
  for (let next; (next = pending.pop());) {
    const [node, depth] = next;
    if (depth > MAX_DEPTH) return true;
    if (depth + node.descendantCount <= MAX_DEPTH) continue;
    for (const child of node.namedChildren) if (child) pending.push([child, depth + 1]);
  }
  return false;
}
