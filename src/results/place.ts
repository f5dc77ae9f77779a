import { cache, highest } from '../model/collections.js';
import type { Report } from '../model/result.js';
import type { Test } from '../model/test.js';
import type { Located } from './names/naming.js';
import { fold } from './names/titled.js';
import { pathOf, wordsOf, type Candidate, type TestLookup } from './test-lookup.js';

/** A result, and the tests that it bears on. */
export interface Placed extends Located {
  report: Report;
  /** It is the result of one of these, and nothing tells which. */
  owners: Candidate[];
  /** Their names could be filled in to give it too, though less closely. */
  rivals: Test[];
  /** It is the result of a subtest of these. */
  parents: Test[];
}

type Tests = Pick<Placed, 'owners' | 'rivals' | 'parents'>;

/** Their runners may report a row by its own display name, with no word of its method. */
const NAMELESS_ROWS = ['java', 'kotlin', 'csharp'];
/** Their runners name a test in one way only, so a result with another name is another test. */
export const hasOneName = ({ language }: Test): boolean => language === 'go' || language === 'rust';

const MODULE = /^(.*\/|)(?:target\/[\w-]+-reports|build\/test-results)\//;

/** What runners and people call the code around a test. */
const HOOK =
  /\bhook\b|(?:before|after)[ _]?(?:all|each|class|suite|method|test)|set_?up|tear_?down|clean_?up|unhandled|uncaught|^(?:initializationError|executionError|classMethod|\(unnamed\)|)$/i;

/** For a failure whose name is no test's. */
export const isOfHook = ({ result }: Located): boolean => result.outcome === 'failed' && HOOK.test(result.name);

/** The innermost class or group of a test, or else its module. */
export const homeOf = ({ groups, file }: Test): string => groups.at(-1) ?? file.replace(/^.*\/|\.\w+$/g, '');

export const isPlaced = ({ owners, parents }: Tests): boolean => owners.length + parents.length > 0;

/** Its titles from the outside in, written alike whatever the format. A container counts unless the name repeats it. */
export function fullTitle({ result: { name }, groups, container = '' }: Located): string {
  const isOwn = container !== '' && container !== 'test' && !name.trim().startsWith(container.trim());
  return [...(isOwn ? [container] : []), ...groups, name].join(' > ');
}

/** The name of a result in messages and in the baseline. It holds no folder that may differ between machines. */
export function describe(located: Located): string {
  const { result, files, container } = located;
  const path = result.file ?? (files && container === undefined ? result.container : undefined);
  const file = files?.length === 1 ? files[0] : path?.replace(/^.*[\\/]/, '');
  const title = result.name === path ? '' : fullTitle(located).replace(/ > $/, '');
  return [file, title].filter(Boolean).join(' > ') || 'the whole run';
}

function best<Item>(items: Item[], score: (item: Item) => number): Item[] {
  const top = highest(items.map(score));
  return items.filter((item) => score(item) === top);
}

/** Maven and Gradle write each module's reports within it, which tells apart the classes of one name in two modules. */
function inModuleOf({ file }: Report, candidates: Candidate[]): Candidate[] {
  const module = candidates.length > 1 ? MODULE.exec(file)?.[1] : undefined;
  const own = module === undefined ? [] : candidates.filter(({ test }) => test.file.startsWith(`${module}src/`));
  return own.length > 0 ? own : candidates;
}

/** By its file and line, and by its full name. A line gives way only to a name that is wholly another test's. */
function byLineOrName(lookup: TestLookup, located: Located, report: Report): Tests {
  const { files = [], line } = located;
  const fitting = lookup.byName(located);
  const above = fitting.filter(({ fit }) => fit.within);
  const parents = above.map(({ test }) => test);
  // The pass of `TestA/fixed/inner` is no row of `TestA/${name}` if the source declares `TestA/fixed`.
  const least = located.result.outcome === 'failed' ? 0 : highest(above.map(({ fit }) => fit.literal ?? 0));
  const closest = best(
    fitting.filter(({ fit }) => !fit.within && (fit.case !== undefined || (fit.literal ?? Infinity) >= least)),
    ({ fit }) => fit.place,
  );
  const named = located.files ? closest : inModuleOf(report, closest);
  const isAtLine = (test: Test): boolean => line !== undefined && test.line <= line && line <= test.endLine;
  const namedAtLine = named.filter(({ test }) => isAtLine(test));
  if (line !== undefined && namedAtLine.length === 0 && named.every(({ fit }) => fit.literal !== undefined)) {
    const around = lookup.inFiles(files).filter(isAtLine);
    const inner = best(around, (test) => test.line * 1000 + test.groups.length).filter((one) => !parents.includes(one));
    if (inner.length > 0 && !isOfHook(located))
      return { owners: inner.map((test) => ({ test, fit: { place: 0 } })), rivals: [], parents };
  }
  const possible = namedAtLine.length > 0 ? namedAtLine : named;
  const owners = best(possible, ({ fit }) => fit.literal ?? Infinity);
  const beside = new Set(owners.map(({ test }) => pathOf(test.file, test.groups)));
  const rivals = possible.filter((one) => !owners.includes(one) && beside.has(pathOf(one.test.file, one.test.groups)));
  return { owners, rivals: rivals.map(({ test }) => test), parents };
}

