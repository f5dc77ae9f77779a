import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { cached } from '../files/cache.js';
import { sha256 } from '../files/hash.js';
import { readText } from '../files/read.js';
import { explainSystemError } from '../files/system-error.js';
import { compareText } from '../model/collections.js';
import { mappingFolder } from '../project/layout.js';
import { listFiles } from '../project/pages.js';
import type { Project, Spec } from '../project/project.js';
import type { ParsedMapping } from './parse-mapping.js';

/** A folder that cannot be listed must not pass for an empty one, or an editor would start a new mapping over the old. */
function listed(root: string, folder: string, list: (path: string) => string[]): string[] {
  if (!existsSync(join(root, folder))) return [];
  try {
    return list(join(root, folder))
      .sort(compareText)
      .map((file) => `${folder}/${file}`);
  } catch (error) {
    throw explainSystemError(error, 'read', folder);
  }
}

/** The mapping files of a spec, in the order in which their rules apply: the single file, then the folder's. */
export function mappingFiles({ root }: Project, { name }: Spec): string[] {
  const folder = mappingFolder(name);
  const beside = listed(root, posix.dirname(folder), (path) => readdirSync(path));
  return [
    ...beside.filter((file) => file !== folder && file.replace(/\.json5?$/i, '') === folder),
    ...listed(root, folder, listFiles).filter((file) => /\/[^./][^/]*\.json5?$/i.test(file)),
  ];
}

export function readMapping(project: Project, spec: Spec): Promise<ParsedMapping> {
  const sources = mappingFiles(project, spec).map((file) => ({
    file,
    text: readText(join(project.root, file), file, 'mapping file'),
  }));
  const key = sources.map(({ file, text }) => `${sha256(text)} ${file}`).join('\n');
  return cached(project.cache, `mapping-${spec.name}`, key, async () => {
    const { parseMapping } = await import('./parse-mapping.js');
    return parseMapping(sources);
  });
}
