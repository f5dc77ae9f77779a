import type { Node } from '@vscode/tree-sitter-wasm';
import type { TestMark } from '../../../model/test.js';
import { argumentsOf, calledName, statementsOf } from './syntax.js';

/** RSpec runs a pending example, and expects it to fail. */
const MARKS = new Map<string, TestMark>([
  ['skip', 'skip'],
  ['omit', 'skip'],
  ['pending', 'fails'],
]);

/** From a statement of the body that runs whatever happens. */
export function markInBody(owner: Node | null): TestMark | undefined {
  for (const statement of statementsOf(owner)) {
    const mark = statement.childForFieldName('block') ? undefined : MARKS.get(calledName(statement));
    if (mark) return mark;
    if (statement.descendantsOfType(['return', 'next']).length > 0) break;
  }
  return undefined;
}

/** From the name that is called, as `xit`, or from metadata, as `skip: true`. */
export function markOfCall(call: Node): TestMark | undefined {
  if (calledName(call).startsWith('x')) return 'skip';
  const metadata = argumentsOf(call).map(({ text }) => {
    if (/^(?::if\s*=>|if:)\s*false$|^(?::unless\s*=>|unless:)\s*true$/.test(text)) return 'skip';
    const [, symbol, key, oldKey] =
      /^(?::(\w+)$|(?:(\w+):|:(\w+)\s*=>)\s*(?:true$|["'](?:[^]*["'])$))/.exec(text) ?? [];
    return symbol ?? key ?? oldKey ?? '';
  });
  return [calledName(call), ...metadata.slice(argumentsOf(call)[0]?.type === 'pair' ? 0 : 1)]
    .map((word) => MARKS.get(word))
    .find(Boolean);
}

/** From what a group or class runs before each of its tests. */
export function markInHooks(group: Node | null): TestMark | undefined {
  const marks = statementsOf(group).map((item) => {
    if (item.type === 'method') return item.childForFieldName('name')?.text === 'setup' ? markInBody(item) : undefined;
    const forAll = argumentsOf(item).every(({ text }) => /^:(?:each|all|example|context)$/.test(text));
    return forAll && /^(?:before|setup)$/.test(calledName(item))
      ? markInBody(item.childForFieldName('block'))
      : undefined;
  });
  return marks.find(Boolean);
}
