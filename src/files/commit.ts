import { resolve } from 'node:path';
import { InputError } from '../model/input-error.js';
import { alone } from './alone.js';
import { readBytesIfExists } from './read.js';
import { writeFiles, type FileChange } from './write.js';

export interface ProjectChange extends FileChange {
  /** An earlier change removes this very file under another name, so what it holds now means nothing. */
  renamed?: boolean;
}

const same = (a?: Buffer, b?: Buffer): boolean => (a && b ? a.equals(b) : a === b);

export function changedMeanwhile(file: string): InputError {
  const remedy = 'Run the command again.';
  return new InputError('This file changed while the command ran, so nothing was written.', { file, remedy });
}

/**
 * Makes all of the changes to a project, in their order, or none. It refuses if a file is neither as it was read nor as
 * it is to be, so a change with the same `before` and `after` only guards its file.
 */
export function commitChanges(root: string, changes: ProjectChange[]): void {
  alone(root, () => {
    const needed = changes.filter(({ file, before, after, renamed }) => {
      if (renamed) return true;
      const present = readBytesIfExists(resolve(root, file), file);
      if (same(present, before)) return !same(before, after);
      if (same(present, after)) return false;
      throw changedMeanwhile(file);
    });
    writeFiles(root, needed, { flush: true });
  });
}
