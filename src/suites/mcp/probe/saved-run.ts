import { statSync } from 'node:fs';
import * as v from 'valibot';
import { parseDataFile } from '../../../files/data-file.js';
import { relativePath } from '../../../files/paths.js';
import { readText } from '../../../files/read.js';
import { chunksOf, type Source } from '../../../files/stream.js';
import { readShipped, type ShippedMapping } from '../../../mapping/shipped.js';
import { groupBy } from '../../../model/collections.js';
import type { Entry } from '../../../model/entry.js';
import { InputError } from '../../../model/input-error.js';
import type { Evidence, Report } from '../../../model/result.js';
import type { Project, Spec } from '../../../project/project.js';
import { across } from '../../../results/outcomes.js';
import { isOwner } from '../owners.js';
import { revisionOfSpec } from '../presets.js';
import type { Check } from './check.js';
import { isOfOtherRevisions, mappingFiles, PROBE, PROBE_OUTCOMES, PROBE_RUNNER, referenceOf } from './stored.js';
import { field } from './wire/wire.js';

const SIGN = new RegExp(`^\\s*\\{[^[]*"runner":\\s*"${PROBE_RUNNER}"`);

export const oneRun = v.object({
  version: v.literal(1),
  title: v.optional(v.string()),
  revision: v.optional(v.string()),
  asked: v.optional(v.string()),
  obstacle: v.optional(v.string()),
  withheld: v.optional(v.string()),
  checks: v.array(v.object({ name: v.string(), outcome: v.picklist(PROBE_OUTCOMES), message: v.optional(v.string()) })),
});

const severalRuns = v.object({ version: v.literal(1), runs: v.pipe(v.array(oneRun), v.nonEmpty()) });
const savedRun = v.lazy((value) => (field(value, 'runs') === undefined ? oneRun : severalRuns));

export function isSavedRun(source: Source): boolean {
  if (!statSync(source.path, { throwIfNoEntry: false })?.isFile()) return false;
  const [start = ''] = chunksOf(source);
  return SIGN.test(start);
}

/** Each result has the revision as its `container`. */
function reportOf({ revision, obstacle, withheld, checks }: v.InferOutput<typeof oneRun>, file: string): Report {
  if (checks.length === 0 || obstacle !== undefined) {
    throw new InputError(`This run of the probe is no basis for a pass. ${obstacle ?? 'It holds no checks.'}`, {
      file,
      line: 1,
      remedy: 'Fix the server or its command, and run `spec-matrix probe --out` again.',
    });
  }
  const results = checks.map((check) => ({ ...check, name: referenceOf(check.name), container: revision }));
  const outcomeOf = (name: string): string | undefined => checks.find((check) => check.name === name)?.outcome;
  const isUncalled = outcomeOf('tool-shape') === 'passed' && outcomeOf('tool-result') === 'skipped';
  const unsaid = isUncalled ? 'Checks were skipped, since no tool was called. Probe again with --call.' : undefined;
  return { file, format: PROBE, results, withheld: withheld ?? unsaid };
}

const revisionsOf = ({ specs }: Project): string[] => [...new Set(specs.flatMap((spec) => revisionOfSpec(spec) ?? []))];

/** Of a file with several revisions, a project takes those that it has. If it has none, that is reported later. */
function readRuns({ path, file }: Source, wanted: string[]): Report[] {
  const saved = parseDataFile(readText(path, file), file, savedRun);
  const runs = 'runs' in saved ? saved.runs : [saved];
  const own = runs.filter(({ revision, asked }) => wanted.includes(revision ?? asked ?? ''));
  return (own.length > 0 ? own : runs).map((run) => reportOf(run, file));
}

export function takeRuns(root: string, paths: string[], project?: Project): { reports: Report[]; rest: string[] } {
  const own = paths.map((path) => ({ path, file: relativePath(root, path) })).filter(isSavedRun);
  const read = own.flatMap((source) => readRuns(source, project ? revisionsOf(project) : []));
  // One run with a successful call answers the checks that another of its revision skipped.
  const whole = new Set(read.filter(({ withheld }) => !withheld).map(revisionOfRun));
  const reports = read.map((report) =>
    whole.has(revisionOfRun(report)) ? { ...report, withheld: undefined } : report,
  );
  return { reports, rest: paths.filter((path) => !own.some((one) => one.path === path)) };
}

export const revisionOfRun = ({ results }: Report): string | undefined => results[0]?.container;

