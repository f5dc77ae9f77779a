import { loadProject } from '../../project/project.js';
import { filesOf, showRequirement } from '../../search/show-requirement.js';
import { findId } from '../../upkeep/find-id.js';
import { EXIT, printJson, type ExitStatus, type Io } from '../io.js';
import { formatShown } from '../print-shown.js';
import { warnOfInputs } from '../print-warnings.js';
import { runCheck, type CheckFlags } from '../run-check.js';

export async function run(io: Io, options: CheckFlags, [text = '']: string[]): Promise<ExitStatus> {
  const project = loadProject(io.cwd);
  const matrix = await runCheck(io, project, { results: options.results ?? false });
  warnOfInputs(io, matrix.findings);
  const shown = showRequirement(project.root, matrix, findId(filesOf(matrix), text));
  if (options.json) printJson(io, { version: 1, ...shown });
  else io.stdout(formatShown(io, project.root, shown));
  return EXIT.clean;
}
