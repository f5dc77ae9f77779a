import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { chunksOf, withoutColours, type Source } from '../files/stream.js';
import { explainSystemError } from '../files/system-error.js';
import { InputError } from '../model/input-error.js';
import type { Report } from '../model/result.js';
import { FORMATS, type Format } from './formats/index.js';

export { joinListings } from './formats/mtest/join.js';

const RUN_FILES = ['run.json', 'cases.ndjson', 'programs.ndjson'];
/** So that a sign is seen even where a chunk ends within it. */
const OVERLAP = 2048;

/** The build's own output may come first, so the search goes on until a sign shows. */
function formatOf(source: Source): Format {
  let [text, isBlank] = ['', true];
  for (const chunk of chunksOf(source)) {
    text = text.slice(-OVERLAP) + withoutColours(chunk);
    isBlank &&= chunk.trim() === '';
    let first: Format | undefined;
    let earliest = text.length;
    for (const format of FORMATS) {
      const at = text.slice(0, earliest + OVERLAP).search(format.sign);
      if (at !== -1 && at < earliest) [first, earliest] = [format, at];
    }
    if (first) return first;
  }
  const place = { file: source.file, line: 1 };
  if (isBlank)
    throw new InputError('This report is empty.', {
      ...place,
      remedy: 'Check that the tests ran, and run them again.',
    });
  throw new InputError('This is no test report in a known format, or it is cut off at its start.', {
    ...place,
    remedy: 'Give JUnit XML, Vitest or Jest JSON, TAP, CTRF, TRX, mtest, or the output of go test -json or cargo test.',
  });
}

/** The folder to read as mtest's, if this is a folder or one of the files of a run. */
export function mtestFolder(source: Source): Source | undefined {
  const { path, file } = source;
  try {
    if (statSync(path).isDirectory()) return source;
  } catch (error) {
    throw explainSystemError(error, 'read', file);
  }
  const inRun =
    RUN_FILES.includes(basename(path)) && RUN_FILES.slice(0, 2).every((name) => existsSync(join(dirname(path), name)));
  return inRun ? { path: dirname(path), file: posix.dirname(file) } : undefined;
}

/** Reads a report in any known format. `path` is absolute, and `file` is the name that messages use. */
export async function readReport(path: string, file: string): Promise<Report> {
  const source = { path, file };
  const folder = mtestFolder(source);
  const format = folder ? { name: 'mtest', load: () => import('./formats/mtest/store.js') } : formatOf(source);
  const results = (await format.load()).read(folder ?? source);
  if (results.length === 0) {
    const remedy = "Check the runner's filters and paths, and run the tests again.";
    throw new InputError('This report holds no tests.', { file, line: folder ? undefined : 1, remedy });
  }
  return { file, format: format.name, results };
}
