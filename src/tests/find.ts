import { sha256 } from '../files/hash.js';
import { addAll, groupBy } from '../model/collections.js';
import type { Finding } from '../model/finding.js';
import { splitId } from '../model/id.js';
import { InputError } from '../model/input-error.js';
import type { Covers, Test } from '../model/test.js';
import type { Project } from '../project/project.js';
import { openFileStore, type Parsed } from './file-store.js';
import { linkClasses, type Linked } from './inheritance.js';
import { languageFinder } from './languages/index.js';
import { referenceTests } from './reference.js';
import { candidatesFor, indexTests } from './resolve.js';
import { foldTag, TAG_PREFIX } from './tag-reference.js';
import type { UnreadTag } from './tags/read-tags.js';
import { listTestFiles } from './test-files.js';
import { wrapperFollower } from './wrappers.js';

export interface FindOptions {
  /**
   * References. Only the files that they could name, those of related classes and those that hold `@covers` or tags are
   * parsed, unless a reference then names no test: what it meant may be anywhere.
   */
  citedBy?: string[];
  /** Files that are parsed whatever the references name. */
  alsoIn?: string[];
  onProgress?: (step: string) => void;
}

const NOTHING: Parsed = { declarations: [], loose: [] };

function unreadable(error: unknown): Finding {
  if (!(error instanceof InputError)) throw error;
  return {
    code: 'unreadable-test-file',
    severity: 'warning',
    message: `${error.message} Its tests do not count.`,
    remedy: `${error.remedy} If it holds no tests, add it to tests.exclude.`,
    file: error.file,
    ...(error.line === undefined ? {} : { line: error.line }),
  };
}

function loose(file: string, { id, line }: Covers): Finding {
  const message = `This @covers ${id} belongs to no test, so it covers nothing.`;
  const remedy = 'Put it in the title of a test, or in a comment directly above one or inside it.';
  return { code: 'loose-covers', severity: 'warning', message, remedy, file, line };
}

function unreadTag(file: string, { value, line }: UnreadTag): Finding {
  const [message, remedy] =
    value === undefined
      ? ['This tag is computed, so no reference finds its test.', 'Write it as a string, or cite the test by its name.']
      : [`The tag "${value}" belongs to no test, so it tags nothing.`, 'Put it on a test, a group or a class.'];
  return { code: 'unread-tag', severity: 'warning', message, remedy, file, line };
}

/** A tag is a free string, so it is the same as `@covers` only if it has the form of an id of a configured spec, or is a number. */
function withTaggedIds(test: Test, { specs }: Project, hasNumbers: boolean): Test {
  if (!test.tags && !test.covers) return test;
  const tagged = (test.tags ?? []).map((tag): Covers => {
    const id = foldTag(tag.value);
    const { spec, hash } = splitId(id);
    const isId = /^[\da-f]{5,}$/i.test(hash) && specs.some(({ name }) => name === spec);
    return { id, line: tag.line, tag, ...(!isId && { mayBeNumber: true }) };
  });
  const { covers: written = [], ...rest } = test;
  const covers = [...written, ...tagged].filter(({ mayBeNumber }) => hasNumbers || !mayBeNumber);
  return covers.length > 0 ? { ...rest, covers } : rest;
}

