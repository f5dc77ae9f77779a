import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { InputError } from '../model/input-error.js';
import { checkSize, type FileKind } from './limits.js';
import { errorCode, explainSystemError } from './system-error.js';

type Encoding = 'utf-8' | 'utf-8-bom' | 'utf-16le' | 'utf-16be';

export const LINE_END = /\r\n?|\n/;

export function encodingOf(bytes: Buffer): Encoding {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 'utf-8-bom' : 'utf-8';
}

/** UTF-8, or UTF-16 with a byte-order mark. Anything else would be a guess, and is refused. Line ends are kept. */
export function decodeText(bytes: Buffer, file: string): string {
  checkSize(bytes.length, 'file', file);
  const encoding = encodingOf(bytes);
  const remedy = 'Save the file as UTF-8.';
  if (encoding.startsWith('utf-8') && !isUtf8(bytes)) {
    const lines = bytes.toString('latin1').split(LINE_END);
    const line = lines.findIndex((text) => !isUtf8(Buffer.from(text, 'latin1'))) + 1;
    throw new InputError('This line is not UTF-8; the file may be in Windows-1252 or another old encoding.', {
      file,
      line,
      remedy,
    });
  }
  if (encoding.startsWith('utf-16') && bytes.length % 2 === 1) {
    throw new InputError('This file starts as UTF-16, but is cut short or goes on in another encoding.', {
      file,
      remedy,
    });
  }
  const text = encoding === 'utf-8' ? bytes.toString() : new TextDecoder(encoding.replace('-bom', '')).decode(bytes);
  const nul = text.indexOf('\0');
  if (nul !== -1) {
    const line = text.slice(0, nul).split(LINE_END).length;
    const message = 'This line holds a NUL byte; the file may be binary, UTF-32, or UTF-16 without a byte-order mark.';
    throw new InputError(message, { file, line, remedy });
  }
  return text;
}

/** `file` is the name that messages use. */
export function readBytes(path: string, file = path): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw explainSystemError(error, 'read', file);
  }
}

/** For a file that may be replaced. A pipe or a device would hang the reading, and be destroyed by the writing. */
export function readBytesIfExists(path: string, file = path): Buffer | undefined {
  try {
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found || found.isFile() || found.isDirectory()) return found && readFileSync(path);
    throw new InputError('This is a pipe or a device.', { file, remedy: 'Give the path of a plain file.' });
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw explainSystemError(error, 'read', file);
  }
}

export function sizeOf(path: string, file: string): number {
  try {
    return statSync(path).size;
  } catch (error) {
    throw explainSystemError(error, 'read', file);
  }
}

/** A file that is too large for its `kind` is refused unread. */
export function readText(path: string, file = path, kind?: FileKind): string {
  if (kind) checkSize(sizeOf(path, file), kind, file);
  return decodeText(readBytes(path, file), file);
}

export function readTextIfExists(path: string, file = path): string | undefined {
  const bytes = readBytesIfExists(path, file);
  return bytes && decodeText(bytes, file);
}

export function normaliseLineEnds(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}
