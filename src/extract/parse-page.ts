import type { Nodes } from 'hast';
import { checkParts, isStackOverflow, MAX_NESTING, tooDeep } from '../files/limits.js';
import { InputError } from '../model/input-error.js';
import type { ParsedPage, SpecFormat } from './formats/format.js';

/** Not every element knows its line, but the text in it does. */
function firstLine(outer: Nodes): number | undefined {
  for (const pending = [outer]; pending.length > 0;) {
    const node = pending.pop();
    if (node?.position) return node.position.start.line;
    if (node && 'children' in node) for (const child of node.children.toReversed()) pending.push(child);
  }
  return undefined;
}

function checkDepth(node: Nodes, depth: number): void {
  if (!('children' in node)) return;
  if (depth > MAX_NESTING) throw tooDeep({ line: firstLine(node) });
  for (const child of node.children) checkDepth(child, depth + 1);
}

/** Parses a page into a tree that is shallow enough for every later stage. A refusal names the file. */
export async function parsePage(format: SpecFormat, source: string, file: string): Promise<ParsedPage> {
  checkParts(source, 'page', file);
  try {
    const parsed = await format.parse(source);
    checkDepth(parsed.tree, 0);
    return parsed;
  } catch (error) {
    if (isStackOverflow(error)) throw tooDeep({ file });
    throw error instanceof InputError ? new InputError(error.message, { ...error, file }) : error;
  }
}
