import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { namesIn } from '../../../files/paths.js';
import type { Source } from '../../../files/stream.js';
import { compareText } from '../../../model/collections.js';
import { InputError } from '../../../model/input-error.js';
import type { Result } from '../../../model/result.js';
import { cutOff } from '../format.js';
import { jsonLines, numberOf, readJson } from '../json.js';
import { read as readRecords } from './records.js';

const within = ({ path, file }: Source, name: string): Source => ({
  path: join(path, name),
  file: posix.join(file, name),
});
const holds = ({ path }: Source, name: string): boolean => existsSync(join(path, name));

/** An id starts with its time, to the second. The index orders the runs of one second. */
function newestRun(store: Source): Source | undefined {
  const events = holds(store, 'index.ndjson') ? [...jsonLines(within(store, 'index.ndjson'))] : [];
  const order = new Map(events.map(([{ id }], index) => [id, index]));
  const time = (id: string): string => /^\d{8}T\d{6}/.exec(id)?.[0] ?? '';
  const rank = (id: string): number => order.get(id) ?? order.size;
  const ids = namesIn(join(store.path, 'runs')).filter((id) => !id.startsWith('.'));
  const newest = ids.sort((a, b) => compareText(time(a), time(b)) || rank(a) - rank(b)).at(-1);
  return newest === undefined ? undefined : within(store, `runs/${newest}`);
}

/** A folder of the engine: one run, or a store, of which only the newest run counts. */
export function read(folder: Source): Result[] {
  const run = holds(folder, 'run.json') ? folder : newestRun(folder);
  if (!run) {
    const remedy = 'Give the reports in it with a glob, such as reports/*.xml.';
    throw new InputError('This is a folder, and holds no mtest run.', { file: folder.file, remedy });
  }
  if (!holds(run, 'run.json')) throw cutOff(run, undefined, 'the newest run has not ended');
  const [summary, cases] = [within(run, 'run.json'), within(run, 'cases.ndjson')];
  const { schema, cases: count } = readJson(summary);
  if (schema !== 'mtest.run/1') {
    const remedy = 'Give a run of the mtest engine, or update spec-matrix.';
    throw new InputError('The schema of this run is not mtest.run/1.', { file: summary.file, line: 1, remedy });
  }
  const results = readRecords(cases);
  const expected = numberOf(count) ?? 0;
  if (results.length < expected) {
    throw cutOff(cases, results.length + 1, `it has ${results.length} of the run's ${expected} cases`);
  }
  return results;
}
