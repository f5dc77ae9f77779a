import { resolve } from 'node:path';
import { rememberUpToDate } from '../../extract/current.js';
import { extractFrom, type ExtractedSpec } from '../../extract/extract-spec.js';
import { outOfDate } from '../../extract/out-of-date.js';
import { readSpecInput, readSpecPages, type SpecInput } from '../../extract/spec-pages.js';
import { asOnDisk, relativePath } from '../../files/paths.js';
import { readTextIfExists } from '../../files/read.js';
import { formatJson, writeAtomically } from '../../files/write.js';
import type { Finding } from '../../model/finding.js';
import { InputError } from '../../model/input-error.js';
import type { RequirementsFile } from '../../model/requirement.js';
import { verifyPin } from '../../pin/verify.js';
import { SPEC_NAME } from '../../project/config.js';
import { requirementsFile } from '../../project/layout.js';
import { findSpec, isPinned, loadProject, type Project, type Spec } from '../../project/project.js';
import { parseRequirements } from '../../project/requirements-file.js';
import { EXIT, printJson, type ExitStatus, type Io } from '../io.js';
import { printExtraction, printProblems } from '../print-extraction.js';
import { withProgress } from '../progress.js';

interface Options {
  check?: boolean;
  out?: string;
  spec?: string;
  exclude?: string[];
  name?: string;
  explain?: boolean;
  json?: boolean;
}

interface Job {
  root: string;
  spec: Spec;
  /** Absent with `--spec`. */
  project?: Project;
  /** The requirements file, relative to `root`. Absent when the result is only printed. */
  out?: string;
}

function jobsFor(io: Io, options: Options): Job[] {
  const out = (root: string): string | undefined => options.out && relativePath(root, resolve(io.cwd, options.out));
  if (options.spec !== undefined) {
    const { name = 'spec', exclude } = options;
    if (!SPEC_NAME.test(name))
      throw new InputError(`"${name}" cannot start an id.`, { remedy: 'Use letters, digits and dashes.' });
    if (options.check && !options.out)
      throw new InputError('--check has no file to compare.', { remedy: 'Name it with --out.' });
    return [
      {
        root: io.cwd,
        spec: { name, exclude, location: asOnDisk(io.cwd, options.spec.replaceAll('\\', '/')) },
        out: out(io.cwd),
      },
    ];
  }
  if (options.exclude)
    throw new InputError('--exclude goes with --spec.', { remedy: 'For a configured spec, set its exclude.' });
  const project = loadProject(io.cwd);
  const specs = options.name === undefined ? project.specs : [findSpec(project, options.name)];
  if (options.out && specs.length > 1)
    throw new InputError('--out takes one spec.', { remedy: 'Choose it with --name.' });
  return specs.map((spec) => ({
    root: project.root,
    spec,
    project,
    out: out(project.root) ?? requirementsFile(spec.name),
  }));
}

/** The file to replace. One that cannot be read is left alone, since its retired ids exist nowhere else. */
function readPrevious({ root, out }: Job): RequirementsFile | undefined {
  if (out === undefined) return undefined;
  const text = readTextIfExists(resolve(root, out), out);
  try {
    return text === undefined ? undefined : parseRequirements(text, out);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const remedy =
      'It was left as it is. Restore it from version control, or delete it to start without its retired ids.';
    throw new InputError(`This is not a readable requirements file. ${error.message}`, { ...error, remedy });
  }
}

export async function run(io: Io, options: Options): Promise<ExitStatus> {
  const jobs = jobsFor(io, options);
  const root = jobs[0]?.root ?? io.cwd;
  const findings: Finding[] = jobs.flatMap(({ project, spec }) =>
    project && isPinned(spec) ? verifyPin(project, spec) : [],
  );
  const done: (Job & ExtractedSpec & { input: SpecInput })[] = [];
  // Every spec is extracted before any is written, so that an error leaves all files as they were.
  for (const job of findings.length > 0 ? [] : jobs) {
    const pages = job.project ? readSpecInput(job.project, job.spec) : readSpecPages(root, job.spec);
    const input = { ...pages, previous: readPrevious(job) };
    done.push({ ...job, input, ...(await withProgress(io, (step) => extractFrom(root, job.spec, input, step))) });
  }

  findings.push(...done.flatMap((job) => job.findings));
  const mayWrite = !options.check && findings.length === 0;
  for (const { project, spec, out, input, file, warnings, findings: lost } of done) {
    const stale = out === undefined ? undefined : outOfDate(out, input.previous, file);
    if (stale && options.check && lost.length === 0) findings.push(stale);
    if (stale && out !== undefined && mayWrite) {
      const text = formatJson(file);
      writeAtomically(resolve(root, out), text, out);
      if (project) rememberUpToDate(project, spec, input, text);
    }
    const unwritten = options.check ? 'out of date' : 'not written';
    const state = !stale && lost.length === 0 ? 'up to date' : mayWrite ? 'written' : unwritten;
    printExtraction(io, root, { file, warnings, folder: input.folder, out, state }, options);
  }
  if (!options.json) printProblems(io, root, findings);
  else if (done.length === 1 && done[0])
    printJson(io, { ...done[0].file, ...((options.check || findings.length > 0) && { findings }) });
  else printJson(io, { version: 1, specs: done.map(({ file }) => file), findings });
  return findings.length > 0 ? EXIT.findings : EXIT.clean;
}
