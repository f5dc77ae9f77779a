import type { Test } from '../model/test.js';
import { containing } from './contains.js';
import { takePage, type Paged, type Paging } from './paging.js';

export type ListedTest = Pick<Test, 'ref' | 'file' | 'line' | 'endLine' | 'mark' | 'parameterised' | 'cases'>;

export interface TestList extends Paged {
  tests: ListedTest[];
}

export function listed({ ref, file, line, endLine, mark, parameterised, cases }: Test): ListedTest {
  return { ref, file, line, endLine, mark, parameterised, cases };
}

/** The tests whose reference, with one of its cases if it has any, holds every word of `text`. */
export function listTests(tests: Test[], query: { text?: string } & Paging = {}): TestList {
  const contains = containing(query.text ?? '');
  const { items, ...paged } = takePage(
    tests.filter(({ ref, cases = [] }) => contains(ref) || cases.some((name) => contains(`${ref} > ${name}`))),
    query,
  );
  return { tests: items.map(listed), ...paged };
}
