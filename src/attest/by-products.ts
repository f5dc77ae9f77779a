import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { readText } from '../files/read.js';
import { SITE_MANIFEST_FILE } from '../project/layout.js';
import type { Project } from '../project/project.js';
import { configuredControls } from '../results/controls.js';
import { configuredSources } from '../results/sources.js';
import { reportPaths } from './report-digests.js';
import { isAttestation } from './envelope.js';
import { orNothing, type Difference } from './tree-changes.js';

const MAX_ATTESTATION_BYTES = 1024 * 1024;

/** Spelt as git spells it, with the links among its folders followed. */
export const realPath = (path: string): string =>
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

/** Leaves out what testing and spec-matrix itself leave in a tree: reports, sites, the matrix and attestations. */
export async function withoutByProducts(project: Project, all: Difference[], given: string[]): Promise<Difference[]> {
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
      !(reports.has(path) || written.has(path) || (untracked && inReportFolder(path)) || holdsAttestation(path)),
  );
}
