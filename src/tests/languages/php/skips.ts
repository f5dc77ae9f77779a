import type { Node } from '@vscode/tree-sitter-wasm';
import type { TestMark } from '../../../model/test.js';
import { unconditional } from '../classes/syntax.js';

const SKIP_CALL = /^(?:\$this->|self::|static::)markTest(?:Skipped|Incomplete)\(/;

/** The mark that a body gives itself under no condition. */
export function markWithin(body: Node | null | undefined): TestMark | undefined {
  const call = body?.text.includes('markTest') ? unconditional(body, SKIP_CALL) : undefined;
  if (call === undefined) return undefined;
  return /^[^(]*Incomplete/.test(call) ? 'todo' : 'skip';
}
