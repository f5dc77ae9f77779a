import type { Result } from '../../model/result.js';
import type { Test } from '../../model/test.js';

/** A result, and the project's test files that it may come from. Without `files`, the report does not say. */
export interface Located {
  result: Result;
  files?: string[];
  /** Its `groups` and `container`, less any that only named the file. */
  groups: string[];
  container?: string;
}

/** How a result agrees with a test. */
export interface Fit {
  /** How much of the test's file, package or class the result confirms. Only the best claim a result. */
  place: number;
  /** For a name with placeholders: how many literal characters agree. Absent when the whole name does. */
  literal?: number;
  /** The result is that of a subtest, which counts toward this test whoever else claims it. */
  within?: true;
  /** The runner reports the twins of one file in the order of the source. */
  ordered?: true;
  /** Which of the test's `cases` it is. */
  case?: string;
}

/** The ways in which runners write one test's name. A reported name is compared with them, and never taken apart. */
export interface Naming {
  /** Literal text, of which each fitting result holds all the words of at least one. */
  keys: string[];
  fit: (located: Located) => Fit | undefined;
}

/** The Go module or Rust crate that a file belongs to. */
export interface Unit {
  name: string;
  /** The file's path within it. */
  path: string;
}

export interface Surroundings {
  unit?: Unit;
  /** Other tests are declared within it. */
  isParent: boolean;
}

export type Namer = (test: Test, surroundings: Surroundings) => Naming;

/** For a language whose frameworks name tests in different ways. */
export function either(...namers: Namer[]): Namer {
  return (test, surroundings) => {
    const namings = namers.map((namer) => namer(test, surroundings));
    return {
      keys: namings.flatMap(({ keys }) => keys),
      fit: (located) => namings.reduce<Fit | undefined>((found, { fit }) => found ?? fit(located), undefined),
    };
  };
}
