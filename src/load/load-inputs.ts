import { statSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { parseBaseline, readBaseline } from '../check/baseline-file.js';
import { buildMatrix } from '../check/build-matrix.js';
import type { CheckInputs } from '../check/model.js';
import { currentRequirements } from '../extract/current.js';
import type { RevisionInputs, SpecInputs } from '../links/spec-inputs.js';
import { loadGuide } from '../mapping/guide.js';
import { readMapping } from '../mapping/read-mapping.js';
import type { Finding } from '../model/finding.js';
import type { Matrix } from '../model/matrix.js';
import type { RequirementsFile } from '../model/requirement.js';
import { verifyPin } from '../pin/verify.js';
import { BASELINE_FILE } from '../project/layout.js';
import { isPinned, specKey, specsByName, type Project, type Spec } from '../project/project.js';
import { readRequirements } from '../project/requirements-file.js';
import { configuredControls, controlOf, controlWithoutResults } from '../results/controls.js';
import type { ResultSource } from '../results/sources.js';
import {
  fitShipped,
  inspectSuites,
  loadSuiteChecks,
  mappingsOfRuns,
  publishedRevisions,
  shippedMappings,
  suiteOf,
} from '../suites/index.js';
import { findTests } from '../tests/find.js';
import { loadCode } from './load-code.js';
import type { Overlay } from './overlay.js';
import { mergeRevisions } from './revisions.js';

export interface CheckOptions {
  /** Fail on a MUST or MUST NOT that nothing checks, whatever the baseline and `check.levels` allow. */
  failOnMustGap?: boolean;
  results?: ResultSource[];
  /** Results against subjects that are broken on purpose. By default, the configured ones whenever there are results. */
  controls?: ResultSource[];
  onProgress?: (step: string) => void;
}

/** The requirements of a spec. Without `unread`, its files were not searched. */
export interface SpecRequirements {
  file?: RequirementsFile;
  findings: Finding[];
  unread?: Finding[];
}

export interface LoadOptions extends CheckOptions {
  /** What a command has worked out and not saved. It stands in for what is on disk. */
  overlay?: Overlay;
}

/** Pages that differ from the lock are not the spec, so the stored requirements stand in for them. */
async function loadRequirements(
  project: Project,
  spec: Spec,
  onProgress: CheckOptions['onProgress'],
): Promise<SpecRequirements> {
  const mismatches = isPinned(spec) ? verifyPin(project, spec) : [];
  if (mismatches.length > 0) return { file: readRequirements(project, spec), findings: mismatches };
  return currentRequirements(project, spec, onProgress);
}

function folderOf({ root }: Project, { location }: Spec): string {
  return statSync(resolve(root, location), { throwIfNoEntry: false })?.isFile() ? posix.dirname(location) : location;
}

/** A reference that is written twice is listed twice. */
function referencesIn(specs: SpecInputs[]): string[] {
  const references: string[] = [];
  for (const { mapping } of specs)
    [...mapping.entries, ...mapping.rules].forEach(({ tests }) => tests?.forEach(({ ref }) => references.push(ref)));
  return references;
}

export function controlSources(project: Project, { results = [], controls }: CheckOptions): ResultSource[] {
  return controls ?? (results.length > 0 ? configuredControls(project) : []);
}

/** One spec with all its revisions. `findings` are those of its pins and requirements files. */
export async function loadSpec(
  project: Project,
  own: Spec[],
  { overlay, onProgress }: LoadOptions,
): Promise<SpecInputs & { findings: Finding[] }> {
  const spec = own.at(-1) as Spec;
  const mapping = overlay?.mapping(project, spec) ?? (await readMapping(project, spec));
  const revisions: (RevisionInputs & SpecRequirements)[] = [];
  const shipped: SpecInputs['shipped'] = [];
  for (const one of own) {
    const loaded = overlay?.requirements.get(specKey(one)) ?? (await loadRequirements(project, one, onProgress));
    overlay?.requirements.set(specKey(one), loaded);
    const guide = await loadGuide(project.root, one, own.length);
    revisions.push({ ...loaded, name: one.revision ?? '', spec: one, folder: folderOf(project, one), guide });
    shipped.push(...(await shippedMappings(project, one)));
  }
  const findings = revisions.flatMap(({ name, findings, unread = [] }) =>
    [...findings, ...unread].map((finding) => ({ ...finding, spec: spec.name, ...(name && { revisions: [name] }) })),
  );
  const names = own.flatMap(({ revision }) => revision ?? []);
  return {
    spec,
    folder: folderOf(project, spec),
    ...(names.length > 0 ? { revisions, file: mergeRevisions(revisions) } : { file: revisions[0]?.file }),
    knownRevisions: { kept: names, published: publishedRevisions(names) },
    mapping,
    shipped,
    guide: revisions.at(-1)?.guide,
    findings,
    filesSearched: revisions.every(({ unread }) => unread !== undefined),
  };
}

/** Reads all that the check depends on, writing nothing but the cache. */
export async function readInputs(project: Project, options: LoadOptions): Promise<CheckInputs> {
  const { failOnMustGap, results = [], onProgress, overlay } = options;
  const controls = controlSources(project, options);
  if (controls.length > 0 && results.length === 0) throw controlWithoutResults();
  const baseline = overlay ? parseBaseline(overlay.read(BASELINE_FILE)).items : readBaseline(project);
  const specs: (SpecInputs & { findings: Finding[] })[] = [];
  for (const own of specsByName(project)) specs.push(await loadSpec(project, own, options));
  const cited = referencesIn(specs);
  const { duvet } = project.config;
  const citations = duvet && (await (await import('../links/duvet/citations.js')).readCitations(project, duvet, specs));
  const search = { citedBy: cited.filter((ref) => !suiteOf(ref)), alsoIn: citations?.testFiles, onProgress };
  const found =
    results.length > 0
      ? await (await import('../results/observe.js')).observeTests(project, results, search, controls)
      : { ...(overlay?.tests ?? (await findTests(project, search))), results: undefined, controlled: undefined };
  const runs = found.results?.runs ?? [];
  const suites = await loadSuiteChecks(project, runs);
  for (const inputs of specs) {
    const kept = inputs.revisions?.map(({ spec }) => spec) ?? [inputs.spec];
    inputs.shipped = await fitShipped(inputs.shipped, kept, suites);
    for (const one of kept) inputs.shipped.push(...(await mappingsOfRuns(project, one, runs)));
  }
  const code = overlay?.code ?? (await loadCode(project));
  return {
    title: project.config.title,
    specs,
    axes: Object.entries(project.config.axes ?? {}).map(([name, { values, required = false }]) => ({
      name,
      values,
      required,
    })),
    tests: found.tests,
    cited: citations?.link(found.tests),
    code: code.code,
    results: found.results,
    controls: found.controlled && {
      matched: found.controlled,
      controls: found.controlled.runs.map(({ label }) => controlOf(project, label)),
    },
    findings: [
      ...specs.flatMap(({ findings }) => findings),
      ...(await inspectSuites(project, cited)),
      ...found.findings,
      ...code.findings,
    ],
    suites,
    baseline,
    levels: project.config.check.levels,
    failOnMustGap,
  };
}

/** The check fails when `summary.errors` is above 0. */
export async function checkProject(project: Project, options: LoadOptions = {}): Promise<Matrix> {
  return buildMatrix(await readInputs(project, options));
}
