import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { readBytesIfExists } from '../files/read.js';
import { explainSystemError } from '../files/system-error.js';
import { writeAtomically } from '../files/write.js';

/** Changes to several files that stand or fall together. Paths are relative to the project's root. */
export interface Transaction {
  /** Returns false when the file already had this content. */
  write(file: string, content: string | Buffer): boolean;
  /** Also removes the folders that this leaves empty. */
  remove(file: string): void;
  /** Notes a file's present state, before other code writes it. */
  remember(file: string): void;
}

function foldersAbove(file: string): string[] {
  const folder = posix.dirname(file);
  return folder === '.' ? [] : [folder, ...foldersAbove(folder)];
}

function removeIfEmpty(folder: string): void {
  if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
}

/** Runs `work`. If it throws, each file that it changed is put back, and each folder that it made is removed. */
export async function inTransaction<Result>(
  root: string,
  work: (transaction: Transaction) => Result | Promise<Result>,
): Promise<Result> {
  const undoSteps: (() => void)[] = [];
  const remember = (file: string): void => {
    const path = join(root, file);
    const old = readBytesIfExists(path, file);
    const newFolders = foldersAbove(file).filter((folder) => !existsSync(join(root, folder)));
    undoSteps.push(() => {
      if (old) writeAtomically(path, old, file);
      else rmSync(path, { force: true });
      for (const folder of newFolders) removeIfEmpty(join(root, folder));
    });
  };
  const write = (file: string, content: string | Buffer): boolean => {
    remember(file);
    return writeAtomically(join(root, file), content, file);
  };
  const remove = (file: string): void => {
    remember(file);
    try {
      rmSync(join(root, file), { force: true });
      for (const folder of foldersAbove(file)) removeIfEmpty(join(root, folder));
    } catch (error) {
      throw explainSystemError(error, 'write', file);
    }
  };
  try {
    return await work({ write, remove, remember });
  } catch (error) {
    for (const undo of undoSteps.reverse()) {
      try {
        undo();
      } catch {
        // The other files can still be put back, and the first error is the one to report.
      }
    }
    throw error;
  }
}
