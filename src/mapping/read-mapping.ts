import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { cached } from '../files/cache.js';
import { sha256 } from '../files/hash.js';
import { namesIn } from '../files/paths.js';
import { readText } from '../files/read.js';
import { explainSystemError } from '../files/system-error.js';
import { compareText } from '../model/collections.js';
import { mappingFile, mappingFolder } from '../project/layout.js';
import { listFiles } from '../project/pages.js';
import type { Project, Spec } from '../project/project.js';
import type { ParsedMapping } from './parse-mapping.js';

function filesBelow(root: string, folder: string): string[] {
  if (!existsSync(join(root, folder))) return [];
  try {
    return listFiles(join(root, folder))
      .filter((file) => /(^|\/)[^./][^/]*\.json5?$/i.test(file))
      .sort(compareText)
      .map((file) => `${folder}/${file}`);
  } catch (error) {
    throw explainSystemError(error, 'read', folder);
  }
}

/** The mapping files of a spec, in the order in which their rules apply: the single file, then the folder's. */
export function mappingFiles({ root }: Project, { name }: Spec): string[] {
  const { dir, name: stem } = posix.parse(mappingFile(name));
  const single = namesIn(join(root, dir))
    .filter((file) => file.replace(/\.json5?$/i, '') === stem && file !== stem)
    .map((file) => `${dir}/${file}`);
  return [...single, ...filesBelow(root, mappingFolder(name))];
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
