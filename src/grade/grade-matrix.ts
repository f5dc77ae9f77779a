import { narrowMatrix, partsOf } from '../check/narrow.js';
import { narrowingText, type Narrowing } from '../model/cell.js';
import { groupBy } from '../model/collections.js';
import type { DiffPart, Finding, FindingCode } from '../model/finding.js';
import { InputError } from '../model/input-error.js';
import type { Matrix, MatrixRequirement } from '../model/matrix.js';
import { isMust } from '../model/requirement.js';
import { CONFIG_FILE } from '../project/layout.js';
import { isApplicable, percentage, PROFILES, score, weightOf, type Profile, type Scores } from './grade.js';

export type Fixable = Pick<
  MatrixRequirement,
  'id' | 'number' | 'spec' | 'page' | 'section' | 'level' | 'status' | 'met' | 'text' | 'url' | 'sameAs' | 'afterReview'
>;

interface FixItem extends Partial<Pick<Fixable, 'id' | 'number' | 'level' | 'url'>> {
  /** The sentence, or for a finding about none, its message. */
  text: string;
  /** The `messageParts` of such a finding. */
  textParts?: DiffPart[];
  /** What is wrong, where the kind of work does not say it all. */
  problems: string[];
  /** Where one of them shows changed words: each in parts, as `messageParts` of a finding. */
  problemParts?: DiffPart[][];
}

/** One piece of work. */
export interface FixPack {
  /** No other pack of the grade has the same. */
  title: string;
  work: Work;
  /** What to do with each item. */
  advice: string;
  /** How many items it has, and how many of them stand between the project and compliance. */
  size: number;
  musts: number;
  /** The points of maturity that it would add, if it alone were done. */
  gain: number;
  /** For the probe's advice: roughly how long it takes. */
  effort?: string;
  items: FixItem[];
}

/** A requirement with findings of several kinds goes to the first. */
const WORK = {
  fix: {
    verb: 'Fix what fails',
    codes: ['test-failed', 'unplaced-failure'],
    advice: 'Fix the code, or the test if it is wrong.',
  },
  review: {
    verb: 'Review rewordings',
    codes: ['needs-review'],
    advice: 'Read each change, then run `spec-matrix accept ID`.',
  },
  repair: {
    verb: 'Repair entries',
    codes: ['missing-test', 'ambiguous-test', 'invalid-entry', 'duplicate-id', 'stale-id'],
    advice: 'Run `spec-matrix sync`, and fix what `spec-matrix check` still reports.',
  },
  strengthen: {
    verb: 'Strengthen tests',
    codes: ['empty-test', 'vacuous-test', 'wrong-failure', 'test-not-reached'],
    advice: 'Make each test fail when its sentence is broken.',
  },
  run: {
    verb: 'Run skipped tests',
    codes: ['skipped-test', 'test-not-run', 'stale-report'],
    advice: 'Let each test run, and give its report.',
  },
  tidy: { verb: 'Tidy up', codes: ['stale-baseline'], advice: 'Follow what `spec-matrix check` says for each.' },
  implement: { verb: 'End deviations', codes: [], advice: 'Follow each sentence, and test it.' },
  test: {
    verb: 'Map and test',
    codes: [],
    advice: 'Cite a test that checks each sentence, or write one. `spec-matrix suggest ID` searches.',
  },
} satisfies Record<string, { verb: string; codes: FindingCode[]; advice: string }>;
export type Work = keyof typeof WORK;

/** With no requirement, these are still more than tidying. */
const WORK_ON_REPORTS: Partial<Record<FindingCode, Work>> = { 'unplaced-failure': 'fix', 'stale-report': 'run' };

/** A page with more open sentences of one kind is parted by its sections. */
const LARGE = 20;

function workFor({ status, afterReview }: Fixable, findings: Finding[]): Work {
  const kinds = Object.entries(WORK) as [Work, { codes: FindingCode[] }][];
  const [found] = kinds.find(([, { codes }]) => findings.some(({ code }) => codes.includes(code))) ?? [];
  return found ?? (afterReview ? 'review' : status === 'deviation' ? 'implement' : 'test');
}

