import type { OptionValues } from '../cli/command.js';
import { layered, readShipped, type ShippedMapping } from '../mapping/shipped.js';
import type { Finding } from '../model/finding.js';
import type { Report, Run } from '../model/result.js';
import type { Test } from '../model/test.js';
import type { Project, Spec } from '../project/project.js';
import { mcp, type McpSummary } from './mcp/index.js';
import type { OutsideRunner, Suite, SuiteCheck } from './suite.js';

// The only place that names a suite. What follows the list repeats it where the core needs the exact types.
export const SUITES: Suite[] = [mcp];
export const SUITE_SETTINGS = { ...mcp.settings };
export const SUITE_COMMANDS = { ...mcp.commands };
export const SUITE_INIT_OPTIONS = [...mcp.initOptions] as const;
export type SuiteFlags = OptionValues<(typeof SUITE_INIT_OPTIONS)[number]>;
export type SuiteSummaries = McpSummary;

export const PRESETS = new Map(SUITES.flatMap(({ presets }) => [...presets]));
export const RUNNERS = SUITES.flatMap(({ runners }) => runners);

/** All published revisions of the spec that has any of these. A result may name one that the project does not keep. */
export function publishedRevisions(kept: string[]): string[] {
  const named = [...PRESETS].flatMap(([key, { name }]) =>
    key.startsWith(`${name}@`) ? { name, revision: key.slice(name.length + 1) } : [],
  );
  const specs = new Set(named.filter(({ revision }) => kept.includes(revision)).map(({ name }) => name));
  return named.filter(({ name }) => specs.has(name)).map(({ revision }) => revision);
}

/** What a project calls a published revision. One that it does not keep has its published name. */
export function revisionNames({ specs }: Project, published: string): string[] {
  const kept = specs.filter((spec) => SUITES.some((suite) => suite.revisionOf(spec) === published));
  return [...new Set([published, ...kept.flatMap(({ revision }) => revision ?? [])])];
}

export function suiteOf(ref: string): OutsideRunner | undefined {
  const colon = ref.indexOf(':');
  return colon === -1 ? undefined : RUNNERS.find(({ name }) => name === ref.slice(0, colon));
}

export function reportsOf({ name }: OutsideRunner, runs: Run[]): Report[] {
  return runs.flatMap(({ reports }) => reports).filter(({ format }) => format === name);
}

export async function shippedMappings(project: Project, spec: Spec): Promise<ShippedMapping[]> {
  const files = (await Promise.all(RUNNERS.flatMap((suite) => suite.shipped?.(project, spec) ?? []))).flat();
  return layered(await Promise.all(files.map((file) => readShipped(project, spec, file))));
}

/** Puts what the runs can back in place of the files that the project opted in to for these revisions of a spec. */
export async function fitShipped(
  shipped: ShippedMapping[],
  kept: Spec[],
  checks: SuiteCheck[],
): Promise<ShippedMapping[]> {
  const fitted = (await Promise.all(kept.flatMap((spec) => checks.map((check) => check.shipped(spec))))).flat();
  return [...shipped.filter(({ file }) => !fitted.some((one) => one.file === file)), ...fitted];
}

export async function mappingsOfRuns(project: Project, spec: Spec, runs: Run[]): Promise<ShippedMapping[]> {
  const mappings: ShippedMapping[] = [];
  for (const suite of RUNNERS) {
    const own = reportsOf(suite, runs);
    if (own.length > 0 && suite.shippedFor) mappings.push(...(await suite.shippedFor(project, spec, own)));
  }
  return mappings;
}

/** The known tests of each suite that is configured, or that `text` names. */
export function suiteTests(project: Project, text: string): Test[] {
  return RUNNERS.filter((suite) => !!suite.isConfigured?.(project) || text.includes(`${suite.name}:`)).flatMap(
    (suite) => suite.references().map((ref) => suite.testOf(ref)),
  );
}

/** Reads the output of outside suites among these absolute paths, and hands back the other paths. */
export async function takeSuiteOutput(
  root: string,
  paths: string[],
  project?: Project,
): Promise<{ reports: Report[]; rest: string[] }> {
  let taken = { reports: [] as Report[], rest: paths };
  for (const suite of RUNNERS) {
    const { reports, rest } = (await suite.reader()).take(root, taken.rest, project);
    taken = { reports: [...taken.reports, ...reports], rest };
  }
  return taken;
}

export async function inspectSuites(project: Project, cited: string[]): Promise<Finding[]> {
  const used = RUNNERS.filter(
    (suite) => !!suite.isConfigured?.(project) || cited.some((ref) => suiteOf(ref) === suite),
  );
  return (await Promise.all(used.flatMap((suite) => suite.inspect?.(project) ?? []))).flat();
}

export async function loadSuiteChecks(project: Project, runs: Run[]): Promise<SuiteCheck[]> {
  const checks = await Promise.all(SUITES.map((suite) => suite.loadCheck(project, runs)));
  return checks.filter((check) => check !== undefined);
}
