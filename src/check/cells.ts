import type { KnownRevisions } from '../links/spec-inputs.js';
import { cellText, PARTY, REVISION, type Axis, type Cell, type CellVerdict, type Exception } from '../model/cell.js';
import { remembered } from '../model/collections.js';
import type { Problem } from '../model/finding.js';
import type { CitedTest } from '../model/matrix.js';
import type { Requirement } from '../model/requirement.js';
import type { Evidence } from '../model/result.js';
import type { Outcome } from '../model/test.js';
import type { Keep, Matched } from '../results/match.js';
import { across, didNotRun, hasFailed, isPass, worst } from '../results/outcomes.js';

/** The cells of one requirement. */
export interface Grid {
  /** The same for equal grids. */
  key: string;
  /** Those that have the requirement. Empty if its spec has none. */
  revisions: string[];
  axes: Axis[];
  exceptions: Exception[];
  /** The revisions and values that stand in a text, by axis. */
  namedIn: (text: string) => Named;
  /** The same for a pass, which proves only what is not in doubt. */
  provenIn: (text: string) => Named;
}

type Named = Record<string, string[] | undefined>;

/** In place of a value, for a result that is in no cell of an axis. */
const NOWHERE = [''];

const WORD = String.raw`[\p{L}\p{N}]`;

/** Makes the function that finds whole values in a text, the longer first, so that `streamable-http` is not `http`. */
function valueFinder(values: string[]): (text: string) => string[] {
  const longestFirst = values.toSorted((a, b) => b.length - a.length);
  // Runners turn spaces and dashes into underscores.
  const spelt = (value: string): string => value.replace(/[\\^$*+?()[\]{}|/]/g, '\\$&').replace(/[-_. ]/g, '[-_. ]');
  const pattern = new RegExp(
    `(?<!${WORD})(?:${longestFirst.map((value) => `(${spelt(value)})`).join('|')})(?!${WORD})`,
    'giu',
  );
  return (text) =>
    [...text.matchAll(pattern)].flatMap((match) => longestFirst.filter((_, at) => match[at + 1] !== undefined));
}

/** Fits a name such as `v2` or `2026-07-28` with any numbers. One such as `1.2` is too like other values of a case. */
function lookalikes(names: string[]): RegExp | undefined {
  const shapes = names.filter((name) => /^(?:v\d+(?:\.\d+)*|\d+(?:[.-]\d+){2,})$/.test(name));
  const patterns = shapes.map((name) => name.replace(/[.-]/g, '[-_.]').replace(/\d+/g, '\\d+'));
  return shapes.length > 0 ? new RegExp(`(?<!${WORD})(?:${patterns.join('|')})(?!${WORD})`, 'iu') : undefined;
}

/**
 * Makes the grids of one spec. Where `published` lists its revisions, a result may name any of those. Otherwise what
 * looks like the name of a kept one may be that of a revision that was dropped.
 */
export function gridMaker(
  spec: string,
  { kept, published }: KnownRevisions,
  axes: Axis[],
): (requirement: Requirement, exceptions: Exception[]) => Grid | undefined {
  const known = [...new Set([...kept, ...published])];
  const finders = [...(known.length > 0 ? [{ name: REVISION, values: known }] : []), ...axes].map(
    ({ name, values }) => [name, valueFinder(values)] as const,
  );
  const unknown = published.length === 0 ? lookalikes(kept) : undefined;
  const namedIn = remembered((text: string): Named =>
    Object.fromEntries(finders.map(([name, find]) => [name, find(text)])),
  );
  const provenIn = remembered((text: string): Named => {
    const end = text.indexOf('\n');
    const [byLabel, byName] = [namedIn(text.slice(0, end)), namedIn(text.slice(end))];
    const proven = Object.entries(namedIn(text)).map(([axis, all = []]): [string, string[]] => {
      if (axis === REVISION && all.length === 0 && unknown?.test(text)) return [axis, NOWHERE];
      if (!byLabel[axis]?.length || !byName[axis]?.length) return [axis, all];
      const both = byLabel[axis].filter((value) => byName[axis]?.includes(value));
      return [axis, both.length > 0 ? both : NOWHERE];
    });
    return Object.fromEntries(proven);
  });
  return ({ revisions = [], parties }, exceptions) => {
    const own = axes.flatMap((axis) => {
      if (axis.name !== PARTY) return axis;
      const values = axis.values.filter((value) => parties.includes(value));
      return values.length > 0 ? { ...axis, values, required: axis.required && values.length > 1 } : [];
    });
    if (revisions.length === 0 && own.length === 0) return undefined;
    return {
      key: JSON.stringify([spec, revisions, own, exceptions.map(({ cell }) => cell)]),
      revisions,
      axes: own,
      exceptions,
      namedIn,
      provenIn,
    };
  };
}

