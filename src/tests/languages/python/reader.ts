import {
  parsedTest,
  setUpOf,
  spellOut,
  type ParsedTest,
  type Outline,
  type SetUp,
  type TestClass,
} from '../classes/outline.js';
import { emptyBodyTest } from '../empty-body.js';
import type { TestSource, TreeReader } from '../language.js';
import type { Node } from '../syntax-node.js';
import { childrenOf, fieldText, linesOf } from '../tree.js';
import { marksOf, marksWithin, merge, type Marks, type Names } from './marks.js';
import { rowsOf } from './rows.js';

const COMPOUND = /^(block|ERROR|(if|try|with)_statement|(elif|else|except|finally)_clause)$/;
const NEVER_TRUE = /^(False|0|(typing\.)?TYPE_CHECKING|__name__\s*==\s*.__main__.)$/;
const SET_UP = /^(setUp|asyncSetUp|setUpClass|setUpModule|setup_(method|class|module))$/;
const PLAIN_CASE = /^unittest\.(case\.)?TestCase$/;
/** With one of these, a case of unittest may call its tests in a way of its own. */
const RUNS_TESTS = /^(run$|_callTestMethod$|__\w+__$)/;
const AUTOUSE = /\bautouse\s*=\s*True\b/;
/** No runner collects from a module such as `tests/helpers.py` or `conftest.py`, though others may inherit from it. */
const SUPPORT = /(^|\/)(conftest\.py|tests?\/(.*\/)?(?![^/]*(test|spec|check))[^/]*)$/i;

