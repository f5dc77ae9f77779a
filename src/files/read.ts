import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type * as Sniffer from 'encoding-sniffer';
import { InputError } from '../model/input-error.js';
import { checkSize, type FileKind } from './limits.js';
import { builtFile } from './package.js';
import { errorCode, explainSystemError } from './system-error.js';

export const LINE_END = /\r\n?|\n/;

export const encodingOf = (bytes: Buffer): string => getBOMEncoding(bytes) ?? 'utf-8';

/** UTF-8, or UTF-16 with a byte-order mark. Other bytes become U+FFFD. */
export const decodeLeniently = (bytes: Buffer): string => legacyHookDecode(bytes);

/** `text` in the encoding of `original`, and with its byte-order mark. */
export function encodeLike(original: Buffer | undefined, text: string): Buffer {
  const encoding = original && getBOMEncoding(original);
  if (!encoding) return Buffer.from(text);
  const bytes = Buffer.from(`\ufeff${text}`, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

/** The sniffer brings the tables of all encodings, so it is a bundle of its own, which only HTML and XML load. */
export const SNIFFER = { name: 'encoding-sniffer', built: 'encoding-sniffer.cjs' };
const REDECLARE = 'Save the file as UTF-8, and declare that.';

/** HTML and XML say what their encoding is. */
function decodeMarkup(bytes: Buffer, file: string): { text: string; encoding: string } {
  const sniffer = createRequire(import.meta.url)(builtFile(SNIFFER.built) ?? SNIFFER.name) as typeof Sniffer;
  const options = { defaultEncoding: 'utf-8', maxBytes: 4096 };
  const encoding = sniffer.getEncoding(bytes, options).toLowerCase();
  // The Encoding Standard gives this name to those that it has no decoder for, such as ISO-2022-KR.
  if (encoding === 'replacement')
    throw new InputError('This file declares an encoding that cannot be read.', { file, line: 1, remedy: REDECLARE });
  return { text: sniffer.decodeBuffer(bytes, options), encoding };
}

/** Refuses a file of which a byte would be lost. Line ends are kept. */
export function decodeText(bytes: Buffer, file: string): string {
  checkSize(bytes.length, 'file', file);
  const { text, encoding } = /\.(?:x?html?|xml)$/i.test(file)
    ? decodeMarkup(bytes, file)
    : { text: decodeLeniently(bytes), encoding: encodingOf(bytes) };
  function refuse(message: string, before: string, remedy = 'Save the file as UTF-8.'): never {
    throw new InputError(message, { file, line: before.split(LINE_END).length, remedy });
  }
  const again = text.includes('\ufffd') ? encodeLike(bytes, text) : bytes;
  if (again !== bytes && !again.equals(bytes)) {
    if (!encoding.startsWith('utf'))
      refuse(
        `This line is not ${encoding}, which the file declares.`,
        text.slice(0, text.indexOf('\ufffd')),
        REDECLARE,
      );
    const lost = again.findIndex((byte, at) => byte !== bytes[at]);
    refuse(
      encoding === 'utf-8'
        ? 'This line is not UTF-8; the file may be in Windows-1252 or another old encoding.'
        : 'This file starts as UTF-16, but is cut short or goes on in another encoding.',
      decodeLeniently(bytes.subarray(0, lost)),
    );
  }
  if (text.includes('\0')) {
    const message = 'This line holds a NUL byte; the file may be binary, UTF-32, or UTF-16 without a byte-order mark.';
    refuse(message, text.slice(0, text.indexOf('\0')));
  }
  return text;
}

/** `file` is the name that messages use. A file that is too large for its `kind` is refused unread. */
export function readBytes(path: string, file = path, kind?: FileKind): Buffer {
  if (kind) checkSize(sizeOf(path, file), kind, file);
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

export function readText(path: string, file = path, kind?: FileKind): string {
  return decodeText(readBytes(path, file, kind), file);
}

export function readTextIfExists(path: string, file = path): string | undefined {
  const bytes = readBytesIfExists(path, file);
  return bytes && decodeText(bytes, file);
}

export function normaliseLineEnds(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}
