import type { Test } from '../model/test.js';
import { containing } from './contains.js';
import { takePage, type Paged, type Paging } from './paging.js';

export type ListedTest = Pick<Test, 'ref' | 'file' | 'line' | 'endLine' | 'mark' | 'parameterised'>;

export interface TestList extends Paged {
  tests: ListedTest[];
}

export function listed({ ref, file, line, endLine, mark, parameterised }: Test): ListedTest {
  return { ref, file, line, endLine, mark, parameterised };
}

/** The tests whose reference holds every word of `text`. */
export function listTests(tests: Test[], query: { text?: string } & Paging = {}): TestList {
  const contains = containing(query.text ?? '');
  const { items, ...paged } = takePage(
    tests.filter(({ ref }) => contains(ref)),
    query,
  );
  return { tests: items.map(listed), ...paged };
}
