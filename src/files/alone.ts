import { existsSync, mkdirSync, rmdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CACHE_FOLDER } from './cache.js';
import { errorCode } from './system-error.js';

/** A turn takes milliseconds, so one of this age was left by a process that was killed. */
const STALE_MILLISECONDS = 3000;

function release(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // Another process has taken the mark for stale, or has put something in the folder.
  }
}

/** False where no mark can be made, as in a read-only folder. Then the work itself says what is wrong. */
function take(mark: string): boolean {
  try {
    mkdirSync(dirname(mark), { recursive: true });
  } catch {
    return false;
  }
  const start = Date.now();
  while (Date.now() - start < 3 * STALE_MILLISECONDS) {
    try {
      mkdirSync(mark);
      return true;
    } catch (error) {
      if (errorCode(error) !== 'EEXIST') return false;
    }
    const made = statSync(mark, { throwIfNoEntry: false })?.mtimeMs;
    if (made !== undefined && Math.abs(Date.now() - made) > STALE_MILLISECONDS) release(mark);
    else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  }
  return false;
}

/** Runs short, synchronous `work` while no other process does so in this project. */
export function alone(root: string, work: () => void): void {
  const mark = join(root, CACHE_FOLDER, 'writing');
  const hadFolder = existsSync(dirname(mark));
  const taken = take(mark);
  try {
    work();
  } finally {
    if (taken) release(mark);
    if (!hadFolder) release(dirname(mark));
  }
}
