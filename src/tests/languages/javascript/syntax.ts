import type { Node, Tree } from '../syntax-node.js';

/** The fields in which a function, a loop or a `catch` declares names of its own. */
const OWN_NAMES = ['parameters', 'parameter', 'left'];

const namesIn = (node: Node | null | undefined): string[] => node?.text.match(/[\p{ID_Continue}$]+/gu) ?? [];

const tables = new WeakMap<Tree, Map<string, Node>>();

/** The variables of a file, each under its name and the id of its block. */
function variablesOf(tree: Tree): Map<string, Node> {
  let table = tables.get(tree);
  if (table) return table;
  tables.set(tree, (table = new Map<string, Node>()));
  for (const variable of tree.rootNode.descendantsOfType('variable_declarator')) {
    const around = variable.parent?.parent;
    const block = around?.type === 'export_statement' ? around.parent : around;
    for (const name of namesIn(variable.childForFieldName('name'))) table.set(`${name} ${block?.id}`, variable);
  }
  return table;
}

/** The expression that a name stands for, if it is a constant of the file. */
export function constantOf({ tree, text, parent }: Node): Node | undefined {
  for (let node = parent; node; node = node.parent) {
    const variable = variablesOf(tree).get(`${text} ${node.id}`);
    if (variable) {
      const isConstant = variable.parent?.childForFieldName('kind')?.type === 'const';
      const isWhole = variable.childForFieldName('name')?.type === 'identifier';
      return (isConstant && isWhole && variable.childForFieldName('value')) || undefined;
    }
    const own = OWN_NAMES.flatMap((name) => namesIn(node?.childForFieldName(name)));
    if (node.type !== 'binary_expression' && own.includes(text)) return undefined;
  }
  return undefined;
}

const TRANSPARENT = new Set(
  ['parenthesized', 'as', 'satisfies', 'non_null', 'await'].map((kind) => `${kind}_expression`),
);
const FUNCTIONS = new Set([
  'arrow_function',
  'method_definition',
  'function',
  'function_expression',
  'function_declaration',
  'generator_function',
  'generator_function_declaration',
]);

/** The named children, comments aside. */
export function partsOf(node: Node | null | undefined): Node[] {
  return node?.namedChildren.filter(({ type }) => type !== 'comment') ?? [];
}

/** The expression within any parentheses, casts and `await`. */
export function unwrap(node: Node): Node {
  const inner = TRANSPARENT.has(node.type) ? partsOf(node)[0] : undefined;
  return inner ? unwrap(inner) : node;
}

export function field(node: Node | undefined, name: string): Node | undefined {
  const child = node?.childForFieldName(name);
  return child ? unwrap(child) : undefined;
}

export function argumentsOf(call: Node): Node[] {
  const list = call.childForFieldName('arguments');
  return list?.type === 'arguments' ? partsOf(list).map(unwrap) : [];
}

export function isFunction({ type }: Node): boolean {
  return FUNCTIONS.has(type);
}

/** Whether a literal or a constant is truthy; nothing for what only a run can tell. */
export function truthOf(node: Node | undefined): boolean | undefined {
  switch (node?.type) {
    case 'true':
      return true;
    case 'false':
    case 'null':
    case 'undefined':
      return false;
    case 'identifier':
    case 'shorthand_property_identifier': {
      const type = constantOf(node)?.type;
      return type === 'true' || type === 'false' ? type === 'true' : undefined;
    }
    case 'number':
      return Number(node.text) !== 0;
    case 'string':
    case 'template_string':
      return node.text.length > 2 && (partsOf(node).some(({ type }) => type !== 'template_substitution') || undefined);
    case 'unary_expression': {
      const truth = node.text.startsWith('!') ? truthOf(field(node, 'argument')) : undefined;
      return truth === undefined ? undefined : !truth;
    }
    default:
      return undefined;
  }
}

/** The properties that the object literals among `nodes` spell out. */
export function propertiesOf(nodes: Node[]): Map<string, Node> {
  const properties = new Map<string, Node>();
  const objects = nodes.filter(({ type }) => type === 'object');
  if (objects.length === 0) return properties;
  for (const pair of objects.flatMap(partsOf)) {
    const isShort = pair.type === 'shorthand_property_identifier';
    const [key, value] =
      isShort || isFunction(pair) ? [field(pair, 'name') ?? pair, pair] : [field(pair, 'key'), field(pair, 'value')];
    if (key && value) properties.set(key.text.replace(/['"]/g, ''), value);
  }
  return properties;
}

/** The names that `{ a, b: c }` takes apart, each with the name that it gets. */
export function destructured(pattern: Node): [property: string, local: string][] {
  return partsOf(pattern).map((part) => [(field(part, 'key') ?? part).text, (field(part, 'value') ?? part).text]);
}
