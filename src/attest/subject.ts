import { lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import JSON5 from 'json5';
import * as v from 'valibot';
import { gitBytes, gitText } from '../files/git.js';
import { relativePath } from '../files/paths.js';
import { decodeText, LINE_END, readText } from '../files/read.js';
import { chunksOf } from '../files/stream.js';
import { mappingFiles } from '../mapping/read-mapping.js';
import type { Finding } from '../model/finding.js';
import type { Scenario } from '../model/identity.js';
import { plural } from '../model/phrases.js';
import { BASELINE_FILE, CONFIG_FILE, lockFile, requirementsFile, SITE_MANIFEST_FILE } from '../project/layout.js';
import { isPinned, specKey, type Project } from '../project/project.js';
import { configuredControls } from '../results/controls.js';
import { freshness } from '../results/freshness.js';
import { configuredSources } from '../results/sources.js';
import { canonicalJson, digestOfSet, reportPaths } from './digest.js';
import { isAttestation } from './envelope.js';
import { historyLineSchema } from './history-line.js';

/** A file that differs from the commit. `path` is absolute, and `file` starts at the top of the repository. */
interface Difference {
  path: string;
  file: string;
  untracked: boolean;
}

const STATUS = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=none'];

/** For a file that may be gone or unreadable. The caller takes the doubt for a change. */
function orNothing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** What git shows as changed or untracked in the repository at `top`. There is no list when git fails. */
function differencesIn(top: string): Difference[] | undefined {
  const lines = gitBytes(top, ['--no-optional-locks', ...STATUS])
    ?.toString()
    .split('\0')
    .filter(Boolean);
  return lines?.map((line) => ({
    path: resolve(top, line.slice(3)),
    file: line.slice(3),
    untracked: line.startsWith('??'),
  }));
}

/** As git would store them, so that the line ends of a checkout do not count. */
function blobIds(top: string, files: string[]): string[] | undefined {
  if (files.length === 0) return [];
  const quote = (file: string): string => `"${file.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`;
  return gitText(top, ['hash-object', '--stdin-paths'], { input: files.map(quote).join('') })?.split('\n');
}

/** A folder in the list is a repository of its own, or has taken the place of a file, and then its files are listed. */
function stateOfFolder(path: string): unknown {
  if (!lstatSync(join(path, '.git'), { throwIfNoEntry: false })) return 'folder';
  const differences = differencesIn(path);
  const changes = differences && digestOfChanges(path, differences);
  return changes && { commit: gitText(path, ['rev-parse', 'HEAD']) ?? null, changes };
}

/** The digest of the names and contents of these files. There is none when one of them cannot be read. */
function digestOfChanges(top: string, differences: Difference[]): string | undefined {
  const states = new Map<string, unknown>();
  const plain: string[] = [];
  for (const { path, file } of differences) {
    const stats = orNothing(() => lstatSync(path));
    if (stats?.isFile()) plain.push(file);
    else if (stats?.isSymbolicLink()) states.set(file, { link: readlinkSync(path) });
    else states.set(file, stats?.isDirectory() ? stateOfFolder(path) : 'absent');
  }
  const ids = blobIds(top, plain);
  for (const [at, file] of plain.entries()) states.set(file, ids && { blob: ids[at] });
  return [...states.values()].includes(undefined) ? undefined : digestOfSet([...states]);
}

const MAX_ATTESTATION_BYTES = 1024 * 1024;

/** Spelt as git spells it, with the links among its folders followed. */
const realPath = (path: string): string =>
  orNothing(() => join(realpathSync.native(dirname(path)), basename(path))) ?? path;

function siteFiles(manifest: string): string[] {
  const listed = orNothing(() =>
    (JSON.parse(readText(manifest)) as { files: { file: string }[] }).files
      .filter(({ file }) => !file.includes('..'))
      .map(({ file }) => join(dirname(manifest), file)),
  );
  return listed ? [manifest, ...listed] : [];
}

const holdsAttestation = (path: string): boolean =>
  orNothing(() => {
    const stats = statSync(path);
    return stats.isFile() && stats.size < MAX_ATTESTATION_BYTES && isAttestation(readText(path));
  }) ?? false;

const isHistory = (text: string): boolean =>
  text.split(LINE_END).every((line) => line.trim() === '' || v.is(historyLineSchema, JSON.parse(line.trim())));

/** No setting names the file of `site --history`, so it is known by its lines. The commit must hold nothing else there. */
const holdsHistory = (path: string): boolean =>
  orNothing(() => {
    if (!lstatSync(path).isFile()) return false;
    const [start = ''] = chunksOf({ path, file: path });
    if (!/^\s*\{"version":1,"commit":/.test(start) || !isHistory(readText(path))) return false;
    const committed = gitBytes(dirname(path), ['cat-file', 'blob', `HEAD:./${basename(path)}`]);
    return !committed || isHistory(decodeText(committed, path));
  }) ?? false;

/** Leaves out what testing and spec-matrix itself leave in a tree: reports, sites, histories, the matrix and attestations. */
async function withoutByProducts(project: Project, all: Difference[], given: string[]): Promise<Difference[]> {
  if (all.length === 0) return all;
  const configured = [...configuredSources(project), ...configuredControls(project)];
  const found = await Promise.all(configured.map((source) => reportPaths(source).catch(() => [])));
  const root = realPath(join(project.root, '_'));
  // A folder of reports that holds the project would hide every new file.
  const reports = new Set([...given, ...found.flat()].map(realPath).filter((path) => !root.startsWith(path + sep)));
  const inReportFolder = (path: string): boolean =>
    path !== dirname(path) && (reports.has(dirname(path)) || inReportFolder(dirname(path)));
  const manifests = all.map(({ path }) => path).filter((path) => basename(path) === SITE_MANIFEST_FILE);
  const written = new Set([
    ...manifests.flatMap(siteFiles),
    realPath(resolve(project.root, project.config.matrix.out)),
  ]);
  return all.filter(
    ({ path, untracked }) =>
      !(
        reports.has(path) ||
        written.has(path) ||
        (untracked && inReportFolder(path)) ||
        holdsAttestation(path) ||
        holdsHistory(path)
      ),
  );
}

/** Every file that git tracks, in the whole repository and its submodules, but for spec-matrix's own. */
function trackedSources(project: Project): string[] {
  const top = gitText(project.root, ['rev-parse', '--show-toplevel']);
  if (!top) return [];
  const absolute = (file: string): string => realPath(resolve(project.root, file));
  // No test run depends on these, and the attestation judges them as they are now.
  const ofSpecs = project.specs.flatMap((spec) => [
    requirementsFile(specKey(spec)),
    lockFile(specKey(spec)),
    ...mappingFiles(project, spec),
  ]);
  const own = new Set([CONFIG_FILE, BASELINE_FILE, ...ofSpecs].map(absolute));
  const pins = project.specs.filter(isPinned).map(({ location }) => absolute(location) + sep);
  const tracked = gitBytes(top, ['ls-files', '-z', '--recurse-submodules'])?.toString().split('\0') ?? [];
  return [...new Set(tracked.filter(Boolean))]
    .map((file) => resolve(top, file))
    .filter((path) => !own.has(path) && !pins.some((pin) => path.startsWith(pin)));
}

/** A finding for each of these reports, given by absolute path, that is older than a tracked source. */
export async function staleReports(project: Project, reports: string[]): Promise<Finding[]> {
  if (reports.length === 0) return [];
  const root = resolve(realPath(resolve(project.root, '_')), '..');
  const sources = trackedSources(project);
  const changedAfter = freshness(root);
  const changes = [...new Set(reports)].map((report) => ({ report, changed: changedAfter(report, sources) }));
  // A site's files are known by its manifest, which need not have changed with them.
  const manifests = sources.filter((path) => basename(path) === SITE_MANIFEST_FILE);
  const suspects = [...new Set([...changes.flatMap(({ changed }) => changed), ...manifests])];
  // All that is in a folder of reports is a report, so each file is taken as git's untracked ones are.
  const differences = suspects.map((path) => ({ path, file: relativePath(root, path), untracked: true }));
  const names = new Map((await withoutByProducts(project, differences, reports)).map(({ path, file }) => [path, file]));
  return changes.flatMap(({ report, changed }): Finding[] => {
    const [first, ...others] = changed.flatMap((path) => names.get(path) ?? []);
    if (first === undefined) return [];
    const file = relativePath(project.root, report);
    const more = others.length > 0 ? ` and ${plural(others.length, 'more file')}` : '';
    const message = `${first}${more} changed after ${file} was written.`;
    return [{ code: 'stale-report', severity: 'error', message, remedy: 'Run the tests again.', file }];
  });
}

/** Whether a JSON5 file differs from the commit in nothing but comments and layout. */
function meansTheSame(top: string, { path, file }: Difference): boolean {
  const meaning = (text: string): string => canonicalJson(JSON5.parse(text));
  const committed = gitBytes(top, ['cat-file', 'blob', `HEAD:${file}`]);
  return (committed && orNothing(() => meaning(decodeText(committed, file)) === meaning(readText(path)))) ?? false;
}

/**
 * The commit under test, and the files that make its tree dirty. The whole repository counts, since the code under
 * test may lie outside the project's folder. `reports` are absolute paths.
 */
export async function readSubject(
  project: Project,
  reports: string[],
): Promise<{ subject: Scenario['subject']; changed: string[] }> {
  const { root } = project;
  const [commit, top] = gitText(root, ['rev-parse', 'HEAD', '--show-toplevel'])?.split('\n') ?? [];
  // The commit of a repository that ignores the project says nothing about it.
  if (!commit || !top || gitBytes(root, ['check-ignore', '--quiet', CONFIG_FILE]))
    return { subject: { commit: null, clean: null, changes: null }, changed: [] };
  const differences = differencesIn(top);
  if (!differences) return { subject: { commit, clean: false, changes: null }, changed: [] };

  const mappings = new Set(
    project.specs.flatMap((spec) => mappingFiles(project, spec)).map((file) => realPath(resolve(root, file))),
  );
  const dirty = (await withoutByProducts(project, differences, reports)).filter(
    (difference) => !(mappings.has(difference.path) && meansTheSame(top, difference)),
  );
  const clean = dirty.length === 0;
  // The scenario holds the meaning of a mapping, whose comments are to change nothing.
  const others = dirty.filter(({ path }) => !mappings.has(path));
  const changes = clean ? null : (digestOfChanges(top, others) ?? null);
  return { subject: { commit, clean, changes }, changed: dirty.map(({ file }) => file) };
}
