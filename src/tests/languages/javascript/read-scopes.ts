import type { TestMark } from '../../../model/test.js';
import type { TestSource } from '../language.js';
import type { Node } from '../syntax-node.js';
import { BINDING_TYPES, readBindings } from './bindings.js';
import { declaredScope, mayBeCallback } from './declared-scope.js';
import { declarerOf, MARKS, type Declarer } from './declarer.js';
import { alwaysRuns } from './placement.js';
import type { Scope } from './scope.js';
import { argumentsOf, field, isFunction, truthOf } from './syntax.js';
import { isText } from './title.js';

/** The first name of a call, and the property after it. */
const CALL_START = /([\p{ID_Continue}$]+)(?:\.info\(\))?(?:\s*[?!]?\.\s*(\w+))?\s*(\()?/uy;

const DOTTED_NAME = /([\p{ID_Continue}$]+)[\p{ID_Continue}$.]*/u;

/** Jasmine's way to skip from within, unless the file has a `pending` of its own. */
const PENDING = 'pending';
const OWN_PENDING = /\b(?:const|let|var|function)\s+pending\b|[({,]\s*pending\s*[,)}=:]|\bas\s+pending\b/;

/** Elsewhere, as in Playwright, a step is no test. */
const DENO = /\bDeno\b|@std\/testing|deno\.land/;

/** The scope that `name` is the test context of, such as `t` or `this`. */
function ownerOf(name: string, scope: Scope | undefined): Scope | undefined {
  return !scope || name === 'this' || scope.context.has(name) ? scope : ownerOf(name, scope.parent);
}

/** A call such as `t.skip()` marks its test; in a hook, the hook's group. */
function markFromWithin(call: Node, scope: Scope, mark: TestMark, condition: Node | undefined): void {
  if ((condition && !isText(condition) && !truthOf(condition)) || !alwaysRuns(call, scope)) return;
  if (scope.kind !== 'hook') scope.mark ??= mark;
  else if (scope.parent && alwaysRuns(scope.node, scope.parent)) scope.parent.mark ??= mark;
}

/** Tells Playwright's `test.skip(condition, reason)` from `test.skip(title, callback)`. */
function isAnnotation({ kind, mark }: Declarer, [first, ...rest]: Node[], playwright: boolean): boolean {
  if (kind !== 'test' || !mark || mark === 'todo') return false;
  if (!first) return true;
  return !isText(first) && !rest.some(isFunction) && (playwright || !rest.some(mayBeCallback));
}

/** The groups and tests of a file, nested as its source nests them. */
export function readScopes(root: Node, source: TestSource): Scope {
  const found = root.descendantsOfType([...BINDING_TYPES, 'call_expression']);
  const calls = found.filter(({ type }) => type === 'call_expression');
  const definitions = found.filter(({ type }) => type !== 'call_expression');
  const { lookup, names, isOwn, modules, inlineOptions } = readBindings(definitions, source);
  const nodeTest = modules.has('node:test');
  const playwright = modules.has('@playwright/test');
  const deno = DENO.test(source.text);
  const hasPending = source.text.includes(PENDING) && !OWN_PENDING.test(source.text);

  const file: Scope = { kind: 'file', node: root, titles: [], context: new Map(), children: [] };
  let scope = file;

  function declare(call: Node, callee: Node | undefined, declarer: Declarer, args: Node[]): void {
    const declared = declaredScope(call, declarer, args.map(inlineOptions), scope);
    if (!declared) return;
    const path = DOTTED_NAME.exec(callee?.text ?? '');
    if (declared.wrapped || isOwn(path?.[1] ?? '')) declared.declaredBy = path?.[0] ?? '';
    scope.children.push(declared);
    scope = declared;
  }

  /** Reads `t.test(…)`, `t.step(…)`, `t.skip()` and their like. Says whether the call was one. */
  function readContextCall(call: Node, name: string, property: string | undefined): boolean {
    const owner = ownerOf(name, scope);
    if (!owner) return false;
    const method = owner.context.get(name) || property || '';
    // `t.fail()` is an assertion, unlike Playwright's `testInfo.fail()`.
    const mark = method === 'ignore' || (method === 'fail' && !/info/i.test(name)) ? undefined : MARKS.get(method);
    const isStep = deno && method === 'step';
    if ((!mark && !isStep && method !== 'test') || field(call, 'function')?.text.includes('(')) return false;
    const args = argumentsOf(call);
    if (mark) markFromWithin(call, scope, mark, nodeTest ? undefined : args[0]);
    else if (owner.kind === 'test' && (nodeTest || isStep || args.some(isFunction)))
      declare(call, field(call, 'function'), { kind: 'test' }, args);
    return true;
  }

  function readRunnerCall(call: Node): void {
    const callee = field(call, 'function');
    const declarer = declarerOf(callee, lookup);
    if (!declarer || declarer.pending) return;
    const args = argumentsOf(call);
    if (declarer.mark && isAnnotation(declarer, args, playwright || scope.kind === 'test')) {
      markFromWithin(call, scope, declarer.mark, args[0]);
    } else if (scope.kind === 'file' || scope.kind === 'group' || nodeTest) {
      // Only node:test runs a test that another test declares.
      declare(call, callee, declarer, args);
    }
  }

  for (const call of calls) {
    while (scope.parent && call.startIndex >= scope.node.endIndex) scope = scope.parent;
    CALL_START.lastIndex = call.startIndex;
    const { 0: start, 1: name, 2: property, 3: opened } = CALL_START.exec(source.text) ?? [];
    if (name && opened && readContextCall(call, name, property)) continue;
    if (name === PENDING && hasPending && !property && scope.parent && call.parent?.type === 'expression_statement') {
      markFromWithin(call, scope, 'skip', undefined);
    }
    if (name && !names.has(name)) continue;
    const infoMark = start?.includes('.info()') ? MARKS.get(property ?? '') : undefined;
    if (!infoMark) readRunnerCall(call);
    else if (field(call, 'function')?.text.includes('(')) markFromWithin(call, scope, infoMark, argumentsOf(call)[0]);
  }
  return file;
}
