/** Why a declared test cannot count as coverage: it never runs, is unwritten, or is expected to fail. */
export type TestMark = 'skip' | 'todo' | 'fails';

/** A requirement that a test names with `@covers`, and the line where it does. */
export interface Covers {
  id: string;
  line: number;
  /** `id` has not the form of an id. It counts only if it is a number of a spec. */
  mayBeNumber?: true;
  /** Where the id is written as a tag: that tag. */
  tag?: Tag;
}

/** What a decorator, annotation, attribute or call that `tests.tags` names says of a test, and the line where it does. */
export interface Tag {
  value: string;
  line: number;
  /** The file of that line, if it is that of a base class or a subclass, and not the test's own. */
  file?: string;
  /** Only some of the test's cases have the tag: a row of its table, or its run in one subclass. */
  row?: { name?: string; mark?: TestMark };
}

/** One test as its source file writes it. A parameterised test is one declaration. */
export interface Declaration {
  /** Enclosing groups, outermost first. */
  groups: string[];
  name: string;
  line: number;
  endLine: number;
  /** Its own mark, or one inherited from a group. A conditional skip is no mark. */
  mark?: TestMark;
  /** When it is skipped only because something else in its file is marked `only`: the line of that mark. */
  onlyLine?: number;
  /** It stands for several cases, or its name or a group's is computed. */
  parameterised?: true;
  covers?: Covers[];
  /** Its own tags, and those of its groups and classes. */
  tags?: Tag[];
  /** The package or namespace of its class, with dots. In Go, the name of its package. */
  namespace?: string;
  /** Display names that a runner may report in place of `name`. */
  aliases?: string[];
  /** For a computed name: all its values, where the source spells them out, as in a Go table. */
  cases?: string[];
  /** How many cases a run gives it at least, where the source spells out its tables and those of its groups. */
  rows?: number;
  /** It is a subtest that its parent starts under no condition, or once for each row of a loop. */
  alwaysStarted?: true;
  /** Its body holds no statement that does anything. */
  empty?: true;
  /** It may become an expected failure, or be skipped, as it runs, and its runner's report may then show a pass. */
  mayTurn?: 'fails' | 'skip';
  /** A runner reports it among titles that are not around it in the source: a wrapper's, or those of a function's callers. */
  reportedAs?: 'wrapped' | 'nested';
}

export interface Test extends Declaration {
  /** `file > group > name`, with an ordinal where a file declares the same name twice. */
  ref: string;
  /** Relative to the project's root, with forward slashes. */
  file: string;
  language: string;
  /** The classes that inherit and run it, each with its namespace and enclosing classes, joined by dots. */
  subclasses?: string[];
}

/** Worst first. */
export const OUTCOMES = ['failed', 'expected-failure', 'vacuous', 'not-run', 'skipped', 'flaky', 'passed'] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** The `file` of a test from an outside suite is no path, but the start of its reference, as `<runner>:<part>`. */
export const isSuiteFile = (file: string): boolean => /^[a-z]{2,}:[a-z]*$/.test(file);
