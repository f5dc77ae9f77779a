import { InputError } from '../model/input-error.js';

const PERMISSION = ['permission is denied', 'Check the permissions of the file and its folder.'] as const;
const FULL = ['the disk is full', 'Free some space and run the command again.'] as const;

const CAUSES: Record<string, readonly [cause: string, remedy: string]> = {
  ENOENT: ['it does not exist', 'Check the path.'],
  EISDIR: ['it is a folder', 'Give the path of a file.'],
  ENOTDIR: ['a part of its path is a file', 'Check the path.'],
  EEXIST: ['a file is in the way', 'Move that file, or choose another path.'],
  ELOOP: ['its links form a loop', 'Fix the link.'],
  EROFS: ['the file system is read-only', 'Run the command in a folder that can be written.'],
  EACCES: PERMISSION,
  EPERM: PERMISSION,
  ENOSPC: FULL,
  EDQUOT: FULL,
};

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** Puts a failed file operation into plain words. Anything else is returned as it is. */
export function explainSystemError(error: unknown, verb: 'read' | 'write', file: string): unknown {
  const code = errorCode(error);
  if (code === undefined) return error;
  const [cause, remedy] = CAUSES[code] ?? [`the system reports ${code}`, 'Check the file and run the command again.'];
  return new InputError(`Cannot ${verb} this file: ${cause}.`, { file, remedy });
}