/** The project's tests, by file and then in the order of the source. They are parsed, never run. */
export async function findTests(
  project: Project,
  { citedBy, alsoIn = [], onProgress }: FindOptions = {},
): Promise<{ tests: Test[]; files: string[]; findings: Finding[] }> {
  const findings: Finding[] = [];
  const files = listTestFiles(project, (error) => findings.push(unreadable(error)));
  const languageOf = languageFinder(project);
  const store = openFileStore(project);
  const followWrappers = wrapperFollower(project, store);
  const { tags: tagNames = [] } = project.config.tests;
  const hasNumbers = project.specs.some(({ numbers }) => numbers !== undefined);
  const failures = new Map<string, Finding>();
  const outlines = new Map<string, Parsed>();

  function attempt(file: string, read: () => string): string {
    try {
      return read();
    } catch (error) {
      failures.set(file, unreadable(error));
      return '';
    }
  }

  async function parse(file: string): Promise<Parsed> {
    const [language, record] = [languageOf(file), store.record(file)];
    if (record.parsed || !language) return record.parsed ?? NOTHING;
    const source = { file, text: store.text(file), wrappers: project.config.tests.wrappers ?? [] };
    onProgress?.(`Reading tests, file ${outlines.size + 1} of ${files.length}`);
    const { parseFile } = await import('./parse.js');
    record.parsed = await parseFile(language, source, tagNames);
    store.changed = true;
    return record.parsed;
  }

  async function outline(file: string): Promise<Parsed> {
    try {
      if (!outlines.has(file)) outlines.set(file, await parse(file));
    } catch (error) {
      failures.set(file, unreadable(error));
    }
    return outlines.get(file) ?? NOTHING;
  }

  async function testsIn(chosen: string[]): Promise<Test[]> {
    const parsed: [string, Parsed][] = [];
    for (const file of chosen) parsed.push([file, await outline(file)]);
    const linked = new Map<string, Linked[]>();
    for (const [family, members] of groupBy(parsed, ([file]) => languageOf(file)?.family)) {
      if (family) for (const [file, tests] of linkClasses(members)) linked.set(file, tests);
    }
    const tests: Test[] = [];
    for (const [file, found] of parsed) {
      const declarations = linked.get(file) ?? (await followWrappers(file, found));
      addAll(tests, referenceTests(file, languageOf(file)?.name ?? '', declarations));
    }
    return tests.map((test) => withTaggedIds(test, project, hasNumbers));
  }

  async function citedTests(references: string[]): Promise<Test[]> {
    const hashes = files.map((file) => attempt(file, () => store.record(file).hash));
    const key = sha256(JSON.stringify([references, alsoIn, files, hashes]));
    if (store.selection?.key === key) return testsIn(store.selection.files);
    const { selectFiles } = await import('./select-files.js');
    const text = (file: string): string => attempt(file, () => store.text(file));
    const needed = new Set(await selectFiles({ files, tagNames, languageOf, text, outline }, references, alsoIn));
    const found = await testsIn([...needed]);
    const index = needed.size < files.length && indexTests(found);
    // Every file that may hold a tag is among those needed.
    const isComplete =
      !index || references.every((ref) => ref.startsWith(TAG_PREFIX) || candidatesFor(index, ref).length > 0);
    // An unreadable file stays among them, so that every run names it.
    store.selection = { key, files: files.filter((file) => !isComplete || needed.has(file) || failures.has(file)) };
    store.changed = true;
    return store.selection.files.length === needed.size ? found : testsIn(store.selection.files);
  }

  // A listed test is left out only if parsing found it, so with listings every file is parsed.
  const hasListings = Boolean(project.config.tests.listings?.length);
  const tests = await (citedBy && !hasListings ? citedTests(citedBy) : testsIn(files));
  store.save();
  // An annotated method may have turned out to be no test.
  const used = new Set(tests.flatMap(({ covers }) => covers ?? []));
  const isLink = ({ id, mayBeNumber }: Covers): boolean => !mayBeNumber || (hasNumbers && /(?<![a-z])\d/.test(id));
  for (const file of files) {
    const { declarations, loose: tags, unreadTags = [] } = outlines.get(file) ?? NOTHING;
    const dropped = declarations.flatMap(({ covers }) => covers ?? []).filter((tag) => !used.has(tag));
    const failure = failures.get(file);
    addAll(findings, failure ? [failure] : [...tags, ...dropped].filter(isLink).map((tag) => loose(file, tag)));
    for (const tag of unreadTags) findings.push(unreadTag(file, tag));
  }
  if (!hasListings) return { tests, files, findings };
  const { withListedTests } = await import('./listings/listed-tests.js');
  const all = withListedTests(project, tests);
  return { tests: all, files: [...new Set([...files, ...all.map(({ file }) => file)])], findings };
}
