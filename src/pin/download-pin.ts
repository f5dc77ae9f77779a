import { posix } from 'node:path';
import { download, type Downloaded } from '../files/download.js';
import { sha256 } from '../files/hash.js';
import { decodeLeniently } from '../files/read.js';
import { publicUrl } from '../files/url.js';
import { extensionsInWords, formatsInWords, hasPageExtension, withoutPageExtension } from '../formats/index.js';
import { InputError } from '../model/input-error.js';
import { staysInside, type Lock } from '../project/lock.js';
import { isLicence } from '../project/pages.js';
import { specKey, type DownloadedSpec } from '../project/project.js';
import type { PinOptions } from './fetch-pin.js';
import type { Pin } from './source.js';
import { hashFiles, matchesLock, originalBytes } from './verify.js';

const BY_TYPE: Record<string, string> = {
  'text/html': '.html',
  'application/xhtml+xml': '.html',
  'text/markdown': '.md',
  'text/x-markdown': '.md',
  'text/asciidoc': '.adoc',
  'text/x-rst': '.rst',
  'application/rfc+xml': '.xml',
};
const ERROR_TITLE =
  /\b(?:[45]\d\d|error|not found|forbidden|denied|unavailable|(?:sign|log) ?in|just a moment|oops|sorry|maintenance)\b/i;

const extensionOf = (name: string): string => name.slice(withoutPageExtension(name).length).toLowerCase();

/** The name of the first element, if the text starts with one. */
const rootOf = (text: string): string | undefined =>
  /^\s*<(?:!doctype\s+)?(\w+)/i.exec(text.slice(0, 8192).replace(/<\?[^>]*>|<!--[^]*?-->/g, ''))?.[1]?.toLowerCase();

/** The extension that an address gives: in its path, or else in a parameter, as in `?file=spec.md`. */
function extensionIn(address: string): string | undefined {
  const { pathname, searchParams } = new URL(address);
  return [pathname, ...searchParams.values()].map(extensionOf).find(Boolean);
}

/** The page is named after the spec, so that it stays the same page when the address changes. */
function pageName(spec: DownloadedSpec, { url, type }: Downloaded, text: string): string {
  if (spec.path !== undefined) return spec.path;
  const root = rootOf(text);
  const ofContent = root === 'html' ? '.html' : root === 'rfc' ? '.xml' : BY_TYPE[type];
  const ofPlainText = /^#{1,6} \S/m.test(text) && !text.includes('\f') ? '.md' : '.txt';
  return spec.name + (extensionIn(publicUrl(spec.download)) ?? extensionIn(url) ?? ofContent ?? ofPlainText);
}

/** Refuses what is no spec, though the server sent it with status 200. */
function checkContent(spec: DownloadedSpec, name: string, got: Downloaded, text: string, options: PinOptions): void {
  const address = publicUrl(spec.download);
  const source = got.url === address ? address : `${address}, which leads to ${got.url},`;
  const refuse = (what: string, remedy: string): never => {
    throw new InputError(`${source} gives ${what}.`, { remedy });
  };
  if (text.trim() === '') refuse('an empty file', 'Check the address in a browser.');
  if (text.startsWith('%PDF-') || text.includes('\0') || !hasPageExtension(name)) {
    const what = text.startsWith('%PDF-') ? 'a PDF' : got.type || 'a file';
    refuse(`${what}, which spec-matrix does not read`, `Give the address of the spec in one of ${formatsInWords()}.`);
  }
  const title =
    /<title[^<>]*>([^<]{1,200})/i.exec(text)?.[1] ??
    text
      .trimStart()
      .slice(0, 80)
      .replace(/\n[^]*/, '');
  const quoted = JSON.stringify(title.replace(/\s+/g, ' ').trim());
  if (rootOf(text) === 'html' && !/\.(?:x?html?|bs)$/i.test(name)) {
    refuse(
      `a web page, ${quoted}, and not the ${posix.extname(name)} file`,
      'It may be an error page, a login or a viewer. Give the address of the raw file.',
    );
  }
  const count = (lowerCase: boolean): number => options.countKeywords(text, { ...spec.keywords, lowerCase });
  if (spec.extra?.length || count(false) > 0) return;
  // A spec may write its key words in lower case, but so may an error page, a few times.
  const heading = /<h1[^<>]*>([^<]{1,200})/i.exec(text)?.[1] ?? '';
  const looksLikeError = ERROR_TITLE.test(`${title} ${heading}`);
  if (spec.allowEmpty && !looksLikeError) return;
  if (count(true) <= (looksLikeError ? 10 : 0))
    refuse(`a page with no key word such as MUST: ${quoted}`, 'It may be an error page or a login. Check the address.');
}

/** The same file again, or a refusal. */
function restore(spec: DownloadedSpec, locked: Lock, bytes: Buffer): Pin {
  const [name = ''] = Object.keys(locked.files);
  if (matchesLock(locked, name, bytes))
    return { lock: locked, files: new Map([[name, originalBytes(locked, name, bytes)]]), warnings: [] };
  const key = specKey(spec);
  throw new InputError(
    `${locked.download} has changed: its SHA-256 is ${sha256(bytes)}, and the lock has ${locked.sha256}.`,
    {
      remedy: `To take the new text, run \`spec-matrix upgrade ${key}\`. To restore the old, run \`spec-matrix pin ${key} --from FILE\` with a copy.`,
    },
  );
}

/** Downloads the one page of a spec into memory. With `locked`, it must be the file of that lock. */
export async function downloadPin(spec: DownloadedSpec, options: PinOptions & { locked?: Lock }): Promise<Pin> {
  const { path } = spec;
  if (path !== undefined && (path.includes('/') || !staysInside(path) || !hasPageExtension(path))) {
    throw new InputError(`The path "${path}" is no name for a downloaded page.`, {
      remedy: `Give a file name that ends in ${extensionsInWords()}, or leave it out.`,
    });
  }
  const address = publicUrl(spec.download);
  options.onProgress?.(`Downloading ${address}`);
  const got = await download(spec.download, { env: options.env });
  const restored = options.locked && restore(spec, options.locked, got.bytes);
  if (restored && restored.lock.path === path) return restored;

  const text = decodeLeniently(got.bytes);
  const name = pageName(spec, got, text);
  checkContent(spec, name, got, text, options);
  const files = new Map([[name, got.bytes]]);
  const lock: Lock = {
    version: 1,
    download: address,
    sha256: sha256(got.bytes),
    ...(path !== undefined && { path }),
    ...hashFiles(files),
    ...(isLicence(name) && { notLicences: [name] }),
  };
  return { lock, files, warnings: [] };
}
