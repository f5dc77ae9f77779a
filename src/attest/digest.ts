import { createHash } from 'node:crypto';
import { createReadStream, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../files/hash.js';
import { explainSystemError } from '../files/system-error.js';
import { sortedKeys } from '../model/collections.js';
import { mtestFolder } from '../results/read-report.js';
import { pathsOf } from '../results/read-runs.js';
import type { ResultSource } from '../results/sources.js';
import type { ReportDigest } from './statement-schema.js';

const NEEDS_ESCAPE = /[^ !#-[\]-\ud7ff]/;

/** RFC 8785 forbids a lone surrogate, which a test's name may hold, so that becomes U+FFFD. */
function quote(text: string): string {
  if (!NEEDS_ESCAPE.test(text)) return `"${text}"`;
  const json = JSON.stringify(text);
  return json.includes('\\ud') ? JSON.stringify(Buffer.from(text).toString()) : json;
}

/** RFC 8785, for plain data: what `JSON.stringify` writes, with the keys of each object in order. */
export function canonicalJson(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value ?? null);
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(',')}]`;
  let members = '';
  sortedKeys(value).forEach((key) => {
    const member = (value as Record<string, unknown>)[key];
    if (member !== undefined) members += `${members && ','}${quote(key)}:${canonicalJson(member)}`;
  });
  return `{${members}}`;
}

export const digestOf = (value: unknown): string => sha256(canonicalJson(value));

/** For a list whose order means nothing. */
export function digestOfSet(items: unknown[]): string {
  return sha256(`[${items.map(canonicalJson).sort().join(',')}]`);
}

export interface HashedReport extends ReportDigest {
  /** Absolute. It enters no digest. */
  path: string;
}

async function hashFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

/** Empty folders are left out, since git and most archives of CI drop them. `above` stops a loop of links. */
function filesIn(folder: string, above: string[] = []): string[] {
  const real = realpathSync(folder);
  if (above.includes(real)) return [];
  return readdirSync(folder).flatMap((name) => {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    if (!stats?.isDirectory()) return stats?.isFile() ? [name] : [];
    return filesIn(join(folder, name), [...above, real]).map((file) => `${name}/${file}`);
  });
}

async function hashReport(path: string): Promise<string> {
  try {
    if (!statSync(path).isDirectory()) return await hashFile(path);
    const files: [name: string, sha256: string][] = [];
    for (const file of filesIn(path)) files.push([file.normalize(), await hashFile(join(path, file))]);
    return digestOfSet(files);
  } catch (error) {
    throw explainSystemError(error, 'read', path);
  }
}

/** The files and folders that are read for a source. One file of an mtest run brings its whole folder. */
export async function reportPaths(source: ResultSource): Promise<string[]> {
  return (await pathsOf(source)).map((path) => mtestFolder({ path, file: path })?.path ?? path);
}

export async function hashReports(role: ReportDigest['role'], sources: ResultSource[]): Promise<HashedReport[]> {
  const reports = new Map<string, HashedReport>();
  for (const source of sources) {
    for (const path of await reportPaths(source)) {
      const key = `${source.label}\0${path}`;
      if (!reports.has(key)) reports.set(key, { role, label: source.label, sha256: await hashReport(path), path });
    }
  }
  return [...reports.values()];
}
