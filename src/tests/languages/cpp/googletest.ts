import type { Declaration } from '../../../model/test.js';
import { alwaysReaches, statement } from '../masked-text.js';

export const GOOGLETEST_MACRO = /^(?:(?:GTEST_)?TEST(?:_F)?|TEST_P|TYPED_TEST(?:_P)?)$/;
/** Catch2's `SKIP` has the same form. */
export const SKIP = statement(/[;{}]|#\s*endif/, /(?:GTEST_|CATCH_)?SKIP\s*\(/);

const CLASS_OR_SET_UP =
  /\b(?:class|struct)\s+(?<type>\w+)\s*(?:final\s*)?(?::[^;{}()]{0,500})?\{|(?:\b(?<owner>\w+)::)?\bSetUp(?:TestSuite|TestCase)?\s*\(\s*\)[\s\w]{0,50}\{/g;
const INSTANTIATION = /\bINSTANTIATE_(?:TYPED_)?TEST_(?:SUITE|CASE)_P\s*\(\s*(\w*)\s*,\s*(\w+)/g;

/** The suites of a file whose fixture always skips, or that it instantiates only under a `DISABLED_` prefix. */
export function skippedSuites(code: string, closerOf: (index: number) => number): Set<string> {
  const skipped = new Set<string>();
  const instantiations = [...code.matchAll(INSTANTIATION)];
  for (const [, , suite = ''] of instantiations) skipped.add(suite);
  for (const [, prefix = '', suite = ''] of instantiations) if (!prefix.startsWith('DISABLED_')) skipped.delete(suite);
  if (!code.includes('GTEST_SKIP')) return skipped;

  const classes: { type: string; end: number }[] = [];
  for (const { 0: head, index, groups: { type, owner } = {} } of code.matchAll(CLASS_OR_SET_UP)) {
    const start = index + head.length;
    const end = closerOf(start - 1);
    while ((classes.at(-1)?.end ?? Infinity) < index) classes.pop();
    if (type) classes.push({ type, end });
    else if (alwaysReaches(code.slice(start, end), SKIP)) skipped.add(owner ?? classes.at(-1)?.type ?? '');
  }
  return skipped;
}

/** What one of GoogleTest's macros declares with these arguments. */
export function googleTest(
  macro: string,
  args: string,
  isSkipped: (suite: string) => boolean,
): Omit<Declaration, 'line' | 'endLine'> | undefined {
  const [, suite, name] = /^\s*([\p{L}\w]+)\s*,\s*([\p{L}\w]+)\s*$/u.exec(args) ?? [];
  if (!suite || !name) return undefined;
  const skipped = isSkipped(suite) || [suite, name].some((part) => part.startsWith('DISABLED_'));
  return {
    groups: [suite],
    name,
    ...(skipped && { mark: 'skip' }),
    ...(/_P$|^TYPED/.test(macro) && { parameterised: true }),
  };
}
