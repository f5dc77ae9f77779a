import { isUtf8 } from 'node:buffer';
import { decodeText, encodingOf, normaliseLineEnds } from '../files/read.js';

const TEST_NAME = /(test|spec)[^/]*$/i;
const TEST_CODE = /test|describe|\bit\(['"`]|\[(Fact|Theory)/i;

/** The text of a source file. An old encoding reads as Latin-1, which keeps all code; a binary file reads as empty. */
export function sourceText(bytes: Buffer, file: string): string {
  if (encodingOf(bytes).startsWith('utf-16')) return normaliseLineEnds(decodeText(bytes, file));
  if (!bytes.includes(0)) return normaliseLineEnds(isUtf8(bytes) ? decodeText(bytes, file) : bytes.toString('latin1'));
  const visible = bytes.toString('latin1', 0, 1 << 16).replaceAll('\0', '');
  const isText = visible.replace(/[\s -~]/g, '').length < visible.length / 10;
  // Refuses what looks like tests, so that they are not lost unseen.
  return isText && (TEST_NAME.test(file) || TEST_CODE.test(visible)) ? decodeText(bytes, file) : '';
}
