import { posix } from 'node:path';
import { groupBy } from '../model/collections.js';
import type { Declaration, Test } from '../model/test.js';

export const SEPARATOR = ' > ';
/** What a runner fills in within the title of a parameterised test: `${name}`, `#{name}`, `$field` or `%s`. */
export const PLACEHOLDER = /[$#]\{[^}]*\}|\$[\w.]+|%[a-z#$]/;

/** How each reference of a file starts. Accents are composed, as git commits those that macOS stores decomposed. */
export const referenceStart = (file: string): string => file.normalize() + SEPARATOR;

/** `file > group > name`, before any ordinal. A line break in a title becomes a space: a reference is one line. */
export function plainReference(file: string, { groups, name }: Declaration): string {
  const title = groups.length > 0 ? groups.join(SEPARATOR) + SEPARATOR + name : name;
  return referenceStart(file) + title.replace(/\r\n?|\n/g, ' ');
}

/**
 * Gives each declaration of a file its reference. Every duplicate takes an ordinal, the first too, so that an entry
 * written before a duplicate appeared becomes ambiguous rather than sliding to it.
 */
export function referenceTests(file: string, language: string, declarations: Declaration[]): Test[] {
  const tests = declarations.map((item): Test =>
    Object.assign({ ref: plainReference(file, item), file, language }, item),
  );
  const byReference = groupBy(tests, (test) => test.ref);
  if (byReference.size === tests.length) return tests;
  for (const [ref, duplicates] of byReference) {
    if (duplicates.length === 1) continue;
    let ordinal = 0;
    for (const test of duplicates) {
      // Another test may really be named "x #1".
      do test.ref = `${ref} #${++ordinal}`;
      while (byReference.has(test.ref));
    }
  }
  return tests;
}

/** Each way to cut `text` in two at a separator, since paths and titles may hold one themselves. */
export function cuts(text: string): [before: string, after: string][] {
  const found: [string, string][] = [];
  for (let at = text.indexOf(SEPARATOR); at !== -1; at = text.indexOf(SEPARATOR, at + 1)) {
    found.push([text.slice(0, at), text.slice(at + SEPARATOR.length)]);
  }
  return found;
}

/** As `cuts`, and also after the file in `a.py::name` and `a.zig:name`. */
export function pathCuts(ref: string): [path: string, title: string][] {
  const [, path, title] = /^([^:]+\.\w+)::?(.+)$/s.exec(ref) ?? [];
  return path && title && !path.includes(SEPARATOR) ? [...cuts(ref), [path, title]] : cuts(ref);
}

/** Without what a runner adds for one case of a family: `[1-2]`, `(x: 1)` or `with data set #0`. */
export function withoutCase(title: string): string {
  return title.replace(/\s?(?:[[(].*[\])]| with data set .*)$/s, '');
}

export function foldPath(path: string): string {
  const folded = path.trim().normalize().replaceAll('\\', '/');
  return /\.\/|\/\//.test(folded) ? posix.normalize(folded) : folded;
}

/** A title without the differences that a reader cannot see. */
export function foldTitle(title: string): string {
  return title.normalize().replace(/\s+/g, ' ').trim();
}

/** The path, and each end of it that starts on a folder boundary. */
export function pathEnds(file: string): string[] {
  const parts = foldPath(file).split('/');
  return parts.map((_, index) => parts.slice(index).join('/'));
}

/** The files that any of the references could name. */
export function citedFiles(files: string[], references: string[]): string[] {
  // Unless a path holds a separator itself, it ends at the first, so that a file's references all give one path.
  const hasSeparators = files.some((file) => file.includes(SEPARATOR));
  const startOf = (ref: string): string => (ref.includes(SEPARATOR) ? ref.slice(0, ref.indexOf(SEPARATOR)) : ref);
  const starts = new Set(hasSeparators ? references : references.map(startOf));
  const written = new Set([...starts].flatMap((ref) => [ref, ...pathCuts(ref).map(([path]) => path)]));
  const paths = new Set([...written].map(foldPath));
  return files.filter((file) => pathEnds(file).some((end) => paths.has(end)));
}
