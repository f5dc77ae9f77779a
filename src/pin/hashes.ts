import { sha256 } from '../files/hash.js';
import type { Lock } from '../project/lock.js';

// Git may convert line ends either way when the user's repository is committed or checked out. Nothing else may differ.

function withLineEnds(bytes: Buffer, lineEnd: string): Buffer {
  return Buffer.from(bytes.toString('latin1').replace(/\r?\n/g, lineEnd), 'latin1');
}

/** The hashes that a lock holds for these files. */
export function hashFiles(files: Map<string, Buffer>): Pick<Lock, 'files' | 'withLf'> {
  const withLf = [...files]
    .filter(([, bytes]) => bytes.includes('\r\n'))
    .map(([name, bytes]) => [name, sha256(withLineEnds(bytes, '\n'))] as const);
  return {
    files: Object.fromEntries([...files].map(([name, bytes]) => [name, sha256(bytes)])),
    ...(withLf.length > 0 && { withLf: Object.fromEntries(withLf) }),
  };
}

export function matchesLock(lock: Lock, name: string, bytes: Buffer): boolean {
  const hash = lock.files[name];
  return sha256(bytes) === hash || sha256(withLineEnds(bytes, '\n')) === (lock.withLf?.[name] ?? hash);
}

/** Undoes a conversion of line ends. Mixed ones cannot be recovered, and stay as they came. */
export function originalBytes(lock: Lock, name: string, bytes: Buffer): Buffer {
  const forms = [withLineEnds(bytes, '\n'), withLineEnds(bytes, '\r\n')];
  return forms.find((form) => sha256(form) === lock.files[name]) ?? bytes;
}
