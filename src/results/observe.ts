import type { Run } from '../model/result.js';
import type { Project } from '../project/project.js';
import { findTests, type FindOptions } from '../tests/find.js';
import { locator } from './locate.js';
import { matchSuites, withoutSuites } from './match-suites.js';
import { matchRuns, type Matched } from './match.js';
import { readRuns } from './read-runs.js';
import type { ResultSource } from './sources.js';
import { readUnits } from './units.js';

type Found = Awaited<ReturnType<typeof findTests>>;

/** Finds the tests, and reads what happened to them, with the real subject and with any controls. */
export async function observeTests(
  project: Project,
  sources: ResultSource[],
  options: FindOptions,
  controlSources: ResultSource[] = [],
): Promise<Found & { results: Matched; controlled?: Matched }> {
  const runs = await readRuns(project.root, sources, options.onProgress);
  const controlRuns = await readRuns(project.root, controlSources, options.onProgress);
  let found = await findTests(project, options);
  // A result that does not name one file may be that of a namesake in any, and one with clauses that of an uncited test.
  const locate = locator(found.files);
  const needsAll = withoutSuites([...runs, ...controlRuns]).some(({ reports }) =>
    reports.some((report) => locate(report).some(({ files, result }) => !files || files.length > 1 || result.clauses)),
  );
  if (needsAll) found = await findTests(project, { ...options, citedBy: undefined });
  const declared = { ...found, units: readUnits(project.root, found.tests) };
  const match = (own: Run[], isControl: boolean): Promise<Matched> =>
    matchSuites(matchRuns(declared, withoutSuites(own), isControl), own, isControl);
  return {
    ...found,
    results: await match(runs, false),
    controlled: controlRuns.length > 0 ? await match(controlRuns, true) : undefined,
  };
}