/** What a row is once its work is done. Accepting keeps an entry's status, and so does mending its tests. */
function afterWork(work: Work, row: Fixable): Pick<Fixable, 'level' | 'status' | 'met'> {
  if (work === 'review' && row.afterReview) return { level: row.level, ...row.afterReview };
  const isMet = work === 'test' || work === 'implement' || row.status === 'tested' || row.status === 'unmapped';
  return isMet ? { level: row.level, status: 'tested', met: true } : row;
}

/** Why a row will not be met after its work. */
function shortfall(work: Work, row: Fixable): string[] {
  const { status, met } = afterWork(work, row);
  if (met) return [];
  if (!isApplicable({ status })) return [`After this it is ${status}, and no longer applies.`];
  return [
    `After this it is still not met: ${status === 'tested' ? 'a test of it has a finding or did not pass' : `its status is ${status}`}.`,
  ];
}

/** Parts rows by the first level of headings at which they differ. */
function bySection(rows: Fixable[]): [heading: string, rows: Fixable[]][] {
  const differs = (depth: number): boolean => rows.some(({ section }) => section[depth] !== rows[0]?.section[depth]);
  const depth = rows.length > LARGE ? [0, 1, 2].find(differs) : undefined;
  return [...groupBy(rows, ({ section }) => (depth === undefined ? '' : (section[depth] ?? '')))];
}

/** The open work, the greatest gain first. `findings` are all of them, accepted or not; `topicOf` names a row's page. */
export function fixPacks(rows: Fixable[], findings: Finding[], topicOf: (row: Fixable) => string): FixPack[] {
  const possible = weightOf(rows.filter(isApplicable));
  const earned = weightOf(rows.filter((row) => isApplicable(row) && row.met));
  function gainOf(after: ReturnType<typeof afterWork>[]): number {
    const [met, excused] = [after.filter((row) => row.met), after.filter((row) => !isApplicable(row))];
    const maturity = percentage(earned + weightOf(met), possible - weightOf(excused));
    return Math.round(100 * (maturity - percentage(earned, possible))) / 100;
  }
  const open = rows.filter((row) => isApplicable(row) && !row.met);
  const openIds = new Map(open.map((row) => [row.id, row]));
  const errors = findings.filter(({ severity, listed }) => severity === 'error' && !listed);
  const about = groupBy(errors, ({ id = '', successor = '' }) => [id, successor].find((one) => openIds.has(one)));

  const itemOf = (work: Work, row: Fixable): FixItem => {
    const { id, number, level, text, url } = row;
    const problems = [
      ...(about.get(id) ?? []).filter(({ code }) => code !== 'unmapped'),
      ...shortfall(work, row).map((message) => ({ message, messageParts: undefined })),
    ];
    return {
      id,
      number,
      level,
      text,
      url,
      problems: problems.map(({ message }) => message),
      ...(problems.some(({ messageParts }) => messageParts) && {
        problemParts: problems.map(({ message, messageParts }) => messageParts ?? [{ text: message }]),
      }),
    };
  };
  const packOf = (work: Work, topic: string, some: Fixable[], items: FixItem[]): FixPack => ({
    title: `${WORK[work].verb}: ${topic}`,
    work,
    advice: WORK[work].advice,
    size: items.length,
    musts: some.filter(({ level }) => isMust(level)).length,
    gain: gainOf(some.map((row) => afterWork(work, row))),
    items,
  });

  const packs = [...groupBy(open, (row) => workFor(row, about.get(row.id) ?? []))].flatMap(([work, own]) => {
    const topics = new Map<string, string>();
    for (const [topic, onPage] of groupBy(own, topicOf)) {
      for (const [heading, some] of bySection(onPage))
        for (const { id } of some) topics.set(id, heading && heading !== topic ? `${topic} › ${heading}` : topic);
    }
    // One `accept` also frees the entries that are the same as its own, wherever their sentences are.
    const packedUnder = ({ id, sameAs }: Fixable): string =>
      topics.get(
        about.get(id)?.find(({ successor }) => successor)?.successor ?? (work === 'review' ? sameAs : id) ?? id,
      ) ??
      topics.get(id) ??
      '';
    return [...groupBy(own, packedUnder)].map(([topic, some]) =>
      packOf(
        work,
        topic,
        some,
        some.map((row) => itemOf(work, row)),
      ),
    );
  });
  for (const [work, some] of groupBy(about.get(undefined) ?? [], ({ code }) => WORK_ON_REPORTS[code] ?? 'tidy')) {
    const items = some.map(({ message, messageParts }) => ({ text: message, textParts: messageParts, problems: [] }));
    packs.push(packOf(work, work === 'tidy' ? 'findings that cost no points' : 'the reports', [], items));
  }
  return packs.sort((a, b) => b.gain - a.gain || b.musts - a.musts || a.size - b.size);
}

