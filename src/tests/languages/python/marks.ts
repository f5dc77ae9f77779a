import type { Node } from '@vscode/tree-sitter-wasm';
import type { TestMark } from '../../../model/test.js';
import { lastName, spellOut } from '../classes/outline.js';
import { childrenOf, fieldText, unconditional } from '../classes/syntax.js';

export interface Marks {
  mark?: TestMark;
  parameterised?: boolean;
  fixture?: boolean;
}

/** What a module's names stand for. */
export interface Names {
  imports: Map<string, string>;
  values: Map<string, Node>;
}

const TRUE = /^(True|1)$/;
const FALSE = /^(False|0|None)$/;
const FAMILY = /(^|\.)(parametrize|parameterized(_class|\.expand)?|(named_)?parameters)$|^ddt\.(file_)?data$/;
const SKIP_CALL = /^(?:raise\s+)?([\w.]+)/;

function marksOfOne(node: Node, names: Names, depth: number): Marks {
  if (/^(list|tuple|parenthesized_expression)$/.test(node.type)) return marksOf(childrenOf(node), names, depth);
  const callee = node.type === 'call' ? fieldText(node, 'function') : node.text;
  const value = names.values.get(callee);
  if (value && depth < 8) return marksOfOne(value, names, depth + 1);
  const name = spellOut(callee, names.imports);
  const args = childrenOf(node.childForFieldName('arguments'));
  const argument = (index: number, keyword: string): string | undefined => {
    const named = args.find((arg) => arg.type === 'keyword_argument' && fieldText(arg, 'name') === keyword);
    return named ? fieldText(named, 'value') : args.filter(({ type }) => type !== 'keyword_argument')[index]?.text;
  };
  const condition = argument(0, 'condition') ?? 'True';
  if (FAMILY.test(name)) {
    const isEmpty = /^(\[\s*\]|\(\s*\))$/.test(argument(1, 'argvalues') ?? '') && name.endsWith('parametrize');
    return isEmpty ? { parameterised: true, mark: 'skip' } : { parameterised: true };
  }
  switch (lastName(name)) {
    case 'skip':
      return { mark: 'skip' };
    case 'skipif':
    case 'skipIf':
      return TRUE.test(condition) ? { mark: 'skip' } : {};
    case 'skipUnless':
      return FALSE.test(condition) ? { mark: 'skip' } : {};
    case 'xfail':
    case 'expectedFailure':
      return TRUE.test(condition) ? { mark: 'fails' } : {};
    case 'fixture':
      return { fixture: true };
    default:
      return {};
  }
}

/** A skip wins over an expected failure, since the test then never runs. */
export function merge(...all: Marks[]): Marks {
  const marks = all.map(({ mark }) => mark);
  return {
    mark: marks.includes('skip') ? 'skip' : marks.find(Boolean),
    parameterised: all.some(({ parameterised }) => parameterised),
    fixture: all.some(({ fixture }) => fixture),
  };
}

/** What decorators, or the value of `pytestmark`, say. */
export function marksOf(expressions: Node[], names: Names, depth = 0): Marks {
  return merge(...expressions.map((node) => marksOfOne(node, names, depth)));
}

/** A call such as `pytest.skip()` that a body makes under no condition. */
export function marksWithin(body: Node | null, { imports }: Names): Marks {
  if (!body || !/skip|xfail/i.test(body.text)) return {};
  const statement = unconditional(body, /^(?:raise\s+[\w.]*SkipTest\b|(?:\w+\.)?(?:skip|skipTest|xfail)\s*\()/);
  const name = spellOut(SKIP_CALL.exec(statement ?? '')?.[1] ?? '', imports);
  if (name === 'pytest.xfail') return { mark: 'fails' };
  return /^pytest\.skip$|[sS]kipTest$/.test(name) ? { mark: 'skip' } : {};
}
