import type { Skimmed, TestSource } from '../language.js';
import { startingNames } from './bindings.js';
import { listDeclarations } from './declarations.js';
import { MARKS } from './declarer.js';
import { anyName, idleBodies } from './idle-bodies.js';
import { PENDING, readScopes } from './read-scopes.js';
import type { Scope } from './scope.js';

const LEFT_OUT = '/*⋯*/';
/** The text of JSX may hold any quotation mark or brace. */
const JSX = /<\/[\w>]|\/>/;

/** The names that a scope gave a meaning: functions that declare tests, and marks that were taken from a context. */
function ownNames({ helper, context, children }: Scope): string[] {
  const marks = [...context].filter(([, property]) => MARKS.has(property) || property === 'test');
  return [...(helper ? [helper.text] : []), ...marks.map(([name]) => name), ...children.flatMap(ownNames)];
}

function lineEnds(text: string): string {
  let count = 0;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) count++;
  return '\n'.repeat(count);
}

/** Most of a test file is the bodies of its tests, which declare nothing and are slow to parse. */
export function skim(source: TestSource): Skimmed | undefined {
  const whole = source.text;
  if (!/\.[cm]?ts$/.test(source.file) && JSX.test(whole)) return undefined;
  const sought = new Set([...startingNames(source.wrappers), ...MARKS.keys(), PENDING]);
  const leftOut: string[] = [];
  let [text, from] = ['', 0];
  for (const [start, end] of idleBodies(whole, sought)) {
    const body = whole.slice(start, end);
    leftOut.push(body);
    [text, from] = [text + whole.slice(from, start) + LEFT_OUT + lineEnds(body), end];
  }
  if (leftOut.length === 0) return undefined;
  text += whole.slice(from);

  return {
    text,
    declarations(root) {
      if (root.hasError) return undefined;
      const { file, names } = readScopes(root, { ...source, text });
      // Only the parse tells which other names the file made up for declaring or skipping a test.
      const unsought = new Set([...names, ...ownNames(file)].filter((name) => !sought.has(name)));
      if (unsought.size > 0 && new RegExp(anyName(unsought)).test(leftOut.join('\n'))) return undefined;
      const declarations = listDeclarations(file, text);
      const titles = declarations.flatMap(({ name, groups }) => [name, ...groups]);
      return titles.some((title) => title.includes(LEFT_OUT)) ? undefined : declarations;
    },
  };
}
