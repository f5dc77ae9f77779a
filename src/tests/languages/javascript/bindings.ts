import { addTo } from '../../../model/collections.js';
import type { TestSource } from '../language.js';
import type { Node } from '../syntax-node.js';
import { declarerOf, FAILS, GLOBALS, propertyOf, runnerOf, type Declarer, type Lookup } from './declarer.js';
import { destructured, field, isFunction, partsOf } from './syntax.js';

export const BINDING_TYPES = ['import_statement', 'variable_declarator', 'function_declaration'];

/** What the names of one file declare: the runners' own, configured wrappers, and aliases of either. */
export interface Bindings {
  lookup: Lookup;
  /** Every name that may start a declaration. Testing it first spares most calls a visit to the tree. */
  names: Set<string>;
  /** Whether a name may come from the project itself: by an import, or as a function of the file. */
  isOwn: (name: string) => boolean;
  /** The modules that the file imports, as far as they may be runners. */
  modules: Set<string>;
  /** The object that an argument names, where a constant holds options that mark a test; else the argument. */
  inlineOptions: (argument: Node) => Node;
}

interface Binding {
  start: number;
  end: number;
  declarer: Declarer | undefined;
  options?: Node;
}

const WORD = /[\p{ID_Continue}$]+/gu;
/** A binding's name and the start of its value: enough to tell whether it can matter. */
const HEAD = /(?:\{[^;=]{0,1000})?[^;{]{0,300}/y;
const MARKING_OPTIONS = /[^=;]{1,200}=\s*\{[^{}]{0,300}\b(?:skip|ignore|todo|fails|only)\b/y;
const LOADERS = ['require', 'import', 'mergeTests'];

/** As in `let run = test; if (known) run = test.fails`. */
function mayBeSetToFail(variable: Node): boolean {
  if (variable.parent?.text.startsWith('const')) return false;
  const name = field(variable, 'name')?.text;
  const assignments = variable.parent?.parent?.descendantsOfType('assignment_expression') ?? [];
  return assignments.some((item) => item && field(item, 'left')?.text === name && FAILS.test(item.text));
}

export function readBindings(nodes: Node[], { text, wrappers }: TestSource): Bindings {
  const given = new Map([...GLOBALS, ...wrappers.map((name): [string, Declarer] => [name, { kind: 'wrapper' }])]);
  const names = new Set([...LOADERS, ...[...given.keys()].map((name) => name.split('.')[0] ?? name)]);
  const modules = new Set<string>();
  const own = new Set<string>();
  const bound = new Map<string, Binding[]>();

  function innermost(name: string, at: number): Binding | undefined {
    let found: Binding | undefined;
    bound.get(name)?.forEach((one) => {
      if (one.start <= at && at < one.end && one.start >= (found?.start ?? 0)) found = one;
    });
    return found;
  }

  const lookup: Lookup = (name, at) => {
    const binding = innermost(name, at);
    return binding ? binding.declarer : given.get(name);
  };
  const inlineOptions = (argument: Node): Node =>
    (argument.type === 'identifier' ? innermost(argument.text, argument.startIndex)?.options : undefined) ?? argument;

  function bind(name: string, declarer: Declarer | undefined, statement: Node | null, options?: Node): void {
    if (wrappers.includes(name) && !declarer?.mark) return;
    const block = statement?.parent?.type === 'export_statement' ? statement.parent.parent : statement?.parent;
    const binding = { start: block?.startIndex ?? 0, end: block?.endIndex ?? Infinity, declarer, options };
    addTo(bound, name, binding);
    names.add(name);
  }

  function bindMembers(members: [string, string][], object: Declarer | undefined, statement: Node | null): void {
    for (const [property, local] of members) {
      const declarer = (object && propertyOf(object, property)) ?? given.get(property);
      if (declarer) bind(local, declarer, statement);
      if (!object) own.add(local);
    }
  }

  function readImport(statement: Node): void {
    const source = field(statement, 'source');
    const runner = runnerOf(source);
    if (source) modules.add(source.text.slice(1, -1));
    for (const part of partsOf(partsOf(statement).find(({ type }) => type === 'import_clause'))) {
      if (part.type === 'named_imports') {
        const members = partsOf(part).map(partsOf);
        bindMembers(
          members.map((ids) => [ids[0]?.text ?? '', ids.at(-1)?.text ?? '']),
          runner,
          statement,
        );
      } else if (runner) {
        bind((partsOf(part)[0] ?? part).text, runner, statement);
      } else {
        own.add((partsOf(part)[0] ?? part).text);
      }
    }
  }

  /** A file's own function that happens to be named `test` is none, unless it hands on to a runner. */
  function readFunction(name: string, definition: Node, statement: Node | null): void {
    if (!given.has(name)) return;
    const words = field(definition, 'body')?.text.match(WORD) ?? [];
    const handsOn = words.some((word) => word !== name && lookup(word, definition.startIndex));
    if (handsOn) own.add(name);
    else bind(name, undefined, statement);
  }

  function readVariable(variable: Node): void {
    const [name, value] = [field(variable, 'name'), field(variable, 'value')];
    if (!name || !value) return;
    if (isFunction(value)) return readFunction(name.text, value, variable.parent);
    if (value.type === 'object') return bind(name.text, undefined, variable.parent, value);
    const loaded = /^(?:require|import)\(\s*['"]([^'"]+)/.exec(value.text)?.[1];
    if (loaded) modules.add(loaded);
    const declarer = declarerOf(value, lookup);
    if (own.has(value.text.match(WORD)?.[0] ?? '') || (loaded && !declarer)) own.add(name.text);
    if (name.type === 'object_pattern') {
      if (declarer ?? loaded) bindMembers(destructured(name), declarer, variable.parent);
    } else if (declarer) {
      bind(name.text, mayBeSetToFail(variable) ? { ...declarer, mayFail: true } : declarer, variable.parent);
    }
  }

  for (const node of nodes) {
    HEAD.lastIndex = MARKING_OPTIONS.lastIndex = node.startIndex;
    const head = HEAD.exec(text)?.[0] ?? '';
    if (head.startsWith('import') && node.type === 'import_statement') readImport(node);
    else if (!head.match(WORD)?.some((word) => names.has(word)) && !MARKING_OPTIONS.test(text)) continue;
    else if (node.type === 'variable_declarator') readVariable(node);
    else readFunction(field(node, 'name')?.text ?? '', node, node);
  }
  return { lookup, names, isOwn: (name) => own.has(name), modules, inlineOptions };
}
