import { posix } from 'node:path';
import type { Finding } from '../model/finding.js';
import { InputError } from '../model/input-error.js';
import { plural } from '../model/phrases.js';
import type { RequirementsFile, SpecSource } from '../model/requirement.js';
import type { Project, Spec } from '../project/project.js';
import { readRequirements } from '../project/requirements-file.js';
import { extractPages, type Extraction, type ExtractWarning } from './extract-pages.js';
import { optionProblems } from './option-problems.js';
import { readSpecInput, type SpecInput } from './spec-pages.js';

export interface ExtractedSpec {
  file: RequirementsFile;
  /** Their `file` is relative to the project's root. */
  warnings: ExtractWarning[];
  /** One for each `extra` whose quote left the spec. `file` then lacks that requirement, and is not to be stored. */
  findings: Finding[];
}

function noRequirements(spec: Spec, { pages, setAside }: Extraction): InputError {
  if (pages.length === 0) {
    const remedy = 'Pages end in .md, .markdown, .mdx or .txt. Check the path, and any include and exclude.';
    return new InputError('The spec has no pages.', { file: spec.location, remedy });
  }
  const mentions =
    setAside.length > 0 ? ` (${plural(setAside.length, 'key word')} in code, quotations and the like)` : '';
  return new InputError(`The spec has no requirements in its ${plural(pages.length, 'page')}${mentions}.`, {
    file: spec.location,
    remedy: setAside.some(({ why }) => why === 'informative')
      ? 'The informative headings leave out every requirement. Narrow them.'
      : 'Check the path. If the spec writes "must" in lower case, configure keywords: { lowerCase: true }.',
  });
}

/** The requirements file for pages that are already in memory. */
export async function extractFrom(
  root: string,
  spec: Spec,
  { folder, pages, lock, previous }: SpecInput,
  onProgress?: (step: string) => void,
): Promise<ExtractedSpec> {
  const headings: string[] = [];
  const extraction = await extractPages(pages, { ...spec, onProgress, onHeading: (text) => headings.push(text) }).catch(
    (error: unknown) => {
      if (!(error instanceof InputError) || !error.file) throw error;
      throw new InputError(error.message, { ...error, file: posix.join(folder, error.file) });
    },
  );
  const { requirements, setAside, warnings } = extraction;
  const problems = optionProblems(root, spec, extraction, headings);
  if (requirements.length === 0 && problems.findings.length === 0) throw noRequirements(spec, extraction);
  const origin = lock
    ? { repo: lock.repo, ref: lock.ref, commit: lock.commit, path: lock.path }
    : { dir: spec.dir && spec.location.normalize() };
  const source: SpecSource = { ...origin, pages: extraction.pages };
  const history = previous
    ? (await import('../changes/retire.js')).nextHistory(previous, { requirements, source })
    : { retired: [] };
  return {
    file: { version: 1, spec: spec.name, source, requirements, setAside, ...history },
    warnings: [
      ...problems.warnings,
      ...warnings.map((warning) => ({ ...warning, file: posix.join(folder, warning.file) })),
    ],
    findings: problems.findings,
  };
}

/** What `extract` would write for a configured spec. */
export async function extractSpec(
  project: Project,
  spec: Spec,
  onProgress?: (step: string) => void,
): Promise<ExtractedSpec> {
  const input = { ...readSpecInput(project, spec), previous: readRequirements(project, spec) };
  const extracted = await extractFrom(project.root, spec, input, onProgress);
  const [lost] = extracted.findings;
  if (lost) throw new InputError(lost.message, lost);
  return extracted;
}
