import { checkProject } from '../check/check-project.js';
import type { Matrix } from '../model/matrix.js';
import type { Project } from '../project/project.js';
import { configuredSources, parseSource, type ResultSource } from '../results/sources.js';
import { EXIT, printJson, type ExitStatus, type Io } from './io.js';
import { formatFindings } from './print-findings.js';
import { formatSummary } from './print-summary.js';
import { withProgress } from './progress.js';

/** The flags of every command that runs the check. */
export interface CheckFlags {
  failOnMustGap?: boolean;
  /** False for `--no-results`. */
  results?: string[] | false;
  /** False for `--no-control`. */
  control?: string[] | false;
  all?: boolean;
  json?: boolean;
}

export function resultSources(io: Io, project: Project, { results }: CheckFlags): ResultSource[] {
  return results === false ? [] : (results?.map((text) => parseSource(text, io.cwd)) ?? configuredSources(project));
}

export function runCheck(io: Io, project: Project, flags: CheckFlags): Promise<Matrix> {
  const results = resultSources(io, project, flags);
  const controls = flags.control === false ? [] : flags.control?.map((text) => parseSource(text, io.cwd));
  return withProgress(io, (onProgress) =>
    checkProject(project, { failOnMustGap: flags.failOnMustGap, results, controls, onProgress }),
  );
}

/** Prints the findings and the summary, or with `--json` the whole matrix. */
export function reportCheck(io: Io, project: Project, matrix: Matrix, { all = false, json }: CheckFlags): ExitStatus {
  if (json) printJson(io, matrix);
  else io.stdout(formatFindings(io, project.root, matrix, all) + formatSummary(io, matrix));
  return matrix.summary.errors > 0 ? EXIT.findings : EXIT.clean;
}
