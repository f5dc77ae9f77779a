import { resolve } from 'node:path';
import JSON5 from 'json5';
import { gitBytes, gitText } from '../files/git.js';
import { decodeText, readText } from '../files/read.js';
import { mappingFiles } from '../mapping/read-mapping.js';
import type { Scenario } from '../model/identity.js';
import { CONFIG_FILE } from '../project/layout.js';
import type { Project } from '../project/project.js';
import { realPath, withoutByProducts } from './by-products.js';
import { canonicalJson } from './digest.js';
import { differencesIn, digestOfChanges, orNothing, type Difference } from './tree-changes.js';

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
