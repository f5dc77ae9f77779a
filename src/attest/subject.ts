import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import JSON5 from 'json5';
import { decodeText, readText } from '../files/read.js';
import { mappingFiles } from '../mapping/read-mapping.js';
import type { Scenario } from '../model/identity.js';
import { CONFIG_FILE } from '../project/layout.js';
import type { Project } from '../project/project.js';
import { orNothing, realPath, withoutByProducts, type Difference } from './by-products.js';
import { canonicalJson } from './digest.js';

const STATUS = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=none'];

function git(cwd: string, ...args: string[]): Buffer | undefined {
  const { status, stdout } = spawnSync('git', ['--no-optional-locks', ...args], { cwd, maxBuffer: Infinity });
  return status === 0 ? stdout : undefined;
}

/** Whether a JSON5 file differs from the commit in nothing but comments and layout. */
function meansTheSame(top: string, { path, file }: Difference): boolean {
  const meaning = (text: string): string => canonicalJson(JSON5.parse(text));
  const committed = git(top, 'cat-file', 'blob', `HEAD:${file}`);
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
  const [commit, top] = git(root, 'rev-parse', 'HEAD', '--show-toplevel')?.toString().split('\n') ?? [];
  // The commit of a repository that ignores the project says nothing about it.
  if (!commit || !top || git(root, 'check-ignore', '--quiet', CONFIG_FILE))
    return { subject: { commit: null, clean: null }, changed: [] };
  const status = git(root, ...STATUS)?.toString();
  if (status === undefined) return { subject: { commit, clean: false }, changed: [] };

  const differences = status
    .split('\0')
    .filter(Boolean)
    .map((line) => ({ path: resolve(top, line.slice(3)), file: line.slice(3), untracked: line.startsWith('??') }));
  const mappings = new Set(
    project.specs.flatMap((spec) => mappingFiles(project, spec)).map((file) => realPath(resolve(root, file))),
  );
  const changed = (await withoutByProducts(project, differences, reports))
    .filter((difference) => !(mappings.has(difference.path) && meansTheSame(top, difference)))
    .map(({ file }) => file);
  return { subject: { commit, clean: changed.length === 0 }, changed };
}
