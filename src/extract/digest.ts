import { readFileSync } from 'node:fs';
import { sha256 } from '../files/hash.js';
import { builtFile } from '../files/package.js';
import { normaliseLineEnds } from '../files/read.js';
import { compareText, sortedKeys } from '../model/collections.js';
import type { Digest, RequirementsFile, Unclosed } from '../model/requirement.js';
import type { Spec } from '../project/project.js';
import type { PageText } from './extract-pages.js';

/**
 * Raise it with each release that reads some page differently: a stored file with the same sentences then still passes.
 * The first release, which stored no digest, was 1. No check goes wrongly green if it is forgotten: see `sealOf`.
 */
export const EXTRACTOR_VERSION = 2;

/** The file in which the build leaves a hash of the extractor's code, its libraries included. */
export const EXTRACTOR_ID_FILE = 'extractor-id';

export type InputDigest = Pick<Digest, 'extractor' | 'pages' | 'options'>;

function withSortedKeys(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(withSortedKeys);
  const sorted: Record<string, unknown> = {};
  sortedKeys(value).forEach((key) => (sorted[key] = withSortedKeys((value as typeof sorted)[key])));
  return sorted;
}

/** By value, so that neither the order of keys nor a formatter's layout matters. */
const canonical = (value: unknown): string => JSON.stringify(withSortedKeys(value));
const hashOf = (value: unknown): string => sha256(canonical(value));
export const sameValue = (a: unknown, b: unknown): boolean => canonical(a) === canonical(b);

export function pagesDigest(pages: PageText[]): string {
  const hash = ({ text, included }: PageText): string =>
    (included ? 'included ' : '') + sha256(normaliseLineEnds(text));
  return hashOf(Object.fromEntries(pages.map((page) => [page.file.normalize(), hash(page)])));
}

export function contentDigest({ digest, ...content }: RequirementsFile): string {
  return hashOf(content);
}

/** Settings that only say where the pages are, or what to call them, are no options. */
export function inputDigest(spec: Spec, pages: PageText[]): InputDigest {
  const {
    revision,
    title,
    url,
    repo,
    ref,
    path,
    download,
    dir,
    location,
    include,
    exclude,
    guide,
    allowEmpty,
    ...options
  } = spec;
  // Within a setting the order counts: a requirement lists its parties in that of `parties`.
  const settings = JSON.stringify(Object.fromEntries(Object.entries(options).sort(([a], [b]) => compareText(a, b))));
  return { extractor: EXTRACTOR_VERSION, pages: pagesDigest(pages), options: sha256(settings) };
}

/** Binds the fields to each other, which a merge may take from two sides, and to the very code that read the pages. */
function sealOf({ seal, ...fields }: Digest): string {
  const idFile = builtFile(EXTRACTOR_ID_FILE);
  return hashOf([idFile ? readFileSync(idFile, 'utf8') : 'unbuilt', fields]);
}

export function withDigest(
  file: RequirementsFile,
  spec: Spec,
  pages: PageText[],
  unclosed: Unclosed[],
): RequirementsFile {
  const digest = {
    ...inputDigest(spec, pages),
    content: contentDigest(file),
    ...(unclosed.length > 0 && { unclosed }),
  };
  return { ...file, digest: { ...digest, seal: sealOf(digest) } };
}

/** For a file whose history was added to. Its pages were not read again, so the rest of the digest stays. */
export function withContentDigest(file: RequirementsFile): RequirementsFile {
  const digest = file.digest && { ...file.digest, content: contentDigest(file) };
  return { ...file, digest: digest && { ...digest, seal: sealOf(digest) } };
}

/** Whether this extractor wrote the file from these inputs, and nobody has edited it since. */
export function matchesDigest(file: RequirementsFile, { extractor, pages, options }: InputDigest): boolean {
  const { digest } = file;
  if (digest?.extractor !== extractor || digest.pages !== pages || digest.options !== options) return false;
  return digest.seal === sealOf(digest) && digest.content === contentDigest(file);
}