/** The totals and the grade of one spec, or of one revision of it. */
export interface PartGrade extends Scores {
  /** `mcp@2025-11-25`, or the name of a spec that has no revisions. */
  name: string;
  spec: string;
  revision?: string;
  summary: Matrix['summary'];
}

export interface Grade extends Scores {
  version: 1;
  title: string;
  /** With `--spec` or `--revision`: the part that it grades. */
  narrowing?: Narrowing;
  /** Left out for one spec at one revision. */
  parts?: PartGrade[];
  fixPacks: FixPack[];
}

/** These findings belong to no requirement, and yet may hide one that is not met. */
function obstacleIn({ code, id, file }: Finding): string | undefined {
  if (code === 'pin-mismatch') return 'The pages of a spec differ from its lock.';
  if (code === 'out-of-date' && file === CONFIG_FILE) return 'An extra requirement is no longer found in its spec.';
  if (code === 'unread-page') return 'A file of a spec holds key words that are not read.';
  if (code === 'invalid-entry' && id === undefined) return 'A rule or a part of the mapping cannot be read.';
  if (code === 'invalid-citation') return 'A citation, which may be an exception, cannot be read.';
  if (code === 'unplaced-failure') return 'A report holds a failure that belongs to no known test.';
  if (code === 'stale-report') return 'A report is older than a test that it vouches for.';
  return undefined;
}

export function scoreMatrix({ requirements, findings, baselined, runs }: Matrix, profile?: Profile): Scores {
  const obstacle = [...findings, ...baselined].map(obstacleIn).find(Boolean);
  // A report holds back only a grade that rests on it.
  const isReliedOn = (format: string): boolean =>
    requirements.some(({ met, tests }) => met && tests.some(({ ref }) => ref.startsWith(`${format}:`)));
  const { withheld } = runs.flatMap((run) => run.reports).find((one) => one.withheld && isReliedOn(one.format)) ?? {};
  return score(requirements, { basis: runs.length > 0 ? 'results' : 'claimed', obstacle, withheld, profile });
}

/** Grades each spec, and each revision of one that has them. Empty if the matrix has only one such part. */
export function gradeParts(matrix: Matrix, { profile }: { profile?: Profile } = {}): PartGrade[] {
  const parts = partsOf(matrix);
  const graded = (parts.length > 1 ? parts : []).map((wanted) => {
    const own = narrowMatrix(matrix, wanted);
    // In a matrix that is narrowed to a revision already, each spec says which it is.
    const revision = own.specs[0]?.revision;
    const part = { ...wanted, ...(revision !== undefined && { revision }) };
    return { name: narrowingText(part), ...part, ...scoreMatrix(own, profile), summary: own.summary };
  });
  return graded.filter(({ base }) => base.counted > 0);
}

/** The baseline excuses nothing here, and neither does `check.levels`. */
export function gradeMatrix(matrix: Matrix, { profile }: { profile?: Profile } = {}): Grade {
  if (profile !== undefined && !Object.hasOwn(PROFILES, profile))
    throw new InputError(`There is no profile "${profile}".`, { remedy: `Give ${Object.keys(PROFILES).join(', ')}.` });
  const { title, specs, requirements, findings, baselined } = matrix;
  const parts = gradeParts(matrix, { profile });
  const topics = new Map(
    specs.flatMap(({ name, pages }) => {
      const titles = groupBy(pages, (page) => page.title);
      const prefix = specs.length > 1 ? `${name}, ` : '';
      return pages.map(
        (page) =>
          [`${name}/${page.page}`, prefix + (titles.get(page.title)?.length === 1 ? page.title : page.page)] as const,
      );
    }),
  );
  return {
    version: 1,
    title,
    ...(matrix.narrowing && { narrowing: matrix.narrowing }),
    ...scoreMatrix(matrix, profile),
    ...(parts.length > 0 && { parts }),
    fixPacks: fixPacks(
      requirements,
      [...findings, ...baselined],
      ({ spec, page }) => topics.get(`${spec}/${page}`) ?? page,
    ),
  };
}