const exceptionFor = ({ exceptions }: Grid, cell: Cell): Exception | undefined =>
  exceptions.find((one) => Object.entries(one.cell).every(([axis, values]) => values.includes(cell[axis] ?? '')));

/**
 * Keeps the results that bear on a cell: for each of its axes, they name its value or none. For the axes in `naming`,
 * they must name it. A skip in an excepted cell bears on nothing.
 */
export function keeper(grid: Grid, cell: Cell, naming: string[] = []): Keep {
  return (text, outcome) => {
    const named = isPass(outcome) ? grid.provenIn(text) : grid.namedIn(text);
    const namesOthers = (axis: string, own: string[]): boolean =>
      !!named[axis]?.length && !named[axis].some((value) => own.includes(value));
    if (namesOthers(REVISION, grid.revisions)) return false;
    if (grid.axes.some(({ name, values }) => name === PARTY && namesOthers(name, values))) return false;
    const fits = Object.entries(cell).every(([axis, value]) =>
      named[axis]?.length ? named[axis].includes(value) : !naming.includes(axis),
    );
    if (!fits || !didNotRun(outcome)) return fits;
    const own = Object.fromEntries(
      Object.entries(named).flatMap(([axis, values]) => (values?.[0] ? [[axis, values[0]]] : [])),
    );
    return !exceptionFor(grid, { ...cell, ...own });
  };
}

/** The cell that a result names, as far as it names one. */
export function cellNamed(grid: Grid, text: string): Cell | undefined {
  const named = Object.entries(grid.namedIn(text)).flatMap(([axis, values = []]) =>
    new Set(values).size === 1 ? [[axis, values[0] ?? ''] as const] : [],
  );
  return named.length > 0 ? Object.fromEntries(named) : undefined;
}

export interface TaggedRows {
  /** The tag, as a reference. */
  ref: string;
  /** Of the rows, as far as the source tells. */
  names: string[];
}

/** The tests that are cited by a tag which only some of their rows have. */
export const TAGGED_ROWS = new WeakMap<CitedTest, TaggedRows>();

/** The pass of a row without the tag fills no cell. Where it cannot be told from one with it, only its label does. */
function forRows(keep: Keep, { names }: TaggedRows): Keep {
  const find = valueFinder(names);
  return (text, outcome) => {
    if (!isPass(outcome)) return keep(text, outcome);
    const end = text.indexOf('\n') + 1;
    const isOwn = names.length > 0 ? find(text.slice(end)).length > 0 : keep(text.slice(0, end), outcome);
    return isOwn && keep(text, outcome);
  };
}

/** The worst outcome of the tests with a result that `keep` keeps. A test with no result at all is `not-run` anywhere. */
function outcomeIn(tests: CitedTest[], results: Matched, keep: Keep): Outcome | undefined {
  const outcomes = tests.flatMap((test): Evidence | [] => {
    const [{ ref, outcome: overall }, rows] = [test, TAGGED_ROWS.get(test)];
    const kept = rows ? forRows(keep, rows) : keep;
    const all = results.runs.map(({ label }) => results.evidenceIn(ref, label, kept));
    if (all.every((one) => one === undefined)) return { outcome: 'not-run' };
    const own = across(all.filter((one) => typeof one === 'object'));
    return own && isPass(own.outcome) && overall === 'vacuous' ? { outcome: overall } : (own ?? []);
  });
  return worst(outcomes)?.outcome;
}

