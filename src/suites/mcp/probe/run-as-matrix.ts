import * as v from 'valibot';
import { parseDataFile } from '../../../files/data-file.js';
import { groupBy } from '../../../model/collections.js';
import { InputError } from '../../../model/input-error.js';
import { shorten } from '../../../model/phrases.js';
import type { PublishedMatrix, PublishedRow } from '../../../report/compare/matrix-schema.js';
import { PRESETS } from '../presets.js';
import { CHECKS } from './checks/index.js';
import { observe } from './grade-run.js';
import { checksLacking, oneRun } from './saved-run.js';
import { cites, sentencesOf, type Sentence } from './sentences.js';
import { REVISIONS, type Revision } from './session.js';
import { PROBE, referenceOf } from './stored.js';
import { field } from './wire/wire.js';

const knownRun = v.object({ ...oneRun.entries, revision: v.optional(v.picklist(REVISIONS)) });
const severalRuns = v.object({ version: v.literal(1), runs: v.array(knownRun) });
const savedRun = v.lazy((value) => (field(value, 'runs') === undefined ? knownRun : severalRuns));
type Run = v.InferOutput<typeof knownRun>;
type Result = Run['checks'][number];

function rowOf(sentence: Sentence, results: Map<string, Result>): PublishedRow {
  const { id, level, page, url } = sentence;
  const [{ state, entries = [], checks = [] } = {}] = observe(sentence, results);
  const status = !state ? 'unmapped' : entries.some((entry) => entry.status === 'tested') ? 'tested' : 'partial';
  const skipped = [...results].filter(([ref, { outcome }]) => outcome === 'skipped' && cites(sentence, ref));
  const reasons = state ? entries.map(({ reason }) => reason) : skipped.map(([, { message }]) => message);
  const titles = CHECKS.filter(({ name }) => cites(sentence, referenceOf(name))).map(({ title }) => title);
  return {
    ...{ id, spec: 'mcp', level, page, section: [], url, text: titles.join('; '), status },
    verdict: state ? (state === 'broken' ? 'failed' : 'passed') : null,
    tests: checks.map(({ name, outcome, message }) => ({ ref: name, outcome, message })),
    reason: status === 'tested' ? undefined : [...new Set(reasons)].filter(Boolean).join(' ') || undefined,
    met: state === 'met',
  };
}

/** A check that the run lacks, as when an earlier release saved it, counts as skipped. */
async function rowsAt(revision: Revision, runs: Run[]): Promise<PublishedRow[]> {
  const checks = runs.flatMap((run) => run.checks.map((check) => ({ ...check, name: referenceOf(check.name) })));
  const results = new Map<string, Result>();
  for (const [name, same] of groupBy(checks, (check) => check.name)) {
    const worst = same.find(({ outcome }) => outcome === 'failed') ?? same[0];
    if (worst) results.set(name, worst);
  }
  for (const name of await checksLacking([{ results: checks }], revision))
    results.set(name, { name, outcome: 'skipped', message: `This run does not hold ${name}.` });
  return (await sentencesOf(revision)).sentences.map((sentence) => rowOf(sentence, results));
}

/** A sentence of several revisions shows the one in which it did worst. */
function acrossRevisions(rows: { revision: Revision; row: PublishedRow }[]): PublishedRow[] {
  const rank = ({ verdict, met }: PublishedRow): number => (verdict === 'failed' ? 0 : met ? 3 : verdict ? 2 : 1);
  return [...groupBy(rows, ({ row }) => row.id).values()].map((same) => ({
    ...same.map(({ row }) => row).reduce((worst, row) => (rank(row) < rank(worst) ? row : worst)),
    revisions: same.map(({ revision }) => revision),
    byRevision: Object.fromEntries(same.map(({ revision, row }) => [revision, row])),
  }));
}

function revisionOf(run: Run | undefined, file: string): Revision {
  if (run?.revision && run.checks.length > 0 && run.obstacle === undefined) return run.revision;
  const at = run?.revision ?? run?.asked;
  const message = `This run of the probe observed nothing to compare${at ? ` at ${at}` : ''}. ${run?.obstacle ?? ''}`;
  throw new InputError(shorten(message.trim(), 400), {
    file,
    line: 1,
    remedy: 'Fix the server or its command, and run `spec-matrix probe --out` again.',
  });
}

function pinOf(revision: Revision): PublishedMatrix['specs'][number] {
  const { repo, path } = PRESETS.get(`mcp@${revision}`)?.spec ?? {};
  return { name: revision, title: 'Model Context Protocol', repo, path, pages: [], retired: [] };
}

/** The sentences that the probe maps, as a saved run observed them. Its own scores and ids are not believed. */
export async function runAsMatrix(text: string, file: string): Promise<PublishedMatrix> {
  const saved = parseDataFile(text, file, v.config(savedRun, { abortEarly: true }));
  const runs = 'runs' in saved ? saved.runs : [saved];
  const first = revisionOf(runs[0], file);
  const byRevision = groupBy(runs, (run) => revisionOf(run, file));
  const rows = [];
  for (const [revision, own] of byRevision)
    rows.push(...(await rowsAt(revision, own)).map((row) => ({ revision, row })));
  const revisions = [...byRevision.keys()].sort();
  const isOne = revisions.length === 1;
  return {
    version: 1,
    title: (isOne && runs[0]?.title) || `MCP ${revisions.join(', ')}`,
    specs: [{ ...pinOf(first), name: 'mcp', ...(isOne ? { revision: first } : { revisions: revisions.map(pinOf) }) }],
    runs: [{ label: PROBE }],
    requirements: isOne ? rows.map(({ row }) => row) : acrossRevisions(rows),
  };
}
