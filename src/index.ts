import { resolve } from 'node:path';
import { checkAndIdentify } from './attest/identify.js';
import type { Matrix } from './model/matrix.js';
import { loadProject } from './project/project.js';
import { writeProjectSite } from './report/site/write-site.js';
import { configuredSources, parseSource } from './results/sources.js';

export { extractPages } from './extract/extract-pages.js';
export { gradeMatrix, type Grade } from './grade/grade-matrix.js';
export { InputError } from './model/input-error.js';
export { renderMarkdown, type MarkdownOptions } from './report/markdown/render-markdown.js';

export type { Place, Status } from './model/entry.js';
export type { Finding, FindingCode } from './model/finding.js';
export type { Identity, Scenario } from './model/identity.js';
export type {
  CitedTest,
  Matrix,
  MatrixControl,
  MatrixRequirement,
  MatrixRun,
  MatrixSpec,
  Summary,
  Totals,
} from './model/matrix.js';
export type { Level, Page, Requirement, Retired, SetAside } from './model/requirement.js';
export type { Evidence } from './model/result.js';
export type { Outcome, TestMark } from './model/test.js';

export interface CheckFolderOptions {
  /** Fail on a MUST or MUST NOT gap, whatever the baseline or configuration allows. */
  failOnMustGap?: boolean;
  /** Test reports, each as `[LABEL=]GLOB` from `folder`. By default, the configured ones. */
  results?: string[];
  /** The same for subjects that are broken on purpose. */
  controls?: string[];
}

/**
 * Checks the project whose configuration is in `folder` or above it, as `spec-matrix check` does. Findings are in the
 * result, and it passed when `summary.errors` is 0. Unreadable input rejects with an `InputError`.
 */
export async function checkFolder(folder: string, options: CheckFolderOptions = {}): Promise<Matrix> {
  const project = loadProject(resolve(folder));
  const results = options.results?.map((text) => parseSource(text, resolve(folder))) ?? configuredSources(project);
  const controls = options.controls?.map((text) => parseSource(text, resolve(folder)));
  return (await checkAndIdentify(project, { ...options, results, controls })).matrix;
}

/**
 * Writes the site of the project in `folder` or above it, whatever the findings, and returns the names of its files.
 * `out` starts at `folder`, and is by default the configured one.
 */
export async function writeSite(folder: string, matrix: Matrix, { out }: { out?: string } = {}): Promise<string[]> {
  const project = loadProject(resolve(folder));
  return writeProjectSite(
    project,
    matrix,
    out === undefined ? resolve(project.root, project.config.site.out) : resolve(folder, out),
  );
}