/** The tests of the class that a result names, or else of its file. Surefire may name the class only in the suite. */
function neighbours(lookup: TestLookup, located: Located): Test[] {
  const { files, container = '', result } = located;
  const inClass = lookup.inContainer(container, located, true);
  if (files) return inClass.some(({ file }) => files.includes(file)) ? inClass : lookup.inFiles(files);
  return inClass.length > 0 || container.includes('.')
    ? inClass
    : lookup.inContainer(result.suite ?? '', located, true);
}

/** The report must name no other group or class. In JavaScript a title is free text, so it must be the same. */
function agrees(test: Test, { result, groups, container = '' }: Located): boolean {
  if (test.language === 'python' && container !== '') return `.${container}`.endsWith(`.${homeOf(test)}`);
  if (test.language !== 'javascript') return true;
  const known = new Set(wordsOf([test.file, ...test.groups, test.name].join(' ')));
  return fold(result.name) === fold(test.name) && wordsOf([container, ...groups].join(' ')).every((w) => known.has(w));
}

/** By its own title, or else as a row, among the tests of its file or class that the report does not name in full. */
function titlePlacer(lookup: TestLookup, answered: Set<Test>): (located: Located) => Partial<Tests> {
  const [unanswered, rows] = [cache<Test[], Set<Test>>(), cache<Test[], Partial<Tests>>()];
  return (located) => {
    const near = neighbours(lookup, located);
    const open = unanswered(near, () => new Set(near.filter((test) => !hasOneName(test) && !answered.has(test))));
    const same = open.size > 0 ? lookup.byTitle(located).filter((test) => open.has(test) && agrees(test, located)) : [];
    if (same.length > 0 || isOfHook(located)) return { owners: same.map((test) => ({ test, fit: { place: 0 } })) };
    return rows(near, () => ofNamelessRow(near, answered));
  };
}

function ofNamelessRow(near: Test[], answered: Set<Test>): Partial<Tests> {
  const families = near.filter(({ language, parameterised }) => parameterised && NAMELESS_ROWS.includes(language));
  const open = best(
    families.filter((test) => !answered.has(test)),
    ({ groups }) => -groups.length,
  );
  return {
    owners: open.map((test) => ({ test, fit: { place: 0, literal: 0, nameless: true } })),
    // NUnit names each row on its own, so a method with some named rows may have others too.
    rivals: families.filter((test) => test.language === 'csharp' && !open.includes(test)),
  };
}

/** Finds the tests of each result of a report. A result that is no test gets none. */
export function placeResults(lookup: TestLookup, report: Report, results: Located[]): Placed[] {
  const isTest = ({ result, outside }: Located): boolean => !result.scope && !outside;
  const placed = results.map((located): Placed => {
    const found = located.result.scope
      ? { owners: [], rivals: [], parents: [] }
      : byLineOrName(lookup, located, report);
    // Go names the package of each result, so one that holds none of the project's tests is outside.
    const isForeign =
      report.format === 'go' && !isPlaced(found) && !lookup.inContainer(located.container ?? '', located, false).length;
    return { ...located, ...(isForeign && { outside: true }), report, ...found };
  });
  const answered = new Set(placed.flatMap(({ owners }) => owners.map(({ test }) => test)));
  const byTitle = titlePlacer(lookup, answered);
  return placed
    .filter((one) => isPlaced(one) || !one.result.ifTest)
    .map((one) => (isPlaced(one) || !isTest(one) ? one : { ...one, ...byTitle(one) }));
}
