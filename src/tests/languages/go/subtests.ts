import type { Declaration } from '../../../model/test.js';
import { emptyBodyTest } from '../empty-body.js';
import type { Node } from '../syntax-node.js';
import { field, handlesOf, holds, parts, titleOf } from './syntax.js';
import { casesOf } from './table.js';

/** How many helpers deep a test is followed. */
const MAX_HELPERS = 3;

const isEmpty = emptyBodyTest(/\w+(?:\.T\(\))?\.(?:Parallel|Helper)\(\)|_\s*=\s*\w+/);

export interface Context {
  /** The file's functions by name. */
  functions: Map<string, Node>;
  /** Expressions that have the methods `Run` and `Skip`. */
  handles: string[];
  /** The helpers on the way here, by node id. */
  entered: number[];
}

/** Where a function skips whatever happens. */
function skipIndex(callable: Node | undefined, { handles }: Context): number {
  const all = [...handles, ...(callable ? handlesOf(callable) : [])];
  for (const statement of parts(field(callable, 'body'))) {
    const callee = statement.type === 'expression_statement' ? field(parts(statement)[0], 'function') : undefined;
    const skips = /^Skip(?:f|Now)?$/.test(field(callee, 'field')?.text ?? '');
    if (skips && all.includes(field(callee, 'operand')?.text ?? '')) return statement.startIndex;
    if (holds(statement, ['return_statement'])) break;
  }
  return Infinity;
}

/** How many of a node's first parts run whenever it does. A loop is taken to run through for some row. */
function alwaysRun(node: Node, own: Node[]): number {
  if (node.type !== 'block') return /^(?:for|expression)_statement$/.test(node.type) ? own.length : 0;
  const leaving = own.findIndex((statement) => holds(statement, ['return_statement', 'goto_statement']));
  return leaving === -1 ? own.length : leaving;
}

/** The subtests that `callable` starts, itself or through the file's helpers. `reached`: `parent` always calls it. */
function subtests(parent: Declaration, callable: Node | undefined, outer: Context, reached = true): Declaration[] {
  if (!callable || outer.entered.includes(callable.id) || outer.entered.length > MAX_HELPERS) return [];
  const skipsAt = skipIndex(callable, outer);
  const handles = handlesOf(callable);
  // What starts on the handle of a test further out is reported under that test.
  const isOwn = (node: Node | undefined): boolean => handles.length === 0 || handles.includes(node?.text ?? '');

  function visit(node: Node, context: Context, always: boolean): Declaration[] {
    if (/^func(?:_literal|tion_declaration)$/.test(node.type)) {
      context = { ...context, handles: [...context.handles, ...handlesOf(node)] };
    }
    if (node.type !== 'call_expression') {
      const own = parts(node);
      const sure = !always ? 0 : node === callable ? own.length : alwaysRun(node, own);
      return own.flatMap((part, at) => visit(part, context, at < sure));
    }
    const callee = field(node, 'function');
    const values = parts(field(node, 'arguments'));
    const [title, callback] = values;
    const owner: Declaration = node.startIndex > skipsAt ? { ...parent, mark: 'skip' } : parent;
    const isRun = field(callee, 'field')?.text === 'Run' && values.length === 2;
    if (isRun && title && callback && context.handles.includes(field(callee, 'operand')?.text ?? '')) {
      const { name, computed } = titleOf(title);
      const cases = computed ? casesOf(node, title) : undefined;
      const test: Declaration = {
        groups: [...owner.groups, owner.name],
        name,
        line: node.startPosition.row + 1,
        endLine: node.endPosition.row + 1,
        ...(owner.mark && { mark: owner.mark }),
        ...((computed || owner.parameterised) && { parameterised: true }),
        ...(cases && { cases }),
        ...(always && isOwn(field(callee, 'operand')) && { alwaysStarted: true }),
      };
      const named = callback.type === 'identifier' ? context.functions.get(callback.text) : undefined;
      return withSubtests(test, callback, context, named);
    }
    const passesHandle = values.some(({ text }) => context.handles.includes(text));
    const helper = passesHandle ? context.functions.get(callee?.text ?? '') : undefined;
    const direct = parts(node).flatMap((part) => visit(part, context, false));
    return [...direct, ...subtests(owner, helper, { ...context, handles: [] }, always && values.some(isOwn))];
  }
  const entered = callable.type === 'function_declaration' ? [...outer.entered, callable.id] : outer.entered;
  return visit(callable, { ...outer, entered }, reached);
}

/** A test whose function is `written`, or the one `named` by that, and all below it. Those that start before its skip still run. */
export function withSubtests(test: Declaration, written: Node, context: Context, named?: Node): Declaration[] {
  const callable = named ?? written;
  const own: Declaration = {
    ...test,
    ...(skipIndex(callable, context) < Infinity && { mark: 'skip' }),
    ...(isEmpty(field(written, 'body')?.text) && { empty: true }),
  };
  return [own, ...subtests(test, callable, context)];
}
