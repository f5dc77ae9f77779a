import { withoutColours, type Source } from '../../files/stream.js';
import { InputError } from '../../model/input-error.js';
import { shorten } from '../../model/phrases.js';
import type { Result } from '../../model/result.js';

const HOOK = /(?:^| )("(?:before|after) (?:all|each)" hook\b.*)$/s;

/**
 * The scope of a failure that Mocha names as a hook, in any format. Its groups may stand before the name. A hook
 * outside any group holds for every file.
 */
export function mochaHook({
  name,
  container,
  file,
}: Pick<Result, 'name' | 'container' | 'file'>): Partial<Result> | undefined {
  const hook = HOOK.exec(name);
  if (!hook) return undefined;
  const groups = name.slice(0, hook.index) || container;
  return { name: hook[1], container: groups, file: groups ? file : undefined };
}

/** One report of a file. */
export interface ReportSource extends Source {
  /** For JSON: what was printed after it. */
  after?: string;
}

/** What the module of each format exports. */
export interface Reader {
  read: (source: ReportSource) => Result[];
}

export const MAX_MESSAGE = 4000;
export const SCRIPT_FILE = /^\S.*\.[cm]?[jt]sx?$/;

/** A slice would keep its whole chunk of the file in memory. */
export const detached = (text: string): string => ` ${text}`.slice(1);

const shortened = (message: string): string =>
  shorten(withoutColours(message).replaceAll('\r\n', '\n').trim(), MAX_MESSAGE);

/** A copy without empty fields, and with a short, plain message. */
export function tidy<Item extends Result>(result: Item): Item {
  const copy: Record<string, unknown> = { name: '' };
  for (const key in result) {
    const value: unknown = key === 'message' && result.message ? shortened(result.message) : result[key];
    if (!value) continue;
    if (!Array.isArray(value)) copy[key] = typeof value === 'string' ? detached(value) : value;
    else if (value.length > 0) copy[key] = (value as string[]).map(detached);
  }
  return copy as Item;
}

/** A message with one more line, unless it is long enough. */
export const withLine = (message = '', line: string): string =>
  message.length < MAX_MESSAGE ? `${message}\n${line.slice(0, MAX_MESSAGE)}` : message;

export const NEVER_ENDED = 'It started and never ended.';

/** A status that this code does not know is never a pass. */
export function outcomeOf(
  known: Record<string, Result['outcome']>,
  status: unknown,
): Pick<Result, 'outcome' | 'message'> {
  const outcome = typeof status === 'string' && Object.hasOwn(known, status) ? known[status] : undefined;
  if (outcome) return { outcome };
  const given = status && typeof status === 'object' ? 'as a list or an object' : JSON.stringify(status ?? null);
  return { outcome: 'failed', message: `The report gives the status ${given}.` };
}

export const clausesIn = (text: string): string[] => text.split(/[\s,;]+/).filter(Boolean);

export function cutOff({ file }: Source, line: number | undefined, problem: string): InputError {
  const remedy = 'Run the tests again, and let the runner finish. If it crashed, fix that first.';
  return new InputError(`This report is incomplete: ${problem}.`, { file, line, remedy });
}

export function onlyListing({ file }: Pick<Source, 'file'>): InputError {
  const remedy = 'Give the report of a run. A listing belongs in tests.listings.';
  return new InputError('This is a listing of tests, and does not show that any ran.', { file, line: 1, remedy });
}
