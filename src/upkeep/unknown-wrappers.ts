import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../model/collections.js';
import { plural } from '../model/phrases.js';
import type { Test } from '../model/test.js';
import { CONFIG_FILE } from '../project/layout.js';

/** Other files among the tests, such as helpers, may well declare none. */
const NAMED_AS_TEST = /\.(test|spec)\.[cm]?[jt]sx?$/;
/** A call at the top level whose first argument is a string or a list, as a wrapper's is. */
const TITLED_CALL = /^([A-Za-z_$][\w$.]{0,80})\(\s{0,80}['"`[]/gm;
const KNOWN = /^(describe|suite|it|test|vi|jest|require|import)(\.|$)/;

function calleesIn(path: string): string[] {
  return [...readFileSync(path, 'utf8').matchAll(TITLED_CALL)].flatMap(([, name = '']) =>
    KNOWN.test(name) ? [] : name,
  );
}

/** Warns of test files in which no test was found, since a wrapper hides all that it declares. `files` are readable. */
export function unknownWrappers(root: string, files: string[], tests: Test[]): string[] {
  const declaring = new Set(tests.map(({ file }) => file));
  const silent = files.filter((file) => NAMED_AS_TEST.test(file) && !declaring.has(file));
  if (silent.length === 0) return [];
  const calls = silent.flatMap((file) => calleesIn(join(root, file)));
  const [commonest] = [...groupBy(calls, (name) => name)].sort(([, a], [, b]) => b.length - a.length);
  const where = silent.length === 1 ? silent[0] : `${plural(silent.length, 'test file')}, such as ${silent[0]}`;
  const remedy = commonest
    ? `If ${commonest[0]}() declares tests, set tests: { wrappers: ['${commonest[0]}'] } in ${CONFIG_FILE}.`
    : `If a function of yours declares tests, name it under tests.wrappers in ${CONFIG_FILE}.`;
  return [`Found no test in ${where}. ${remedy}`];
}
