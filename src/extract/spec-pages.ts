import { existsSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { locate } from '../files/json5-tree.js';
import { namesIn } from '../files/paths.js';
import { readText, readTextIfExists } from '../files/read.js';
import { InputError } from '../model/input-error.js';
import { didYouMean } from '../model/phrases.js';
import type { RequirementsFile } from '../model/requirement.js';
import { CONFIG_FILE } from '../project/layout.js';
import { readLock, type Lock } from '../project/lock.js';
import { findPages } from '../project/pages.js';
import { isPinned, type Project, type Spec } from '../project/project.js';
import type { PageText } from './extract-pages.js';

export interface SpecPages {
  /** The folder that the pages' paths start from, as messages show it. */
  folder: string;
  pages: PageText[];
}

export interface SpecInput extends SpecPages {
  lock?: Lock;
  /** The file that the result will replace. */
  previous?: RequirementsFile;
}

export function readSpecPages(root: string, spec: Spec): SpecPages {
  const path = resolve(root, spec.location);
  const found = findPages(path, spec, spec.location);
  const folder = found.folder === path ? spec.location : posix.dirname(spec.location);
  const pages = found.files.map((file) => ({
    file,
    text: readText(join(found.folder, file), posix.join(folder, file), 'page'),
  }));
  return { folder, pages };
}

function missingFolder(root: string, { name, location }: Spec): InputError {
  const config = readTextIfExists(join(root, CONFIG_FILE), CONFIG_FILE);
  const neighbours = namesIn(resolve(root, posix.dirname(location)));
  return new InputError(`The dir of "${name}" does not exist: "${location}".`, {
    file: CONFIG_FILE,
    ...(config && locate(config, ['specs', name, 'dir'])),
    remedy: `${didYouMean(posix.basename(location), neighbours)}Give a folder or a page, relative to this file.`,
  });
}

/** All that the requirements of a configured spec are made from, but for the file that they replace. */
export function readSpecInput(project: Project, spec: Spec): SpecInput {
  const lock = isPinned(spec) ? readLock(project, spec) : undefined;
  if (isPinned(spec) && (!lock || !existsSync(resolve(project.root, spec.location)))) {
    throw new InputError(`The pages of "${spec.name}" are not pinned.`, {
      file: spec.location,
      remedy: 'Run `spec-matrix pin`.',
    });
  }
  if (!existsSync(resolve(project.root, spec.location))) throw missingFolder(project.root, spec);
  return { ...readSpecPages(project.root, spec), lock };
}
