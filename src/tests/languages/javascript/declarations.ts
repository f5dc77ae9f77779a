import type { Declaration } from '../../../model/test.js';
import type { ParsedTest } from '../classes/outline.js';
import { rowsField } from '../rows.js';
import type { Node } from '../syntax-node.js';
import { linesOf } from '../tree.js';
import { rowsOf } from './rows.js';
import type { Scope } from './scope.js';

type Inherited = Pick<Declaration, 'groups' | 'mark' | 'onlyLine' | 'parameterised' | 'reportedAs' | 'mayTurn'>;

/** The first scope marked `only`, at or below this one. */
function focusIn(scope: Scope): Scope | undefined {
  if (scope.mark === 'skip') return undefined;
  if (scope.only) return scope;
  for (const child of scope.children) {
    const focus = focusIn(child);
    if (focus) return focus;
  }
  return undefined;
}

function isSkippedAt(scope: Scope, at: number): boolean {
  const child = scope.children.find(({ node }) => node.startIndex <= at && at < node.endIndex);
  return scope.mark !== undefined || (child !== undefined && isSkippedAt(child, at));
}

/** Whether the function of this name is used anywhere but in a comment, a string or a skipped group. */
function isUsed(name: Node, file: Scope, text: string): boolean {
  const word = name.text;
  for (let at = text.indexOf(word); at !== -1; at = text.indexOf(word, at + 1)) {
    const use = file.node.descendantForIndex(at, at + word.length);
    if (at !== name.startIndex && use?.type.endsWith('identifier') && use.text === word && !isSkippedAt(file, at)) {
      return true;
    }
  }
  return false;
}

/** The tests of a file, each with the groups and marks that it inherits. */
export function listDeclarations(file: Scope, text: string): ParsedTest[] {
  const declarations: ParsedTest[] = [];
  const used = new Map<number, boolean>();

  function isNeverCalled({ helper }: Scope): boolean {
    if (!helper) return false;
    if (!used.has(helper.startIndex)) used.set(helper.startIndex, isUsed(helper, file, text));
    return !used.get(helper.startIndex);
  }

  function visit(scope: Scope, inherited: Inherited): void {
    const { titles, variant, node, children } = scope;
    const state = { ...inherited };
    const mark = inherited.mark ?? scope.mark ?? (isNeverCalled(scope) ? 'skip' : undefined);
    if (mark) state.mark = mark;
    if (scope.parameterised || variant?.computed || titles.some(({ computed }) => computed)) state.parameterised = true;
    if (scope.mayFail) state.mayTurn = 'fails';
    if (mark) delete state.mayTurn;
    if (scope.wrapped) state.reportedAs = 'wrapped';
    else if (scope.helper ?? scope.titled) state.reportedAs ??= 'nested';
    if (variant) state.groups = [...state.groups, variant.text];
    if (scope.kind === 'test') {
      const { empty, declaredBy } = scope;
      const rows = state.parameterised && !mark ? rowsField(rowsOf(scope)) : undefined;
      const { line, endLine } = linesOf(node);
      titles.forEach(({ text: name }) => {
        const test: ParsedTest = Object.assign({ name, line, endLine }, state, rows);
        if (empty) test.empty = empty;
        if (declaredBy && !mark) test.declaredBy = declaredBy;
        declarations.push(test);
      });
    }
    if (children.length === 0) return;

    const within = { ...state, groups: titles[0] ? [...state.groups, titles[0].text] : state.groups };
    const focus = state.mark ? undefined : children.map(focusIn).find((found) => found !== undefined);
    for (const child of children) {
      const passedOver = focus && !child.mark && !focusIn(child);
      visit(child, passedOver ? { ...within, mark: 'skip', onlyLine: focus.node.startPosition.row + 1 } : within);
    }
  }

  visit(file, { groups: [] });
  return declarations;
}
