import { join, posix } from 'node:path';
import { locate } from '../files/json5-tree.js';
import { readTextIfExists } from '../files/read.js';
import { InputError } from '../model/input-error.js';
import { plural, shorten } from '../model/phrases.js';
import type { RequirementsFile, SpecSource } from '../model/requirement.js';
import { CONFIG_FILE } from '../project/layout.js';
import type { Project, Spec } from '../project/project.js';
import { readRequirements } from '../project/requirements-file.js';
import { extractPages, type Extraction, type ExtractWarning } from './extract-pages.js';
import { readSpecInput, type SpecInput } from './spec-pages.js';

export interface ExtractedSpec {
  file: RequirementsFile;
  /** Their `file` is relative to the project's root. */
  warnings: ExtractWarning[];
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
    remedy: 'Check the path. If the spec writes "must" in lower case, configure keywords: { lowerCase: true }.',
  });
}

function quoteIsGone(root: string, spec: Spec, index: number): InputError {
  const config = readTextIfExists(join(root, CONFIG_FILE), CONFIG_FILE);
  return new InputError(
    `No sentence of "${spec.name}" holds the extra quote "${shorten(spec.extra?.[index]?.quote ?? '', 80)}".`,
    {
      file: CONFIG_FILE,
      ...(config && locate(config, ['specs', spec.name, 'extra', index])),
      remedy: 'Quote one sentence as the spec has it now, or remove this extra.',
    },
  );
}

/** The requirements file for pages that are already in memory. */
export async function extractFrom(
  root: string,
  spec: Spec,
  { folder, pages, lock, previous }: SpecInput,
  onProgress?: (step: string) => void,
): Promise<ExtractedSpec> {
  const extraction = await extractPages(pages, { ...spec, onProgress });
  const { requirements, setAside, warnings, missingExtras } = extraction;
  if (missingExtras[0] !== undefined) throw quoteIsGone(root, spec, missingExtras[0]);
  if (requirements.length === 0) throw noRequirements(spec, extraction);
  const origin = lock
    ? { repo: lock.repo, ref: lock.ref, commit: lock.commit, path: lock.path }
    : { dir: spec.dir && spec.location };
  const source: SpecSource = { ...origin, pages: extraction.pages };
  return {
    file: { version: 1, spec: spec.name, source, requirements, setAside, retired: previous?.retired ?? [] },
    warnings: warnings.map((warning) => ({ ...warning, file: posix.join(folder, warning.file) })),
  };
}

/** What `extract` would write for a configured spec. */
export function extractSpec(project: Project, spec: Spec, onProgress?: (step: string) => void): Promise<ExtractedSpec> {
  const input = { ...readSpecInput(project, spec), previous: readRequirements(project, spec) };
  return extractFrom(project.root, spec, input, onProgress);
}
