import { emptyBodyTest } from '../empty-body.js';
import type { Node } from '../syntax-node.js';
import { MARKS, type Declarer } from './declarer.js';
import { mayChooseFailure } from './definitions.js';
import { placementOf } from './placement.js';
import type { Scope } from './scope.js';
import { constantOf, destructured, field, isFunction, partsOf, propertiesOf, truthOf } from './syntax.js';
import { isText, titleOf, type Title } from './title.js';

const NO_CALLBACK = /^(object|array|number|regex|true|false|null|undefined)$/;
const NO_PARAMETERS = /^(?:async\s*)?(?:function\s*)?\(\)/;

const isEmpty = emptyBodyTest(
  /(?:undefined|null|true|await|void 0)\b|Promise\.resolve\(\)|(?:done|t\.end|t\.done)\(\)|'[^'\\\n]*'|"[^"\\\n]*"/,
);

/** Whether an argument is a function, or a name or a call that may give one. */
export function mayBeCallback(node: Node): boolean {
  return !NO_CALLBACK.test(node.type) && !isText(node);
}

function contextOf(body: Node | undefined, { kind, parameterised }: Declarer): Scope['context'] {
  if (kind === 'group') return new Map();
  if (!body || NO_PARAMETERS.test(body.text)) return new Map();
  const single = field(body, 'parameter');
  const parameters = single ? [single] : partsOf(field(body, 'parameters'));
  return new Map(
    // The first parameter of `each` and `for` is a row of data.
    parameters.slice(parameterised ? 1 : 0).flatMap((parameter): [string, string][] => {
      const pattern = field(parameter, 'pattern') ?? parameter;
      if (pattern.type !== 'object_pattern') return [[pattern.text, '']];
      return destructured(pattern).map(([property, local]) => [local, property]);
    }),
  );
}

/** Nothing when the arguments are not those of a declaration, as in `context(request)`. */
function titlesOf(call: Node, { kind, mark }: Declarer, args: Node[]): Title[] | undefined {
  const first = args[0];
  const rest = args.slice(1);
  if (!first) return undefined;
  if (kind === 'hook') return args.some(isFunction) ? [] : undefined;
  if (kind === 'wrapper') {
    if (first.type === 'array' && partsOf(first).length > 0 && partsOf(first).every(isText)) {
      return partsOf(first).map(titleOf);
    }
    return [titleOf(args.find(isText) ?? first)];
  }
  if (isFunction(first) || first.type === 'object') {
    const options = propertiesOf([first]);
    const name = options.get('name');
    if (name && (options.has('fn') || rest.some(mayBeCallback))) return [titleOf(name)];
    const body = [...args, options.get('fn')].find((item) => item && isFunction(item));
    return body && (kind === 'group' ? [] : [titleOf(body)]);
  }
  // Deno names such a test after its function.
  if (first.type === 'identifier' && rest.length === 0 && call.text.startsWith('Deno.')) {
    return [{ text: first.text, computed: false }];
  }
  if (rest.some(isFunction) || (rest.some(mayBeCallback) && !NO_CALLBACK.test(first.type))) return [titleOf(first)];
  const unwritten = (isText(first) || mark === 'todo') && rest.every(({ type }) => type === 'object');
  const alone = /^(expression_statement|await_expression|arrow_function)$/.test(call.parent?.type ?? '');
  return unwritten && alone ? [titleOf(first)] : undefined;
}

/** A wrapper that is given more than a title, options and one function may check something by itself. */
function doesNothing(body: Node | undefined, args: Node[], wrapper: boolean): boolean {
  const others = wrapper ? args.slice(1).filter(({ id }) => id !== body?.id) : [];
  return isEmpty(field(body, 'body')?.text) && others.every(({ type }) => type === 'object' || type === 'number');
}

/** As in `{ fails: known }` and `known ? { fails: true } : {}`. */
function optionsMayFail(args: Node[]): boolean {
  return args.slice(1).some((argument) => {
    const options = argument.type === 'identifier' ? (constantOf(argument) ?? argument) : argument;
    return /^(object|(ternary|binary)_expression)$/.test(options.type) && mayChooseFailure(options);
  });
}

/** The group, test or hook that a call declares within `parent`. */
export function declaredScope(call: Node, declarer: Declarer, args: Node[], parent: Scope): Scope | undefined {
  const titles = titlesOf(call, declarer, args);
  if (!titles || declarer.kind === 'runner') return undefined;
  const wrapper = declarer.kind === 'wrapper';
  const options = propertiesOf(args);
  // Deno takes the callback as the option `fn`, too.
  const fn = wrapper ? undefined : options.get('fn');
  const callbacks = fn ? [fn, ...args] : args;
  const body = callbacks.findLast(isFunction);
  // To a wrapper, `ignore` may mean anything.
  if (wrapper) options.delete('ignore');
  const variant = wrapper ? options.get('title') : undefined;
  const optionMark = options.size > 0 ? [...MARKS].find(([option]) => truthOf(options.get(option)))?.[1] : undefined;
  const unwritten =
    !wrapper && !body && !callbacks.some((item) => mayBeCallback(item) && (item !== args[0] || !titles[0]?.computed));
  const { repeated, unreachable, helper, titled } = placementOf(call, parent);
  return {
    kind: declarer.kind === 'wrapper' ? 'test' : declarer.kind,
    node: call,
    body,
    titles,
    variant: variant && titleOf(variant),
    wrapped: wrapper,
    mark: declarer.mark ?? optionMark ?? (unwritten ? 'todo' : unreachable ? 'skip' : undefined),
    only: declarer.only ?? truthOf(options.get('only')),
    parameterised: declarer.parameterised ?? repeated,
    // A wrapper may declare nothing for some row around it.
    rows: wrapper ? 0 : declarer.rows,
    mayFail: declarer.mayFail === true || optionsMayFail(args),
    empty: doesNothing(body, args, wrapper),
    helper,
    titled,
    context: contextOf(body, declarer),
    parent,
    children: [],
  };
}
