// The file of `site --history`: one JSON line for each commit.
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import * as v from 'valibot';
import { historyLineSchema } from '../../attest/history-line.js';
import { withLock } from '../../files/commit.js';
import { sha256 } from '../../files/hash.js';
import { decodeText, encodeLike, LINE_END, readBytesIfExists } from '../../files/read.js';
import { explainSystemError } from '../../files/system-error.js';
import { writeFiles } from '../../files/write.js';
import { groupBy } from '../../model/collections.js';
import { InputError } from '../../model/input-error.js';

export type Line = v.InferOutput<typeof historyLineSchema>;

/** The requirements that are tested, and whether each also passed. */
export type Standings = Map<string, 'tested' | 'passed'>;

export interface HistoryFile {
  path: string;
  /** The name that messages use. */
  file: string;
  bytes?: Buffer;
  lineEnd: string;
  /** Every line of the file. One that cannot be used has only its text, and is written back as it is. */
  rows: { text: string; line?: Line }[];
  warnings: string[];
}

function parseLine(text: string): Line | string {
  if (/^(?:<{7}|={7}|>{7}|\|{7})/.test(text))
    return 'is the marker of a merge conflict. Delete it, and keep both sides';
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return 'is not JSON. Restore or delete it';
  }
  if (v.is(v.object({ version: v.pipe(v.number(), v.minValue(2)) }), value))
    return 'is from a later version of spec-matrix. Upgrade to draw it';
  const { success, output, issues } = v.safeParse(historyLineSchema, value);
  if (!success) return `has no valid "${v.getDotPath(issues[0]) ?? 'version'}". Restore or delete it`;
  const addsUp = (output.passed ?? 0) <= output.tested && output.tested <= output.applicable;
  return addsUp ? output : 'has counts that do not add up. Restore or delete it';
}

/** A missing file is an empty history. */
export function readHistory(path: string, file: string): HistoryFile {
  const bytes = readBytesIfExists(path, file);
  const whole = bytes ? decodeText(bytes, file) : '';
  const texts = whole.split(LINE_END);
  if (texts.at(-1) === '') texts.pop();
  const warnings: string[] = [];
  const rows = texts.map((text, at) => {
    // Joining two files leaves the byte-order mark of the second at the start of a line.
    const parsed = text.trim() === '' ? undefined : parseLine(text.trim());
    if (typeof parsed !== 'string') return { text, line: parsed };
    warnings.push(`${file}:${at + 1}: This line ${parsed}. It stays in the file, and is not drawn.`);
    return { text };
  });
  const isOurs = rows.some(({ text, line }) => line ?? /^\{\s*"version":\s*(?:[2-9]|1\d|1,\s*"commit")/.test(text));
  if (warnings.length > 0 && !isOurs) {
    throw new InputError('No line of this file is a point of a history, so it is left alone.', {
      file,
      line: texts.findIndex((text) => text.trim() !== '') + 1,
      remedy: 'Give --history a file of its own, such as history.jsonl. A missing one is started.',
    });
  }
  return { path, file, bytes, lineEnd: LINE_END.exec(whole)?.[0] ?? '\n', rows, warnings };
}

export const linesOf = ({ rows }: Pick<HistoryFile, 'rows'>): Line[] => rows.flatMap(({ line }) => line ?? []);

const digestOf = (standings: Standings): string => sha256([...standings].map(String).sort().join()).slice(0, 12);

export function encodeIds(now: Standings, base?: Standings): Line['ids'] {
  const changed = (to: string): string[] => [...now.keys()].filter((id) => now.get(id) === to && base?.get(id) !== to);
  const list = (ids: string[]): string | undefined => ids.sort().join(' ') || undefined;
  return {
    digest: digestOf(now),
    from: base && digestOf(base),
    passed: list(changed('passed')),
    tested: list(changed('tested')),
    lost: list([...(base?.keys() ?? [])].filter((id) => !now.has(id))),
  };
}

/** Makes the function that gives all ids of a digest. It gives none if a line on the way there is gone or was edited. */
export function idReader(lines: Line[]): (digest: string | undefined) => Standings | undefined {
  const followers = groupBy(lines, ({ ids }) => ids.from);
  const reached = new Map<string | undefined, Line['ids'] | undefined>([[undefined, undefined]]);
  for (const from of reached.keys())
    for (const { ids } of followers.get(from) ?? []) if (!reached.has(ids.digest)) reached.set(ids.digest, ids);
  return (digest) => {
    const steps: Line['ids'][] = [];
    for (let step = reached.get(digest); step; step = reached.get(step.from)) steps.push(step);
    const standings: Standings = new Map();
    for (const step of steps.reverse()) {
      for (const id of step.lost?.split(' ') ?? []) standings.delete(id);
      for (const to of ['tested', 'passed'] as const)
        for (const id of step[to]?.split(' ') ?? []) standings.set(id, to);
    }
    return digestOf(standings) === digest ? standings : undefined;
  };
}

/** The rows with `line` in the place of those of its commit. A line that built on one of those builds on its base. */
function withLine(history: HistoryFile, line: Line): HistoryFile['rows'] {
  const rowOf = (one: Line): HistoryFile['rows'][number] => ({ text: JSON.stringify(one), line: one });
  const isReplaced = (row: { line?: Line }): boolean => row.line?.commit === line.commit;
  const replaced = linesOf({ rows: history.rows.filter(isReplaced) });
  const rows = history.rows.filter((row) => !isReplaced(row));
  rows.splice(replaced.length > 0 ? history.rows.findIndex(isReplaced) : rows.length, 0, rowOf(line));
  const before = idReader([...linesOf(history), line]);
  for (const [at, { line: other }] of rows.entries()) {
    const gone = other && replaced.find(({ ids }) => ids.digest === other.ids.from);
    if (!gone) continue;
    const after = idReader(linesOf({ rows }));
    const own = after(other.ids.from) ? undefined : before(other.ids.digest);
    if (own) rows[at] = rowOf({ ...other, ids: encodeIds(own, after(gone.ids.from)) });
  }
  return rows;
}

/** Reads the file anew under a lock, so that builds at the same time each keep their line. */
export function updateHistory({ path, file }: HistoryFile, lineFor: (history: HistoryFile) => Line | undefined): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    withLock(dirname(path), () => {
      const history = readHistory(path, file);
      const line = lineFor(history);
      if (!line) return;
      const texts = withLine(history, line).map(({ text }) => text + history.lineEnd);
      const [before, after] = [history.bytes, encodeLike(history.bytes, texts.join(''))];
      if (!before?.equals(after)) writeFiles('.', [{ file, path, before, after }], { flush: true });
    });
  } catch (error) {
    throw explainSystemError(error, 'write', file);
  }
}
