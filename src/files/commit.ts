import { mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError } from '../model/input-error.js';
import { readBytesIfExists } from './read.js';
import { ageOf, discard, sweep, temporaryIn } from './temporary.js';
import { pause, removeEmptyFolders, writeFiles, type FileChange } from './write.js';

/** No turn takes this long, so the number in an older mark now belongs to some other process. */
const LONGEST_TURN_MILLISECONDS = 30_000;

function othersWrite(folder: string, mark: string): boolean {
  const marks = sweep(folder).filter((path) => path.endsWith('.turn') && path !== mark);
  return marks.some((path) => ageOf(path) < LONGEST_TURN_MILLISECONDS);
}

/** Each sets its mark before it looks for another's, so of two that come at once, at least one steps back. */
function takeTurn(folder: string, mark: string): void {
  for (;;) {
    try {
      mkdirSync(mark);
    } catch {
      // The folder is read-only or full, and the work itself will say so.
      return;
    }
    if (!othersWrite(folder, mark)) return;
    discard(mark);
    pause(5 + Math.random() * 20);
  }
}

/** Runs synchronous `work` while no other process does so in `folder`. The mark is an empty folder, which git ignores. */
export function withLock(folder: string, work: () => void): void {
  const mark = temporaryIn(folder, 'turn');
  takeTurn(folder, mark);
  try {
    work();
  } finally {
    removeEmptyFolders(mark, dirname(mark));
  }
}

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
  withLock(root, () => {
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
