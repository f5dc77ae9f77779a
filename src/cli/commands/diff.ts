import { loadProject } from '../../project/project.js';
import { diffProject } from '../../upkeep/diff.js';
import { EXIT, printJson, type ExitStatus, type Io } from '../io.js';
import { printChanges, type ReportFlags } from '../print-changes.js';
import { warnOfInputs } from '../print-warnings.js';
import { withProgress } from '../progress.js';

interface Options extends ReportFlags {
  base?: string;
}

export async function run(io: Io, options: Options, [spec]: string[]): Promise<ExitStatus> {
  const project = loadProject(io.cwd);
  const { specs, findings } = await withProgress(io, (onProgress) =>
    diffProject(project, { spec, base: options.base, cwd: io.cwd, onProgress }),
  );
  warnOfInputs(io, findings);
  if (options.format === 'json') printJson(io, { version: 1, specs });
  else printChanges(io, specs, options);
  return EXIT.clean;
}
