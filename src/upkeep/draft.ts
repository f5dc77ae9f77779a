import { join } from 'node:path';
import { alone } from '../files/alone.js';
import { decodeText, encodingOf, readBytesIfExists } from '../files/read.js';
import { InputError } from '../model/input-error.js';
import { inTransaction, type Transaction } from '../pin/transaction.js';

export interface FileChange {
  /** Relative to the project's root. */
  file: string;
  /** The bytes that the change was made from. A new file has none. */
  before?: Buffer;
  after: Buffer;
}

/** The text of a project's files, with edits that are not on disk yet. */
export interface Draft {
  read(file: string): string | undefined;
  write(file: string, text: string): void;
  changes(): FileChange[];
}

function encodeLike(original: Buffer | undefined, text: string): Buffer {
  const encoding = original ? encodingOf(original) : 'utf-8';
  if (encoding === 'utf-8') return Buffer.from(text);
  const bytes = Buffer.from(`\ufeff${text}`, encoding === 'utf-8-bom' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

export function openDraft(root: string): Draft {
  const files = new Map<string, { before?: Buffer; original?: string; text?: string }>();
  const load = (file: string): { text?: string } => {
    let state = files.get(file);
    if (!state) {
      const before = readBytesIfExists(join(root, file), file);
      const text = before && decodeText(before, file);
      files.set(file, (state = { before, original: text, text }));
    }
    return state;
  };
  return {
    read: (file) => load(file).text,
    write(file, text) {
      load(file).text = text;
    },
    changes: () =>
      [...files].flatMap(([file, { before, original, text }]) =>
        text === undefined || text === original ? [] : { file, before, after: encodeLike(before, text) },
      ),
  };
}

export function changedMeanwhile(file: string): InputError {
  const remedy = 'Run the command again.';
  return new InputError('This file changed while the command ran, so nothing was written.', { file, remedy });
}

/** Writes within a transaction that the caller holds. It refuses if a file is no longer as it was read. */
export function writeChanges(transaction: Transaction, root: string, changes: FileChange[]): void {
  if (changes.length === 0) return;
  alone(root, () => {
    for (const { file, before } of changes) {
      const present = readBytesIfExists(join(root, file), file);
      if (present && before ? !present.equals(before) : present !== before) throw changedMeanwhile(file);
    }
    for (const { file, after } of changes) transaction.write(file, after);
  });
}

/** Writes all of the changes, or none. */
export function commitChanges(root: string, changes: FileChange[]): Promise<void> {
  return inTransaction(root, (transaction) => writeChanges(transaction, root, changes));
}
