import canonicalize from 'canonicalize';
import { sha256 } from '../files/hash.js';
import { compareText } from '../model/collections.js';

const wellFormed = (_key: string, value: unknown): unknown =>
  typeof value === 'string' ? Buffer.from(value).toString() : value;

/** RFC 8785. It forbids a lone surrogate, which a test's name may hold, so that becomes U+FFFD. */
export function canonicalJson(value: unknown): string {
  try {
    return canonicalize(value) ?? 'null';
  } catch {
    return canonicalize(JSON.parse(JSON.stringify(value, wellFormed))) ?? 'null';
  }
}

export const digestOf = (value: unknown): string => sha256(canonicalJson(value));

/** For a list whose order means nothing. */
export function digestOfSet(items: unknown[]): string {
  return sha256(`[${items.map(canonicalJson).sort(compareText).join(',')}]`);
}
