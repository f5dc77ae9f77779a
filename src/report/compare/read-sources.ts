import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import * as v from 'valibot';
import { inRevision } from '../../check/narrow.js';
import { parseDataFile } from '../../files/data-file.js';
import { decodeText, readBytesIfExists, sizeOf } from '../../files/read.js';
import { isWebUrl, parseWebUrl, publicUrl } from '../../files/url.js';
import { InputError } from '../../model/input-error.js';
import type { MatrixRequirement } from '../../model/matrix.js';
import { didYouMean, shorten } from '../../model/phrases.js';
import { RUNNERS } from '../../suites/index.js';
import { matrixSchema, type PublishedMatrix, type PublishedRow } from './matrix-schema.js';

/** One input of a comparison. */
export interface Column {
  name: string;
  /** A saved run has ids, and no words of the spec. */
  kind: 'matrix' | 'run';
  matrix: PublishedMatrix;
  /** Its own page of the matrix: a URL or an absolute path. */
  page?: string;
}

export interface ReadOptions {
  /** Where relative paths start. By default, the working folder. */
  cwd?: string;
  /** Added to the environment, from which a proxy is taken. */
  env?: Record<string, string | undefined>;
  /** Of each matrix that keeps several revisions, take this one alone. */
  revision?: string;
}

const MEGABYTES = 128;
const MOST_COLUMNS = 64;
const LONGEST_NAME = 60;
const [DATA, PAGE] = ['matrix.json', 'matrix.html'];
const WHAT_TO_GIVE = `Give a site's ${DATA}, its folder or URL, the output of \`check --json\`, or a file of \`probe --out\`.`;

interface Fetched {
  bytes: Buffer;
  /** As messages name it. */
  file: string;
  page?: string;
}

