import { mkdirSync } from 'node:fs';
import { pause } from './pause.js';
import { ageOf, discard, sweep, temporaryIn } from './temporary.js';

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
export function alone(folder: string, work: () => void): void {
  const mark = temporaryIn(folder, 'turn');
  takeTurn(folder, mark);
  try {
    work();
  } finally {
    discard(mark);
  }
}
