import type { Declaration } from '../../../model/test.js';
import type { TreeReader } from '../language.js';
import type { Node } from '../syntax-node.js';
import { withSubtests } from './subtests.js';
import { descendants, field, handlesOf, parts } from './syntax.js';

const NEVER_BUILT = /^\/\/(?:go:build| \+build) +ignore(?: *&&[^|]*)?\s*$/;
const RUNS_SUITE = /suite\.Run\(/i;
const nameOf = (node: Node): string => field(node, 'name')?.text ?? '';
const lines = (node: Node): Pick<Declaration, 'line' | 'endLine'> => ({
  line: node.startPosition.row + 1,
  endLine: node.endPosition.row + 1,
});

function isTest(node: Node): boolean {
  const arity = parts(field(node, 'parameters')).length;
  if (/^(?:Test|Fuzz)(?!\p{Ll})/u.test(nameOf(node))) return arity === 1 && handlesOf(node).length === 1;
  if (!/^Example(?!\p{Ll})/u.test(nameOf(node)) || arity > 0) return false;
  // An example with no expected output is compiled, but never run.
  return descendants(node, 'comment').some(({ text }) => /^\/[/*]\s*(?:unordered )?output:/i.test(text));
}

/** A test function that runs suites: its words, and the tests within it that do so, each with its own. */
interface Runner {
  words: Set<string>;
  callers: { test: Declaration; words: Set<string> }[];
}

const wordsOf = (text: string): Set<string> => new Set(text.match(/\w+/g));

function runnerOf(node: Node, tests: Declaration[]): Runner[] {
  if (!RUNS_SUITE.test(node.text)) return [];
  const [source, first] = [node.text.split('\n'), lines(node).line];
  const innermost = (at: number): Declaration | undefined =>
    tests.findLast(({ line, endLine }) => first <= line && line <= at && at <= endLine);
  const callers = new Set(source.flatMap((text, at) => (RUNS_SUITE.test(text) && innermost(first + at)) || []));
  const textOf = ({ line, endLine }: Declaration): string => source.slice(line - first, endLine - first + 1).join(' ');
  return [{ words: wordsOf(node.text), callers: [...callers].map((test) => ({ test, words: wordsOf(textOf(test)) })) }];
}

/** testify reports a method as a subtest of the test that runs its suite, which another file may hold. */
function suiteMethods(method: Node, runners: Runner[]): Declaration[] {
  const type = /(\w+)(?:\[.*\])?\s*\)$/.exec(field(method, 'receiver')?.text ?? '')?.[1] ?? '';
  const own = { name: nameOf(method), ...lines(method) };
  const found = runners.flatMap(({ words, callers }) => {
    const naming = callers.filter((caller) => caller.words.has(type));
    return naming.length > 0 || !words.has(type) ? naming : callers;
  });
  if (found.length === 0) return [{ groups: [`\${${type}}`], ...own, parameterised: true }];
  return found.map(({ test: { groups, name, mark, parameterised } }) => ({
    groups: [...groups, name],
    ...own,
    ...(mark && { mark }),
    ...(parameterised && { parameterised }),
  }));
}

export const reader: TreeReader = {
  declarations(root, { text }) {
    const all = descendants(root, 'function_declaration');
    const context = { functions: new Map(all.map((node) => [nameOf(node), node])), handles: [], entered: [] };
    const families = all.filter(isTest).map((node) => ({
      node,
      tests: withSubtests({ groups: [], name: nameOf(node), ...lines(node) }, node, context),
    }));
    const runners = families.flatMap(({ node, tests }) => runnerOf(node, tests));
    const methods = (/suite/i.test(text) ? descendants(root, 'method_declaration') : [])
      .filter((node) => nameOf(node).startsWith('Test') && parts(field(node, 'parameters')).length === 0)
      .flatMap((node) => {
        const self = field(parts(field(node, 'receiver'))[0], 'name')?.text ?? '_';
        const own = { ...context, handles: [self, `${self}.T()`] };
        return suiteMethods(node, runners).flatMap((test) => withSubtests(test, node, own));
      });
    const header = text.slice(0, parts(root)[0]?.startIndex);
    const ignored = header.split('\n').some((line) => NEVER_BUILT.test(line));
    const namespace = parts(parts(root).find(({ type }) => type === 'package_clause'))[0]?.text;
    return [...families.flatMap(({ tests }) => tests), ...methods]
      .map((test): Declaration => ({ ...test, ...(namespace && { namespace }), ...(ignored && { mark: 'skip' }) }))
      .sort((a, b) => a.line - b.line);
  },
};
