import { lastName, type Outline, type TestClass } from './languages/classes/outline.js';
import type { Language } from './languages/language.js';
import { citedFiles, SEPARATOR, withoutCase } from './reference.js';
import { mayHoldTags } from './tag-reference.js';

export interface Sources {
  files: string[];
  tagNames: string[];
  languageOf(file: string): Language | undefined;
  /** Empty for a file that cannot be read. */
  text(file: string): string;
  outline(file: string): Promise<Outline>;
}

const WORD = /[\p{L}\p{N}_]+/gu;
const CLASS_NAME = /\b(?:class|interface|trait|record|struct|object)[\s\\`$@]+(?=([\p{L}\p{N}_]+))/gu;

/** Files are searched by words, and a name such as `Base$1` has several. */
const firstWords = (names: Set<string>): Set<string> =>
  new Set([...names].flatMap((name) => name.match(WORD)?.[0] ?? []));

/** Words of which the file that declares a test must hold one, for a reference that names no file. */
function tellingWords(ref: string): string[] {
  const parts = withoutCase(ref.trim()).split(/::|[.#$+\\/]/);
  const longest = (text = ''): string[] => (text.match(WORD) ?? []).sort((a, b) => b.length - a.length).slice(0, 1);
  // Go and minitest rewrite a title, so there the function or the class tells.
  const owner = /^\w+\//.test(ref) ? parts[0] : /#test_/.test(ref) ? parts.at(-2) : undefined;
  return [...longest(parts.findLast((part) => part.match(WORD))), ...longest(owner)];
}

/** The first words of the classes whose declarations, and those whose subclasses, decide how the tests of `outlines` run. */
function relatives(outlines: Outline[]): { declared: Set<string>; mentioned: Set<string> } {
  const classes = outlines.flatMap((outline) => outline.classes ?? []);
  const tests = outlines.flatMap((outline) => (outline.classes ? outline.declarations : []));
  const nameOf = ({ path }: TestClass): string => path.at(-1) ?? '';
  const declared = new Set([
    ...classes.flatMap((item) => [...item.bases.map(lastName), ...(item.partial ? [nameOf(item)] : [])]),
    ...tests.flatMap(({ onlyIf = [] }) => onlyIf.flatMap((name) => [name, `${name}Attribute`])),
  ]);
  const mentioned = new Set([
    ...tests.flatMap(({ groups }) => groups),
    ...classes.filter(({ tags }) => tags).map(nameOf),
  ]);
  for (let size = -1; size !== mentioned.size;) {
    size = mentioned.size;
    for (const item of classes) {
      if (item.bases.some((base) => mentioned.has(lastName(base)))) for (const name of item.path) mentioned.add(name);
    }
  }
  return { declared: firstWords(declared), mentioned: firstWords(mentioned) };
}

/** The files that the references could name, those that hold `@covers` or tags, and those of related classes. */
export async function selectFiles(sources: Sources, references: string[], also: string[] = []): Promise<string[]> {
  const { files } = sources;
  const vocabularies = new Map<string, string[]>();
  function holds(file: string, words: Set<string>): boolean {
    if (words.size === 0) return false;
    if (!vocabularies.has(file)) vocabularies.set(file, [...new Set(sources.text(file).match(WORD))]);
    return vocabularies.get(file)?.some((word) => words.has(word)) ?? false;
  }
  const declares = (file: string, names: Set<string>): boolean =>
    [...sources.text(file).matchAll(CLASS_NAME)].some(([, name = '']) => names.has(name));

  const cited = new Set([...citedFiles(files, references), ...also]);
  const fileless = references.filter((ref) => !ref.includes(SEPARATOR) && !/^[^:]*\.(py|zig):/.test(ref));
  const words = new Set(fileless.flatMap(tellingWords));
  const chosen = new Map<string, Outline>();
  let next = files.filter(
    (file) =>
      cited.has(file) ||
      sources.text(file).includes('@covers') ||
      mayHoldTags(sources.text(file), sources.languageOf(file)?.name, sources.tagNames) ||
      (sources.languageOf(file)?.name !== 'javascript' && holds(file, words)),
  );
  while (next.length > 0) {
    for (const file of next) chosen.set(file, await sources.outline(file));
    const { declared, mentioned } = relatives([...chosen.values()]);
    const families = new Set([...chosen.keys()].flatMap((file) => sources.languageOf(file)?.family ?? []));
    next = files.filter(
      (file) =>
        !chosen.has(file) &&
        families.has(sources.languageOf(file)?.family ?? '') &&
        (holds(file, mentioned) || declares(file, declared)),
    );
  }
  return files.filter((file) => chosen.has(file));
}
