import { updateBaseline } from '../../check/baseline-file.js';
import { plural } from '../../model/phrases.js';
import { BASELINE_FILE } from '../../project/layout.js';
import { loadProject } from '../../project/project.js';
import type { ExitStatus, Io } from '../io.js';
import { reportCheck, runCheck, runIdentifiedCheck, type CheckFlags } from '../run-check.js';

interface Options extends CheckFlags {
  updateBaseline?: boolean;
}

export async function run(io: Io, options: Options): Promise<ExitStatus> {
  const project = loadProject(io.cwd);
  if (options.updateBaseline) {
    // The baseline serves the plain check, so --fail-on-must-gap has no say in what it holds.
    const { accepted, added, removed } = updateBaseline(
      project,
      await runCheck(io, project, { ...options, failOnMustGap: false }),
    );
    const counts = `${plural(accepted.length, 'finding')}: ${added} added, ${removed} removed`;
    if (!options.json) io.stdout(`${BASELINE_FILE} now holds ${counts}.\n\n`);
  }
  const matrix = await (options.json ? runIdentifiedCheck : runCheck)(io, project, options);
  return reportCheck(io, project, matrix, options);
}