const isEmpty = emptyBodyTest(
  /(?:pass|None|True)\b|\.\.\.|[rRuU]?(?:"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')/,
  /#.*/,
);

interface Statement {
  /** With its decorators. */
  whole: Node;
  node: Node;
  decorators: Node[];
  branch: Node;
  dead: boolean;
}

/** The statements of a module or class, also those under `if`, `try` and `with`. */
function statementsOf(branch: Node | null, dead = false): Statement[] {
  if (!branch) return [];
  return childrenOf(branch).flatMap((whole): Statement[] => {
    if (COMPOUND.test(whole.type)) {
      return statementsOf(whole, dead || (whole.type === 'block' && NEVER_TRUE.test(fieldText(branch, 'condition'))));
    }
    const node = whole.type === 'expression_statement' ? whole.firstNamedChild : whole.childForFieldName('definition');
    const decorators = childrenOf(whole.type === 'decorated_definition' ? whole : null, /^decorator$/);
    return [{ whole, node: node ?? whole, decorators: decorators.flatMap((item) => childrenOf(item)), branch, dead }];
  });
}

function valuesOf(statements: Statement[]): Map<string, Node> {
  const values = new Map<string, Node>();
  for (const { node } of statements) {
    const value = node.type === 'assignment' && node.childForFieldName('right');
    if (value) values.set(fieldText(node, 'left'), value);
  }
  return values;
}

function importsOf(statements: Statement[]): Map<string, string> {
  const imports = new Map<string, string>();
  for (const { node } of statements.filter((item) => item.node.type.startsWith('import_'))) {
    const from = fieldText(node, 'module_name').replace(/^\.+/, '');
    for (const item of node.childrenForFieldName('name')) {
      const [name = '', alias = name] = item?.text.split(/\s+as\s+/) ?? [];
      imports.set(alias, from ? `${from}.${name}` : name);
    }
  }
  return imports;
}

const nameOf = ({ node }: Statement): string => fieldText(node, node.type === 'assignment' ? 'left' : 'name');

/** What the `pytestmark` of a module or class says. */
function marksOfScope(statements: Statement[], names: Names): Marks {
  const marks = valuesOf(statements.filter(({ branch }) => branch.parent?.type !== 'if_statement')).get('pytestmark');
  return marksOf(marks ? [marks] : [], names);
}

/** The cases that the `pytestmark` of a module or class gives each test, if it is set under no condition. */
function rowsOfScope(statements: Statement[], names: Names): number {
  const last = statements.findLast((item) => item.node.type === 'assignment' && nameOf(item) === 'pytestmark');
  const isCertain = last?.branch.type === 'module' || last?.branch.parent?.type === 'class_definition';
  const value = isCertain && last?.node.childForFieldName('right');
  return value ? rowsOf([value], names) : 1;
}

function setUpsOf(statements: Statement[], names: Names): SetUp[] {
  return statements
    .filter((item) => SET_UP.test(nameOf(item)) || item.decorators.some(({ text }) => AUTOUSE.test(text)))
    .flatMap((item) => {
      const body = item.node.childForFieldName('body');
      return setUpOf(nameOf(item), body?.text, marksWithin(body, names).mark);
    });
}

function readModule(root: Node, { file }: TestSource): Outline {
  const top = statementsOf(root);
  const names: Names = { imports: importsOf(top), values: valuesOf(top) };
  const namespace = file.replace(/\.py$/, '').replaceAll('/', '.');
  const module = merge(marksOfScope(top, names), marksWithin(root, names), ...setUpsOf(top, names));
  const collected = !SUPPORT.test(file) && names.values.get('__test__')?.text !== 'False';
  const declarations: ParsedTest[] = [];
  const classes: TestClass[] = [];

  function readFunction(
    { whole, node, decorators }: Statement,
    groups: string[],
    dead: boolean,
    outerRows: number,
  ): void {
    const body = node.childForFieldName('body');
    const free = groups.length === 0;
    const { mark, parameterised, fixture } = merge(
      marksOf(decorators, names),
      marksWithin(body, names),
      free ? module : {},
    );
    if (fixture || (free && SUPPORT.test(file))) return;
    const [first] = childrenOf(body);
    const docstring = first?.firstNamedChild?.type === 'string' ? first : undefined;
    const headEnd = linesOf(docstring ?? node.childForFieldName('parameters') ?? node).endLine;
    const skipped = dead || (free && !collected);
    const test = { groups, name: fieldText(node, 'name'), ...linesOf(whole), headEnd };
    const rows = outerRows * rowsOf(decorators, names);
    const empty = isEmpty(body?.text) && !decorators.some(({ text }) => text.endsWith('abstractmethod'));
    declarations.push(parsedTest({ ...test, rows, empty, mark: skipped ? 'skip' : mark }, Boolean(parameterised)));
  }

  function readClass({ node, decorators }: Statement, groups: string[], dead: boolean, outerRows: number): void {
    const name = fieldText(node, 'name');
    const path = [...groups, name];
    const statements = statementsOf(node.childForFieldName('body'));
    const members = statements.map(nameOf).filter(Boolean);
    const wanted = valuesOf(statements).get('__test__')?.text;
    const isAbstract = statements.some((item) => item.decorators.some(({ text }) => text.endsWith('abstractmethod')));
    const byName = wanted === 'True' || (name.startsWith('Test') && !members.includes('__init__'));
    const runs = collected && wanted !== 'False' && !isAbstract && (byName || 'test-case');
    const bases = childrenOf(node.childForFieldName('superclasses'), /^(identifier|attribute|subscript)$/).map(
      ({ text }) => spellOut(text.replace(/\[.*/s, ''), names.imports),
    );
    const { mark, parameterised } = merge(marksOf(decorators, names), marksOfScope(statements, names), module);
    const [inner, setUps] = [groups.length > 0, setUpsOf(statements, names)];
    if (!dead) classes.push({ path, namespace, bases, runs, inner, mark, setUps, parameterised, members });
    // The marks around a class reach neither its subclasses elsewhere nor a unittest case.
    const around = byName && bases.length === 0 ? outerRows : 1;
    const isPlainCase =
      PLAIN_CASE.test(spellOut(fieldText(node, 'superclasses').slice(1, -1).trim(), names.imports)) &&
      decorators.length === 0 &&
      !members.some((member) => RUNS_TESTS.test(member));
    readScope(statements, path, dead, around * rowsOf(decorators, names), isPlainCase);
  }

  function readScope(
    statements: Statement[],
    groups: string[],
    inherited: boolean,
    outerRows: number,
    isPlainCase = false,
  ): void {
    const rows = outerRows * rowsOfScope(statements, names);
    // A later definition replaces an earlier one, unless they stand in different branches.
    const keyOf = (item: Statement): string => `${item.branch.id} ${nameOf(item)}`;
    const definitions = statements.filter(({ node }) => node.type.endsWith('_definition'));
    const last = new Map(definitions.map((item) => [keyOf(item), item]));
    const values = valuesOf(statements);
    for (const item of definitions) {
      const name = nameOf(item);
      const withdrawn = values.get(`${name}.__test__`)?.text === 'False' || values.get(name)?.text === 'None';
      // Its coroutine is made, never awaited, and reported as a pass.
      const unawaited = isPlainCase && item.decorators.length === 0 && item.node.text.startsWith('async');
      const dead = inherited || item.dead || withdrawn || unawaited || last.get(keyOf(item)) !== item;
      if (item.node.type === 'class_definition') readClass(item, groups, dead, rows);
      else if (name.startsWith('test')) readFunction(item, groups, dead, rows);
    }
  }

  readScope(top, [], false, 1);
  return { declarations, classes };
}

export const reader: TreeReader = { declarations: readModule };
