import { indexBy } from '../../../model/collections.js';
import type { Node } from '../syntax-node.js';
import type { Scope } from './scope.js';
import { field, isFunction, partsOf, truthOf } from './syntax.js';

/** What lies between a call and the scope around it. */
export interface Placement {
  /** In a loop or a function, so that it may run many times. */
  repeated: boolean;
  conditional: boolean;
  /** Behind a literal false condition, or after a `return`. */
  unreachable: boolean;
  helper?: Node;
  /** In the callback of a call that is given a title, and so may declare a group around it. */
  titled?: boolean;
}

const LOOP = /^(for|for_in|while|do)_statement$/;
const BRANCH = /^(if_statement|ternary_expression|binary_expression|switch_case|switch_default|catch_clause)$/;

/** The name of a function that only its own file can call. */
function privateName(definition: Node): Node | undefined {
  const variable = definition.parent?.type === 'variable_declarator' ? definition.parent : undefined;
  if (!variable && !definition.type.endsWith('_declaration')) return undefined;
  const statement = variable?.parent ?? definition;
  return statement.parent?.type === 'export_statement' ? undefined : field(variable ?? definition, 'name');
}

/** Whether this part of an `if`, a `?:`, an `&&` or an `||` runs; nothing where only a run can tell. */
function isTaken(branch: Node, parent: Node): boolean | undefined {
  const is = (name: string): boolean => parent.childForFieldName(name)?.id === branch.id;
  const operator = field(parent, 'operator')?.type;
  const onTrue = is('consequence') || (operator === '&&' && is('right'));
  if (!onTrue && !is('alternative') && !(operator === '||' && is('right'))) return undefined;
  const truth = truthOf(field(parent, operator ? 'left' : 'condition'));
  return truth === undefined ? undefined : truth === onTrue;
}

interface Block {
  /** The statements of the block itself, by their start. */
  statements: Map<number, Node>;
  /** Where it returns outright. */
  returnIndex: number;
}

const blocks = new WeakMap<Scope, Block>();

/** The body of a scope's callback, or the file. Each of a scope's many calls asks, so it is read once. */
function blockOf(scope: Scope): Block {
  let block = blocks.get(scope);
  if (!block) {
    const body = scope.kind === 'file' ? scope.node : field(scope.body, 'body');
    const statements = body?.namedChildren ?? [];
    const isExit = (node: Node): boolean =>
      node.tree.text.startsWith('return', node.startIndex) && node.type === 'return_statement';
    const exit = scope.kind === 'file' ? undefined : statements.find(isExit);
    const isBlock = scope.kind === 'file' || body?.type === 'statement_block';
    block = {
      statements: indexBy(isBlock ? statements : [], ({ startIndex }) => startIndex),
      returnIndex: exit?.endIndex ?? Infinity,
    };
    blocks.set(scope, block);
  }
  return block;
}

export function placementOf(call: Node, scope: Scope): Placement {
  const placement: Placement = { repeated: false, conditional: false, unreachable: false };
  const end = (scope.body ?? scope.node).id;
  const { statements, returnIndex } = blockOf(scope);
  // Most calls are a whole statement but for the semicolon. Nothing lies between then, and parents are slow to find.
  const isStatement = (statements.get(call.startIndex)?.endIndex ?? Infinity) <= call.endIndex + 1;
  for (
    let node = call, parent = isStatement ? null : node.parent;
    parent && parent.id !== end;
    node = parent, parent = node.parent
  ) {
    if (isFunction(parent) || LOOP.test(parent.type)) {
      placement.repeated = placement.conditional = true;
      if (isFunction(parent)) placement.helper ??= privateName(parent);
      placement.titled ||= parent.parent?.type === 'arguments' && /string$/.test(partsOf(parent.parent)[0]?.type ?? '');
    } else if (BRANCH.test(parent.type)) {
      const taken = isTaken(node, parent);
      placement.conditional ||= !taken;
      placement.unreachable ||= taken === false;
    }
  }
  // A function declared after the `return` is hoisted.
  placement.unreachable ||= !placement.helper && call.startIndex >= returnIndex;
  return placement;
}

function functionAround(node: Node | null): Node | null {
  while (node && !isFunction(node)) node = node.parent;
  return node;
}

/** Whether the call happens on every run of its scope: under no condition, and after no early `return`. */
export function alwaysRuns(call: Node, scope: Scope): boolean {
  const { conditional, unreachable } = placementOf(call, scope);
  if (conditional || unreachable) return false;
  return !partsOf(field(scope.body, 'body')).some(
    (statement) =>
      statement.endIndex <= call.startIndex &&
      /^(if|try|switch)_statement$/.test(statement.type) &&
      statement.descendantsOfType('return_statement').some((exit) => functionAround(exit)?.id === scope.body?.id),
  );
}
