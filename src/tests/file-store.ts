import { isUtf8 } from 'node:buffer';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../files/hash.js';
import { decodeText, encodingOf, normaliseLineEnds, readBytes } from '../files/read.js';
import type { Covers } from '../model/test.js';
import type { Project } from '../project/project.js';
import type { Definition, Outline } from './languages/classes/outline.js';
import type { UnreadTag } from './tags/read-tags.js';

const TEST_NAME = /(test|spec)[^/]*$/i;
const TEST_CODE = /test|describe|\bit\(['"`]|\[(Fact|Theory)/i;

/** The text of a source file. An old encoding reads as Latin-1, which keeps all code; a binary file reads as empty. */
function sourceText(bytes: Buffer, file: string): string {
  if (encodingOf(bytes).startsWith('utf-16')) return normaliseLineEnds(decodeText(bytes, file));
  if (!bytes.includes(0)) return normaliseLineEnds(isUtf8(bytes) ? decodeText(bytes, file) : bytes.toString('latin1'));
  const visible = bytes.toString('latin1', 0, 1 << 16).replaceAll('\0', '');
  const isText = visible.replace(/[\s -~]/g, '').length < visible.length / 10;
  // Refuses what looks like tests, so that they are not lost unseen.
  return isText && (TEST_NAME.test(file) || TEST_CODE.test(visible)) ? decodeText(bytes, file) : '';
}

export interface Parsed extends Outline {
  loose: Covers[];
  unreadTags?: UnreadTag[];
}

/** What is known of one content of a file. */
export interface FileRecord {
  hash: string;
  /** Its size, times and inode, kept only if any later change is sure to alter them. */
  stamp?: string;
  parsed?: Parsed;
  /** For a file of `code`: what the scan of this store found. */
  scanned?: unknown[];
  /** For a file that a wrapper may come from. */
  definitions?: Definition[];
  /** Whether it defines each name that was looked for. */
  defines?: [name: string, found: boolean][];
}

interface Stored {
  records: [string, FileRecord][];
  /** The files that were needed for the last references, under a hash of those and of all files. */
  selection?: { key: string; files: string[] };
}

export interface FileStore {
  /** Throws an `InputError` for a file that cannot be read. */
  record(file: string): FileRecord;
  text(file: string): string;
  selection?: Stored['selection'];
  changed: boolean;
  save(): void;
}

/** A file may change again within one tick of its file system's clock, and the coarsest ticks every two seconds. */
const SETTLED_MS = 3000;

function stampOf(path: string): string | undefined {
  try {
    const { size, mtimeMs, ctimeMs, ino } = statSync(path);
    return Math.max(mtimeMs, ctimeMs) < Date.now() - SETTLED_MS ? `${size} ${mtimeMs} ${ctimeMs} ${ino}` : undefined;
  } catch {
    return undefined; // Reading it will say why.
  }
}

/** Reads each source file at most once a run, and not at all while the cache is sure to know it. */
export function openFileStore(
  { root, config, cache }: Project,
  slot = 'tests',
  key = JSON.stringify(config.tests),
): FileStore {
  const stored = cache.read<Stored>(slot, key);
  const known = new Map(stored?.records);
  const records = new Map<string, FileRecord>();
  const contents = new Map<string, Buffer>();
  const texts = new Map<string, string>();

  function read(file: string, stamp: string | undefined): FileRecord {
    const bytes = readBytes(join(root, file), file);
    const [old, hash] = [known.get(file), sha256(bytes)];
    contents.set(file, bytes);
    store.changed ||= old?.hash !== hash || old.stamp !== stamp;
    return { ...(old?.hash === hash && old), hash, stamp };
  }

  const store: FileStore = {
    selection: stored?.selection,
    changed: false,
    record(file) {
      let record = records.get(file);
      if (!record) {
        const [old, stamp] = [known.get(file), stampOf(join(root, file))];
        records.set(file, (record = stamp !== undefined && old?.stamp === stamp ? old : read(file, stamp)));
      }
      return record;
    },
    text(file) {
      const record = store.record(file);
      const now = contents.has(file) ? record : read(file, record.stamp);
      // The record must be that of the very bytes that are parsed, and its callers hold it.
      if (now.hash !== record.hash) {
        for (const key of Object.keys(record)) Reflect.deleteProperty(record, key);
        record.hash = now.hash;
      }
      const text = texts.get(file) ?? sourceText(contents.get(file) ?? Buffer.alloc(0), file);
      texts.set(file, text);
      return text;
    },
    save() {
      if (store.changed) cache.write(slot, key, { records: [...records], selection: store.selection });
    },
  };
  return store;
}
