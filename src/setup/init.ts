import { readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { formatBaseline, parseBaseline } from '../check/baseline-file.js';
import { nextBaseline } from '../check/baseline.js';
import { extractSpec, type ExtractedSpec } from '../extract/extract-spec.js';
import { fittingOptions, type FittingOption } from '../extract/fitting-options.js';
import { holdsProject } from '../extract/local-files.js';
import { proposeLocalInclude, readSpecInput } from '../extract/spec-pages.js';
import { countKeywords, excludedFiles, type ExcludedFile } from '../extract/unread.js';
import { commitChanges, type ProjectChange } from '../files/commit.js';
import { gitText } from '../files/git.js';
import { hasCredentials } from '../files/url.js';
import { formatJson } from '../files/write.js';
import { checkProject } from '../load/load-inputs.js';
import { openOverlay, type Overlay } from '../load/overlay.js';
import { mergeRevisions } from '../load/revisions.js';
import { factsOf } from '../mapping/guide.js';
import { newMapping } from '../mapping/new-mapping.js';
import { addAll } from '../model/collections.js';
import type { Finding } from '../model/finding.js';
import { InputError } from '../model/input-error.js';
import { plural } from '../model/phrases.js';
import type { RequirementsFile } from '../model/requirement.js';
import { fetchPin } from '../pin/fetch-pin.js';
import type { GitOptions } from '../pin/git.js';
import { pinChanges } from '../pin/pin-changes.js';
import { withoutCredentials, type Pin } from '../pin/source.js';
import {
  BASELINE_FILE,
  CONFIG_FILE,
  lockFile,
  mappingFile,
  mappingFolder,
  requirementsFile,
} from '../project/layout.js';
import {
  findSpec,
  findSpecs,
  isPinned,
  projectFrom,
  specKey,
  type PinnedSpec,
  type Project,
  type Spec,
} from '../project/project.js';
import { publishedRevisions, shippedMappings, SUITES, type SuiteFlags } from '../suites/index.js';
import { findTests } from '../tests/find.js';
import { withSpec } from './edit-config.js';
import { CREDENTIALS_NOT_SAVED, extractPin, pinnedPages } from './fetch-revision.js';
import { newConfig, specSettings } from './new-config.js';
import { leavingNoCache, newFile, refuseExisting } from './new-files.js';
import { newSpec, type NewSpec, type SpecRequest } from './new-spec.js';
import { proposeAxes, type Proposal } from './propose-axes.js';
import { repositoryChanges, type Addition } from './repository-files.js';
import { versionIn } from './revision-names.js';
import { proposeTags } from './propose-tags.js';
import { applyRules, chosenNames, guideFor, rulesFor, type RuleCount, type Scope } from './scope.js';
import { unknownWrappers } from './unknown-wrappers.js';

export interface InitOptions extends GitOptions {
  /** Whether the comments of the mapping quote each sentence. */
  sentences: boolean;
  suiteFlags?: SuiteFlags;
  scope?: Scope;
  /** The project in the same folder that the spec is added to. */
  into?: Project;
}

export interface InitResult {
  spec: string;
  commit?: string;
  download?: string;
  sha256?: string;
  /** With several. `requirements` then counts each sentence once. */
  revisions?: { name: string; commit?: string; requirements: number }[];
  /** What the tests seem to vary over, and the other revisions that they name. It is in the configuration as comments. */
  proposed?: Proposal;
  pages: number;
  requirements: number;
  tests: number;
  /** With a suite's flag: how many requirements the shipped mappings reach, and what they tie them to. */
  shipped?: number;
  testedBy: string[];
  /** With a scope: the rules that were written. */
  rules?: RuleCount[];
  /** With rules: how many requirements got a stub. */
  open?: number;
  baselined: number;
  /** What was written, relative to the root. */
  files: string[];
  /** What the files of git and the formatters gained, or still need. */
  additions?: Addition[];
  warnings: string[];
  /** The `unread-page` findings, which the baseline accepts. */
  unread: Finding[];
  excluded: ExcludedFile[];
  /** The options of `keywords` that the spec needs, which are in the configuration. */
  turnedOn: FittingOption[];
  /** What a check finds now, beyond the baseline. */
  findings: Finding[];
}

export function titleOf(root: string): string {
  try {
    const { name } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')) as { name?: unknown };
    if (typeof name === 'string' && name !== '') return name;
  } catch {
    // Not every project is a package.
  }
  return basename(root) || 'Implementation';
}

/** What `init` will write and tell, as far as it is worked out. */
interface Plan {
  root: string;
  files: string[];
  changes: ProjectChange[];
  warnings: string[];
}

function create({ root, files }: Plan, file: string, content: string): ProjectChange {
  if (!files.includes(file)) files.push(file);
  return newFile(root, file, content);
}

/** For each revision, its pin, or nothing for a folder on disk. */
async function fetchPins(project: Project, wanted: NewSpec, options: InitOptions): Promise<(Pin | undefined)[]> {
  // The configuration has these without their credentials.
  const { repo = '', download } = wanted.spec;
  const asGiven = (spec: PinnedSpec): PinnedSpec => (download ? { ...spec, download } : { ...spec, repo });
  const pins: (Pin | undefined)[] = [];
  for (const spec of findSpecs(project, wanted.name))
    pins.push(isPinned(spec) ? await fetchPin(project.root, asGiven(spec), { ...options, countKeywords }) : undefined);
  return pins;
}

/** Extracts each revision, and plans its pages, lock and requirements. */
async function planRequirements(
  plan: Plan,
  project: Project,
  { name, spec: { repo = '', download } }: NewSpec,
  pins: (Pin | undefined)[],
  options: InitOptions,
): Promise<Map<Spec, ExtractedSpec>> {
  const { root, files, changes, warnings } = plan;
  const read = new Map<Spec, ExtractedSpec>();
  for (const [at, spec] of findSpecs(project, name).entries()) {
    const [key, pin] = [specKey(spec), pins[at]];
    if (pin) {
      files.push(`${spec.location}/`);
      create(plan, lockFile(key), formatJson(pin.lock));
      changes.push(...pinChanges(root, key, pin).changes);
      warnings.push(...pin.warnings);
      if (download && hasCredentials(download)) warnings.push(CREDENTIALS_NOT_SAVED);
      if (withoutCredentials(repo) !== repo) {
        warnings.push('The credentials in the URL were not saved. Give them to git through a credential helper.');
      }
    }
    const extracted = await (pin
      ? extractPin(root, spec, pin, options)
      : extractSpec(project, spec, options.onProgress));
    read.set(spec, extracted);
    addAll(
      warnings,
      extracted.warnings.filter(({ about }) => !about).map(({ file, line, message }) => `${file}:${line}: ${message}`),
    );
    if (!pin && holdsProject(root, resolve(root, spec.location))) {
      warnings.push(
        'The spec is the whole project, so source code and ignored files are not searched for key words. Give dir a narrower folder if you can.',
      );
    }
    changes.push(create(plan, requirementsFile(key), formatJson(extracted.file)));
  }
  return read;
}

interface Stubs {
  file: string;
  text: string;
}

/** Plans the mapping: the guide's rules, and a stub for each sentence that no rule or shipped mapping reaches. */
async function planMapping(
  plan: Plan,
  project: Project,
  read: Map<Spec, ExtractedSpec>,
  {
    name,
    guide,
    offered,
  }: { name: string; guide: Awaited<ReturnType<typeof guideFor>>; offered: ReturnType<typeof rulesFor> },
  options: InitOptions,
): Promise<{ merged: RequirementsFile; stubs: Stubs; counts: { rules: RuleCount[]; open: number; shipped?: number } }> {
  const revisions = [...read].map(([spec, { file }]) => ({
    name: spec.revision ?? '',
    spec,
    folder: spec.location,
    file,
    guide,
  }));
  const merged = mergeRevisions(revisions) as RequirementsFile;
  const { requirements } = merged;
  const { useful, ruled, rules } = applyRules(offered, merged, revisions);
  const unknown = offered.length > 0 ? requirements.filter((one) => !factsOf(guide, one)).length : 0;
  if (unknown > 0) plan.warnings.push(`The guide does not know ${plural(unknown, 'sentence')}, so no rule takes them.`);
  const shipped = new Set<string>();
  for (const spec of read.keys())
    for (const { entries } of await shippedMappings(project, spec)) for (const { id } of entries) shipped.add(id);
  const unmapped = requirements.filter(({ id }) => !shipped.has(id) && !ruled.has(id));
  const stubs = {
    file: mappingFile(name),
    text: newMapping(unmapped, { sentences: options.sentences && project.config.mapping.sentences }, useful),
  };
  plan.changes.push(create(plan, stubs.file, stubs.text));
  const reached = shipped.size > 0 ? requirements.length - unmapped.length - ruled.size : undefined;
  return { merged, stubs, counts: { rules, open: unmapped.length, shipped: reached } };
}

type FoundTests = NonNullable<Overlay['tests']>;

/** The tests, what they seem to vary over, and advice on finding more of them. */
async function surveyTests(
  project: Project,
  wanted: NewSpec,
  { into }: InitOptions,
): Promise<{ tests: FoundTests; proposed: Proposal; advice: string[] }> {
  const { root } = project;
  const { tests, files: searched, findings: problems } = await findTests(project);
  const unreadable = new Set(problems.map(({ file }) => file));
  const readable = searched.filter((file) => !unreadable.has(file));
  const advice = [...unknownWrappers(root, readable, tests), ...proposeTags(root, readable)];
  const kept = findSpecs(project, wanted.name).flatMap(({ revision, path }) => revision ?? versionIn(path) ?? []);
  const vocabulary = SUITES.flatMap((suite) => suite.axesOf(wanted));
  const seen = proposeAxes(root, readable, vocabulary, vocabulary.length > 0 ? publishedRevisions(kept) : []);
  const proposed = {
    axes: into ? [] : seen.axes,
    revisions: seen.revisions.filter((revision) => !kept.includes(revision)),
  };
  return { tests: { tests, findings: problems }, proposed, advice };
}

interface Unsaved {
  read: Map<Spec, ExtractedSpec>;
  requirements: RequirementsFile['requirements'];
  unread: Finding[];
  stubs: Stubs;
  tests: FoundTests;
}

/** The text of a baseline that accepts what the new spec leaves open. `earlier` is that of the project that it is added to. */
async function firstBaseline(
  project: Project,
  { read, requirements, unread, stubs, tests }: Unsaved,
  earlier?: ReturnType<typeof parseBaseline>,
): Promise<string> {
  const overlay = { ...openOverlay(project.root), tests };
  for (const [spec, extracted] of read) overlay.requirements.set(specKey(spec), extracted);
  overlay.write(stubs.file, stubs.text);
  const { $schema, items } = earlier ?? parseBaseline(undefined);
  if (!earlier) overlay.write(BASELINE_FILE, formatBaseline([]));
  const first = await checkProject(project, { overlay });
  // What was failing before a spec was added goes on failing.
  const ids = new Set(requirements.map(({ id }) => id));
  const isOwn = ({ id, code, file }: Finding): boolean =>
    !earlier || ids.has(id ?? '') || unread.some((one) => one.code === code && one.file === file);
  const { accepted } = nextBaseline(items, { findings: first.findings.filter(isOwn), baselined: [] });
  return formatBaseline(accepted, $schema, first.requirements);
}

function warnOfIgnored(root: string, files: string[]): string[] {
  // The pages of a pin may be ignored, since `pin` restores them.
  const toCommit = files.filter((file) => /\.json5?$/.test(file));
  const ignored = gitText(root, ['check-ignore', '--', ...toCommit])?.split('\n');
  if (!ignored) return [];
  return [
    `Git ignores ${ignored.join(', ')}, which you need to commit. \`git check-ignore -v ${ignored[0]}\` names the rule.`,
  ];
}

async function setUp(root: string, wanted: NewSpec, options: InitOptions): Promise<InitResult> {
  const { name } = wanted;
  const { scope = {}, into } = options;
  const edited = openOverlay(root);
  const oldConfig = into && edited.read(CONFIG_FILE);
  const guide = await guideFor(root, wanted);
  const offered = rulesFor(guide, scope);
  const roles = guide && scope.role && chosenNames(guide, 'role', scope.role);
  const suites = SUITES.flatMap((suite) => suite.setUp(wanted, { ...options.suiteFlags, roles }) ?? []);
  const configWith = (fitting: FittingOption[], proposal?: Proposal): string =>
    oldConfig === undefined
      ? newConfig(titleOf(root), wanted, options.sentences, suites, fitting, proposal)
      : withSpec(
          oldConfig,
          name,
          specSettings(wanted, fitting).replace(/^ {6}/gm, '').trimEnd().split('\n'),
          suites.map(({ config }) => config),
        );
  let project = projectFrom(root, configWith([]));
  let pins = await fetchPins(project, wanted, options);
  // The revisions share these options, so that a sentence is read alike in each.
  const [newest, newestPin] = [findSpec(project, name), pins.at(-1)];
  const isOpen = !wanted.spec.include?.length && !wanted.revisions;
  const include = isOpen && (newestPin ? newestPin.proposeInclude?.() : proposeLocalInclude(root, newest));
  if (include) return setUp(root, { ...wanted, spec: { ...wanted.spec, include } }, options);
  const turnedOn = await fittingOptions(
    newestPin ? pinnedPages(newest, newestPin) : readSpecInput(project, newest).pages,
    newest,
  );
  project = projectFrom(root, configWith(turnedOn));
  // The lock counts the key words of the files that are not read, and there are now more.
  if (findSpec(project, name).keywords?.lowerCase && !wanted.spec.download)
    pins = await fetchPins(project, wanted, options);

  const plan: Plan = { root, files: [CONFIG_FILE], warnings: [], changes: [] };
  const { files, warnings, changes } = plan;
  const read = await planRequirements(plan, project, wanted, pins, options);
  const { merged, stubs, counts } = await planMapping(plan, project, read, { name, guide, offered }, options);
  const { requirements, source } = merged;

  options.onProgress?.('Finding the tests');
  const { tests, proposed, advice } = await surveyTests(project, wanted, options);
  warnings.push(...advice);
  const configText = configWith(turnedOn, proposed);
  const unread = [...read.values()].flatMap((one) => one.unread);
  const earlier = into && parseBaseline(edited.read(BASELINE_FILE));
  const baseline = await firstBaseline(project, { read, stubs, tests, requirements, unread }, earlier);
  if (into) {
    edited.write(BASELINE_FILE, baseline);
    edited.write(CONFIG_FILE, configText);
    files.push(BASELINE_FILE);
  } else changes.push(create(plan, BASELINE_FILE, baseline));
  const { changes: edits, additions } = repositoryChanges(project);
  // The configuration comes last, since it marks the folder as set up.
  commitChanges(root, [...changes, ...edits, ...(into ? edited.changes() : [create(plan, CONFIG_FILE, configText)])]);

  warnings.push(...warnOfIgnored(root, files));
  const { baselined, findings } = await checkProject(project, {});
  return {
    spec: name,
    commit: source.commit,
    download: source.download,
    sha256: source.sha256,
    revisions:
      wanted.revisions &&
      [...read].map(([{ revision = '' }, { file }]) => ({
        name: revision,
        commit: file.source.commit,
        requirements: file.requirements.length,
      })),
    proposed: proposed.axes.length + proposed.revisions.length > 0 ? proposed : undefined,
    pages: source.pages.length,
    requirements: requirements.length,
    tests: tests.tests.length,
    shipped: counts.shipped,
    testedBy: suites.map(({ testedBy }) => testedBy),
    ...(counts.rules.length > 0 && { rules: counts.rules, open: counts.open }),
    baselined: baselined.length,
    files,
    ...(additions.length > 0 && { additions }),
    warnings: [...new Set(warnings)],
    unread,
    turnedOn,
    excluded: findSpecs(project, name).flatMap((spec) =>
      excludedFiles(spec, spec.location, readSpecInput(project, spec).otherFiles(true)),
    ),
    findings,
  };
}

/** Sets up a project in `root`, or adds a spec to one. It overwrites nothing, and when it fails it leaves nothing behind. */
export async function initProject(root: string, request: SpecRequest, options: InitOptions): Promise<InitResult> {
  const wanted = newSpec(root, request);
  const taken = options.into?.specs.find(({ name }) => name.toLowerCase() === wanted.name.toLowerCase());
  if (taken) {
    throw new InputError(`There is already a spec "${taken.name}".`, {
      file: CONFIG_FILE,
      remedy: 'Give --name another name. For another revision of it, run `spec-matrix upgrade` with --keep.',
    });
  }
  refuseExisting(root, [...(options.into ? [] : [CONFIG_FILE]), mappingFolder(wanted.name)]);
  return leavingNoCache(root, () => setUp(root, wanted, options));
}
