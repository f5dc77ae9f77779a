import { lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { readBytesIfExists } from '../files/read.js';
import { formatJson } from '../files/write.js';
import { InputError } from '../model/input-error.js';
import { lockFile, pinFolder } from '../project/layout.js';
import type { Lock } from '../project/lock.js';
import { matchesLock } from './hashes.js';
import type { Pin } from './source.js';
import type { Transaction } from './transaction.js';

/** Names within the folder of the pin. */
export interface Installed {
  written: string[];
  removed: string[];
}

/** Writing or deleting through a link would reach files outside the folder. */
function refuseLinks(root: string, file: string): void {
  if (file === '.') return;
  refuseLinks(root, posix.dirname(file));
  let isLink = false;
  try {
    isLink = lstatSync(join(root, file)).isSymbolicLink();
  } catch {
    // It is not there, or writing it will say what is wrong.
  }
  if (isLink) {
    throw new InputError('This is a link, and a pin is never written through one.', {
      file,
      remedy: 'Remove the link.',
    });
  }
}

/** Replaces the pin that `old` describes. A file that `old` does not list is neither replaced nor deleted. */
export function installPin(transaction: Transaction, root: string, spec: string, pin: Pin, old?: Lock): Installed {
  const inFolder = (name: string): string => `${pinFolder(spec)}/${name}`;
  const owned = new Set(Object.keys(old?.files ?? {}));
  const removed = [...owned].filter((name) => !pin.files.has(name));
  for (const file of [lockFile(spec), ...[...removed, ...pin.files.keys()].map(inFolder)]) refuseLinks(root, file);

  // Removal comes first: where case is ignored, a renamed page is the same file under both names.
  for (const name of removed) transaction.remove(inFolder(name));
  const written: string[] = [];
  for (const [name, bytes] of pin.files) {
    const file = inFolder(name);
    const present = readBytesIfExists(join(root, file), file);
    if (present && matchesLock(pin.lock, name, present)) continue;
    if (present && !owned.has(name)) {
      throw new InputError('This file is in the way of the pin, and no lock lists it.', {
        file,
        remedy: `Move it out of ${pinFolder(spec)}, and run the command again.`,
      });
    }
    transaction.write(file, bytes);
    written.push(name);
  }
  // The lock comes last, so that an interrupted pin shows as a mismatch.
  if (!old || formatJson(old) !== formatJson(pin.lock)) transaction.write(lockFile(spec), formatJson(pin.lock));
  return { written, removed };
}
