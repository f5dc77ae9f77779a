import { existsSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { readText } from '../files/read.js';
import { InputError } from '../model/input-error.js';
import type { RequirementsFile } from '../model/requirement.js';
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
    text: readText(join(found.folder, file), posix.join(folder, file)),
  }));
  return { folder, pages };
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
  return { ...readSpecPages(project.root, spec), lock };
}