/** Of several runs, as for two transports, the worst that gave an answer counts. */
export function judgeRuns(reports: Report[], isControl: boolean): (ref: string) => Evidence {
  return (ref) => {
    const own = reports.flatMap(({ results }) => results.filter(({ name }) => name === ref));
    const counted = across(own, isControl);
    return counted ? { outcome: counted.outcome, message: counted.message } : { outcome: 'not-run' };
  };
}

/**
 * A shipped entry, cut down to the checks that gave an answer, or nothing if none did. A check with no outcome belongs
 * to the other transport and takes nothing away. One that was skipped, or passed with a word on what it left untried,
 * leaves the sentence observed only in part.
 */
export function asObserved(
  entry: Entry,
  answerOf: (ref: string) => Pick<Evidence, 'outcome' | 'message'> | undefined,
): Entry[] {
  const applying = (entry.tests ?? []).filter(({ ref }) => answerOf(ref) !== undefined);
  const tests = applying.filter(({ ref }) => answerOf(ref)?.outcome !== 'skipped');
  if (tests.length === 0) return [];
  const skipped = applying.filter((test) => !tests.includes(test)).map(({ ref }) => ref);
  const gaps = tests.flatMap(({ ref }) => {
    const { outcome, message } = answerOf(ref) ?? {};
    return outcome === 'passed' && message ? `${ref} passed in part. ${message}` : [];
  });
  if (skipped.length > 0) gaps.push(`The probe skipped ${skipped.join(', ')}.`);
  if (gaps.length === 0) return [{ ...entry, tests }];
  const reason = [entry.status === 'partial' && entry.reason, ...gaps];
  return [{ ...entry, tests, status: 'partial', reason: reason.filter(Boolean).join(' ') }];
}

function requireRevision(project: Project, revision: string, file: string | undefined): void {
  const revisions = revisionsOf(project);
  if (revisions.length === 0 || revisions.includes(revision)) return;
  throw new InputError(`The probe spoke ${revision} with this server, and the project has ${revisions.join(', ')}.`, {
    file,
    line: 1,
    remedy: 'Probe at the revision of the project with --revision, or add the spec of the other.',
  });
}

/** The checks that apply to these runs and are not in them, as when an earlier release saved them. */
export async function checksLacking(reports: Pick<Report, 'results'>[], revision: string): Promise<Set<string>> {
  const [{ CHECKS }, { appliesAt }] = await Promise.all([import('./checks/index.js'), import('./check.js')]);
  const held = new Set(reports.flatMap(({ results }) => results.map(({ name }) => name)));
  const isHeld = ({ name }: Check): boolean => held.has(referenceOf(name));
  const transports = new Set([undefined, ...CHECKS.filter(isHeld).map(({ transport }) => transport)]);
  const lacking = CHECKS.filter(
    (check) => !isHeld(check) && appliesAt(check, revision) && transports.has(check.transport),
  );
  return new Set(lacking.map(({ name }) => referenceOf(name)));
}

/** The shipped mapping of each revision that these runs spoke, as far as they observed it. */
export async function shippedForRuns(project: Project, spec: Spec, reports: Report[]): Promise<ShippedMapping[]> {
  const mappings: ShippedMapping[] = [];
  for (const [revision, own] of groupBy(reports, (report) => revisionOfRun(report) ?? '')) {
    requireRevision(project, revision, own[0]?.file);
    if (!(await isOwner(project, spec, revision, mappingFiles()))) continue;
    const judge = judgeRuns(own, false);
    const lacking = await checksLacking(own, revision);
    const whole = new Set(
      own.flatMap(({ results }) =>
        results.filter((one) => one.outcome === 'passed' && !one.message).map(({ name }) => name),
      ),
    );
    const answerOf = (ref: string): Evidence | undefined => {
      if (lacking.has(ref)) return { outcome: 'skipped' };
      const { outcome, message } = judge(ref);
      return outcome === 'not-run' ? undefined : { outcome, message: whole.has(ref) ? undefined : message };
    };
    for (const file of mappingFiles()) {
      const mapping = await readShipped(project, spec, { file, party: 'server' });
      const entries = mapping.entries.filter((entry) => !isOfOtherRevisions(entry, revision));
      mappings.push({ ...mapping, entries: entries.flatMap((entry) => asObserved(entry, answerOf)) });
    }
  }
  return mappings;
}
