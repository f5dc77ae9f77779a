import { lstatSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn } from './paths.js';
import { errorCode, explainSystemError } from './system-error.js';

/** Hidden, so that nothing reads it as input. It names its process, so that the next can tell a leftover. */
const TEMPORARY = /^\.spec-matrix-(\d+)-[a-z\d]*\.(?:tmp|turn)$/;

export function temporaryIn(folder: string, extension: 'tmp' | 'turn' = 'tmp'): string {
  return join(folder, `.spec-matrix-${process.pid}-${Math.random().toString(36).slice(2)}.${extension}`);
}

/** Never throws: what cannot be removed now is a leftover for a later run. */
export function discard(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    // It may be another user's.
  }
}

/** The milliseconds since a file was changed. One that is gone counts as old. */
export function ageOf(path: string): number {
  try {
    return Math.abs(Date.now() - lstatSync(path).mtimeMs);
  } catch {
    return Infinity;
  }
}

function isInUse(path: string, pid: number): boolean {
  // In a container, each run may get the number of the one that was killed.
  if (pid === process.pid) return ageOf(path) < process.uptime() * 1000;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** Removes what killed runs left in a folder, and gives the temporary paths of those that still run. */
export function sweep(folder: string): string[] {
  return namesIn(folder).flatMap((name) => {
    const pid = TEMPORARY.exec(name)?.[1];
    if (pid === undefined) return [];
    const path = join(folder, name);
    if (isInUse(path, Number(pid))) return path;
    discard(path);
    return [];
  });
}

/** Runs `work` with a new, private folder in `parent`, which is removed afterwards. */
export async function withScratchFolder<Result>(
  parent: string,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  sweep(parent);
  const folder = temporaryIn(parent);
  try {
    mkdirSync(folder, { mode: 0o700 });
  } catch (error) {
    throw explainSystemError(error, 'write', parent);
  }
  try {
    return await work(folder);
  } finally {
    discard(folder);
  }
}
