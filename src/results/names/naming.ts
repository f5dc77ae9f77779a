import type { Result } from '../../model/result.js';
import type { Test } from '../../model/test.js';

/** The literal parts of a title, with any text between each and the next. A plain title has one. */
export type Template = string[];

const COMPUTED = String.raw`[$#]\{(?:[^{}]|\{[^{}]*\})*\}`;
/** What `each` fills in: printf's marks, and `$field`. */
const FILLED_IN = String.raw`%%|%[sdifjoOpcv#$]|\$(?:#|[\p{L}\p{N}_]+(?:\.[\p{L}\p{N}_]+)*)`;
const PLACEHOLDER = new RegExp(`(${COMPUTED}|${FILLED_IN})`, 'u');

export function templateOf(title: string, parameterised: boolean | undefined): Template {
  if (!parameterised) return [title];
  const parts = [''];
  title.split(PLACEHOLDER).forEach((piece, index) => {
    if (index % 2 === 1 && piece !== '%%') parts.push('');
    else parts.push(`${parts.pop()}${index % 2 === 1 ? '%' : piece}`);
  });
  return parts;
}

export function joinTemplates(templates: Template[], separator: string): Template {
  return templates.reduce((joined, [first = '', ...rest]) => [
    ...joined.slice(0, -1),
    `${joined.at(-1)}${separator}${first}`,
    ...rest,
  ]);
}

export function fills(template: Template, text: string): boolean {
  const [first = '', last = ''] = [template[0], template.at(-1)];
  if (template.length === 1) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const part of template.slice(1, -1)) {
    const found = text.indexOf(part, at);
    if (found === -1) return false;
    at = found + part.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

/** Undefined for a plain title. */
export function literalLength(templates: Template[]): number | undefined {
  return templates.some((template) => template.length > 1) ? templates.flat().join('').trim().length : undefined;
}

/** The words that stay whole however the templates are filled. */
export function fixedWords(templates: Template[]): string {
  const parts = templates.flatMap((template) =>
    template.map((part, index) => {
      const trimmed = index > 0 ? part.replace(/^[\p{L}\p{N}]+/u, '') : part;
      return index < template.length - 1 ? trimmed.replace(/(?<![\p{L}\p{N}])[\p{L}\p{N}]+$/u, '') : trimmed;
    }),
  );
  return parts.join(' ');
}

/** A result, and the project's test files that it may come from. Without `files`, the report does not say. */
export interface Located {
  result: Result;
  files?: string[];
  /** Its file is surely none of the project's test files. */
  outside?: true;
  /** Where its path fits no test file: those with the same base name. */
  namesakes?: string[];
  /** Its line, where that is one of a single test file. */
  line?: number;
  /** Its `groups` and `container`, less any that only named the file. */
  groups: string[];
  container?: string;
}

/** How a result agrees with a test. */
export interface Fit {
  /** How much of the test's file, package or class the result confirms. Only the best claim a result. */
  place: number;
  /** For a name with placeholders: how many literal characters agree. Absent when the whole name does, unless `within`. */
  literal?: number;
  /** The result is that of a subtest, which counts toward this test whoever else claims it. */
  within?: true;
  /** The runner reports the twins of one file in the order of the source. */
  ordered?: true;
  /** Which of the test's `cases` it is. */
  case?: string;
  /** The result is a row that does not name its test. */
  nameless?: true;
}

/** The ways in which runners write one test's name. A reported name is compared with them, and never taken apart. */
export interface Naming {
  /** Literal text, of which each fitting result holds all the words of at least one. */
  keys: string[];
  fit: (located: Located) => Fit | undefined;
  /** What a report may call the classes, module, package or binary that hold the test, each written by `dotted`. */
  containers?: string[];
  /** Whether a result that gives one of `containers` really means the test's. By default it does. */
  isIn?: (located: Located) => boolean;
}

/** A class, module or package with dots between its parts, whatever the runner put there. */
export const dotted = (name: string): string => name.replace(/\.py(?=::|$)|::|[$+\\/#]/g, '.').replaceAll('..', '.');

/** A binary of a crate, as its manifest declares it. */
export interface RustTarget {
  kind: 'lib' | 'bin' | 'test' | 'bench' | 'example';
  name: string;
  /** Its root source, within the crate. */
  path: string;
}

/** The Go module or Rust crate that a file belongs to. */
export interface Unit {
  name: string;
  /** The file's path within it. */
  path: string;
  targets?: RustTarget[];
  /** For each file of the crate that `#[path]` mounts: the files that do so, and the module's name in each. */
  mounts?: Map<string, { from: string; name: string }[]>;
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
      containers: namings.flatMap(({ containers = [] }) => containers),
      fit: (located) => namings.reduce<Fit | undefined>((found, { fit }) => found ?? fit(located), undefined),
    };
  };
}