async function fromWeb(address: string, { env }: ReadOptions): Promise<Fetched> {
  const { download } = await import('../../files/download.js');
  async function get(url: URL): Promise<Fetched> {
    const { bytes } = await download(url.href, { env, megabytes: MEGABYTES });
    const file = publicUrl(url);
    return { bytes, file, page: url.pathname.endsWith(`/${DATA}`) ? new URL(PAGE, file).href : undefined };
  }
  const url = parseWebUrl(address);
  const inSite = new URL(url);
  inSite.pathname = `${url.pathname.replace(/\/(?:[^/]*\.html?)?$/i, '')}/${DATA}`;
  if (/\.json$/i.test(url.pathname)) return get(url);
  if (/(?:\/|\.html?)$/i.test(url.pathname)) return get(inSite);
  // The address alone does not tell a file from a folder.
  const direct = await get(url).catch((error: unknown) =>
    error instanceof InputError ? undefined : Promise.reject(error as Error),
  );
  return direct && /^\s*\{/.test(direct.bytes.toString('utf8', 0, 100)) ? direct : get(inSite);
}

function fromDisk(given: string, cwd: string): Fetched {
  const isFolder = existsSync(resolve(cwd, given)) && statSync(resolve(cwd, given)).isDirectory();
  const file = isFolder ? join(given, DATA) : /\.html?$/i.test(given) ? join(dirname(given), DATA) : given;
  const path = resolve(cwd, file);
  if (existsSync(path) && sizeOf(path, file) > MEGABYTES * 2 ** 20)
    throw new InputError(`This file is larger than ${MEGABYTES} MB.`, {
      file,
      remedy: 'Narrow it with --spec of check.',
    });
  const bytes = readBytesIfExists(path, file);
  if (!bytes) throw new InputError('There is no such file.', { file, remedy: WHAT_TO_GIVE });
  const page = join(dirname(path), PAGE);
  return { bytes, file, page: basename(path) === DATA && existsSync(page) ? page : undefined };
}

async function parse({ bytes, file }: Fetched): Promise<Pick<Column, 'kind' | 'matrix'>> {
  const text = decodeText(bytes, file);
  const refusal = (message: string): InputError => new InputError(message, { file, line: 1, remedy: WHAT_TO_GIVE });
  if (!/^\s*\{/.test(text)) throw refusal('This is no JSON object.');
  const value = parseDataFile(text, file, v.record(v.string(), v.unknown()));
  for (const runner of RUNNERS) {
    const matrix = await runner.asMatrix?.(value, text, file);
    if (matrix) return { kind: 'run', matrix };
  }
  if ('error' in value) throw refusal('This holds the error of a command that could not run, and no matrix.');
  if (!('specs' in value && 'requirements' in value)) throw refusal('This is neither a matrix nor a saved run.');
  const schema = v.config(matrixSchema, { abortEarly: true });
  const read = v.safeParse(schema, value);
  const matrix = read.success ? read.output : parseDataFile(text, file, schema);
  const [specs, ids] = [new Set(matrix.specs.map(({ name }) => name)), new Set<string>()];
  if (specs.size < matrix.specs.length) throw refusal('This matrix has two specs of one name.');
  for (const { id, spec } of matrix.requirements) {
    if (!specs.has(spec)) throw refusal(`The requirement ${shorten(id, 80)} is of no spec that this matrix lists.`);
    if (ids.has(id)) throw refusal(`This matrix has the requirement ${shorten(id, 80)} twice.`);
    ids.add(id);
  }
  return { kind: 'matrix', matrix };
}

/** A spec that does not keep this revision stays whole. */
function narrowedTo(matrix: PublishedMatrix, revision: string): PublishedMatrix {
  const narrowed = new Set<string>();
  const specs = matrix.specs.map((spec) => {
    const own = spec.revisions?.find(({ name }) => name === revision);
    if (own) narrowed.add(spec.name);
    return own ? { ...own, name: spec.name, revision } : spec;
  });
  const requirements = matrix.requirements.flatMap((row) => {
    if (!narrowed.has(row.spec)) return row;
    return inRevision(row as PublishedRow & MatrixRequirement, revision) ?? [];
  });
  return { ...matrix, specs, requirements };
}

function narrow(columns: Column[], revision: string): Column[] {
  const specs = columns.flatMap(({ matrix }) => matrix.specs);
  const known = new Set(
    specs.flatMap((spec) => spec.revisions?.map(({ name }) => name) ?? spec.revision ?? spec.ref ?? []),
  );
  if (known.has(revision)) return columns.map((column) => ({ ...column, matrix: narrowedTo(column.matrix, revision) }));
  throw new InputError(`No input has the revision "${revision}".`, {
    remedy:
      known.size > 0 ? `${didYouMean(revision, known)}They have: ${[...known].join(', ')}.` : 'Leave out --revision.',
  });
}

function splitArgument(argument: string, cwd: string): { name?: string; source: string } {
  const at = argument.indexOf('=');
  if (at < 0 || isWebUrl(argument) || existsSync(resolve(cwd, argument))) return { source: argument };
  const [name, source] = [argument.slice(0, at).trim(), argument.slice(at + 1)];
  if (name !== '' && name.length <= LONGEST_NAME && source !== '') return { name, source };
  throw new InputError(`An input needs a name of 1 to ${LONGEST_NAME} characters before "=", and a file after it.`, {
    remedy: 'Write it as NAME=FILE, or give the file alone.',
  });
}

/** The last part of a path or URL that says whose it is. */
function nameInPath(file: string): string | undefined {
  const parts = file.replace(/\?.*|\.json$/gi, '').split(/[\\/]/);
  return parts.findLast((part) => !/^(?:matrix|matrix-site|site|public|probe|\.*)$/.test(part));
}

/** Reads each `[NAME=]FILE`, where the file may be a site's folder or a URL. */
export async function readColumns(inputs: string[], options: ReadOptions): Promise<Column[]> {
  const cwd = resolve(options.cwd ?? '.');
  if (inputs.length < 2 || inputs.length > MOST_COLUMNS)
    throw new InputError(`A comparison takes 2 to ${MOST_COLUMNS} inputs, and this has ${inputs.length}.`, {
      remedy: `Write each as NAME=FILE. ${WHAT_TO_GIVE}`,
    });
  const given = inputs.map((input) => splitArgument(input, cwd));
  const taken = new Set<string>();
  for (const name of given.flatMap((one) => one.name ?? [])) {
    if (taken.has(name)) throw new InputError(`Two inputs are named "${name}".`, { remedy: 'Give each its own name.' });
    taken.add(name);
  }
  const read = [];
  for (const { name, source } of given) {
    const fetched = isWebUrl(source) ? await fromWeb(source, options) : fromDisk(source, cwd);
    read.push({ name, file: fetched.file, page: fetched.page, ...(await parse(fetched)) });
  }
  const titles = read.map(({ matrix }) => matrix.title);
  const columns = read.map(({ name, file, ...column }): Column => {
    if (name !== undefined) return { name, ...column };
    const { title } = column.matrix;
    const isOwn = column.kind === 'matrix' && titles.indexOf(title) === titles.lastIndexOf(title);
    const base = shorten((isOwn && title.trim()) || nameInPath(file) || title.trim() || 'unnamed', LONGEST_NAME);
    let free = base;
    for (let number = 2; taken.has(free); number++) free = `${base} ${number}`;
    taken.add(free);
    return { name: free, ...column };
  });
  return options.revision === undefined ? columns : narrow(columns, options.revision);
}