function missingCell(id: string, cell: Cell): Problem {
  const { [REVISION]: revision, ...values } = cell;
  const exception = Object.entries(cell).map(([axis, value]) => `${axis}: '${value}', `);
  const name = Object.keys(values).length > 0 ? `a pass that names ${cellText(values)}` : 'a result';
  return {
    code: 'test-not-run',
    severity: 'error',
    message: `No test of ${id} has ${name}${revision === undefined ? '' : ` at ${revision}`}.`,
    remedy: `Run one there, with that in its label or in the name of its case. If it cannot run there, add except: [{ ${exception.join('')}reason: '…' }] to the entry or a rule.`,
    cell,
    ...(revision !== undefined && { revisions: [revision] }),
  };
}

/** The verdict of a requirement in each of its cells, and a problem for each revision or required value with no result. */
export function judgeCells(
  id: string,
  grid: Grid,
  tests: CitedTest[],
  results: Matched,
): { cells: CellVerdict[]; problems: Problem[] } {
  const revisions: Cell[] = grid.revisions.length > 0 ? grid.revisions.map((name) => ({ [REVISION]: name })) : [{}];
  const all = grid.axes.reduce(
    (cells, { name, values }) => cells.flatMap((cell) => values.map((value) => ({ ...cell, [name]: value }))),
    revisions,
  );
  const [party, other] = grid.axes.find(({ name }) => name === PARTY)?.values ?? [];
  const onlyParty: Cell = party !== undefined && other === undefined ? { [PARTY]: party } : {};
  const lacking = new Map<string, Cell>();
  const cells = all.map((cell): CellVerdict => {
    const outcome = outcomeIn(tests, results, keeper(grid, cell));
    const revision: Cell = cell[REVISION] === undefined ? {} : { [REVISION]: cell[REVISION] };
    const required = grid.axes
      .filter((axis) => axis.required)
      .map(({ name }) => ({ name, part: { ...revision, [name]: cell[name] ?? '' } }));
    const isSeen = ({ name, part }: (typeof required)[number]): boolean =>
      tests.some((test) => !didNotRun(outcomeIn([test], results, keeper(grid, part, [name])) ?? 'not-run'));
    const unseen =
      outcomeIn(tests, results, keeper(grid, revision)) === undefined
        ? [{ ...revision, ...onlyParty }]
        : required.filter((one) => !isSeen(one)).map(({ part }) => part);
    if (outcome !== undefined && unseen.length === 0)
      return { cell, state: didNotRun(outcome) ? 'missing' : 'observed', verdict: outcome };
    const failure = outcome !== undefined && hasFailed(outcome) ? outcome : undefined;
    const exception = exceptionFor(grid, cell);
    if (exception) return { cell, state: 'excepted', verdict: failure ?? null, reason: exception.reason };
    for (const part of unseen) lacking.set(cellText(part), part);
    return { cell, state: 'missing', verdict: failure ?? 'not-run' };
  });
  // Where no test ran at all, each has a finding of its own.
  const isSilent = tests.every(({ outcome, elsewhere }) => didNotRun(outcome) && !elsewhere);
  return { cells, problems: isSilent ? [] : [...lacking.values()].map((cell) => missingCell(id, cell)) };
}

/** A cell that is missing on an axis that is not required takes nothing from a requirement's verdict. */
export const isCounted = ({ cell, state }: CellVerdict, problems: Pick<Problem, 'cell'>[]): boolean =>
  state !== 'missing' ||
  problems.some((one) => one.cell && Object.entries(one.cell).every(([axis, value]) => cell[axis] === value));

/** The verdicts of the missing cells that a run could have filled: its label names no other value of their axes. */
export function missingUnder(label: string, cells: CellVerdict[]): Outcome[] {
  const isFor = ([axis, value]: [string, string]): boolean => {
    const named = valueFinder([...new Set(cells.flatMap(({ cell }) => cell[axis] ?? []))])(label);
    return named.length === 0 || named.includes(value);
  };
  return cells
    .filter(({ cell, state }) => state === 'missing' && Object.entries(cell).every(isFor))
    .map(() => 'not-run');
}
