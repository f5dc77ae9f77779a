import * as v from 'valibot';
import { InputError } from '../../model/input-error.js';
import { didYouMean, plural } from '../../model/phrases.js';
import type { MapRequest } from '../map-fields.js';

/** One entry to write, or with only a `section` or `page`, one candidate. */
export interface MapRow extends Omit<MapRequest, 'tests' | 'issue'> {
  id?: string;
  /** The spec's own number, for all of its sentences. With a `quote`, for the one that has those words. */
  number?: string;
  /** Words of the sentence. `spec`, `page` and `section` narrow the search. */
  quote?: string;
  spec?: string;
  page?: string;
  /** A URL of the spec's site, `page#anchor`, `page > Heading`, or with `page` a heading. */
  section?: string;
  tests?: string | string[];
  issue?: string | number;
}

/** A row as it was read. Without a file, `line` counts the rows from 1. */
export interface SourceRow {
  line: number;
  value: unknown;
  /** Why it could not be read. */
  fault?: InputError;
  /** In CSV: every known column, also where its cell is blank. */
  cells?: Record<string, string>;
}

export interface RowSource {
  file?: string;
  rows: SourceRow[];
  warnings?: string[];
}

export interface RowProblem {
  file?: string;
  line: number;
  message: string;
  remedy: string;
}

export function describeProblem({ file, line, message, remedy }: RowProblem): string {
  return `${file ? `${file}:` : 'Row '}${line}: ${message}\n  ${remedy.replaceAll('\n', '\n  ')}`;
}

/** Names every row that cannot be used, so that one more try is enough. */
export class RowsError extends InputError {
  constructor(readonly problems: RowProblem[]) {
    const count = plural(new Set(problems.map(({ line }) => line)).size, 'row');
    super(`${count} cannot be used, so nothing was written.`, {
      remedy: `Fix or remove each, and give all rows again.\n${problems.map(describeProblem).join('\n')}`,
    });
  }
}

const TEXTS = ['id', 'number', 'quote', 'spec', 'page', 'section', 'status', 'reason', 'sameAs', 'note', 'issue'];
export const ROW_FIELDS = [...TEXTS, 'tests', 'except', 'replace'];

const texts = v.union([v.string(), v.array(v.string())]);
const exceptions = v.array(v.objectWithRest({ reason: v.pipe(v.string(), v.nonEmpty()) }, texts));

export type Row = Omit<MapRow, 'tests' | 'issue'> & MapRequest;

function fieldOf(name: string, value: unknown): unknown {
  const wrong = (kind: string, example: string): never => {
    throw new InputError(`"${name}" must be ${kind}.`, { remedy: `Write it like ${example}.` });
  };
  if (name === 'replace') return typeof value === 'boolean' ? value : wrong('true or false', '"replace": true');
  if (name === 'except') {
    const isValid = v.is(exceptions, value) && value.every((one) => Object.keys(one).length > 1);
    if (!isValid) return wrong('a list of cells with reasons', '[{ "transport": "sse", "reason": "…" }]');
    return value.length > 0 ? value : undefined;
  }
  if (name === 'tests') {
    if (!v.is(texts, value)) return wrong('a list of references', '["file > group > name"]');
    const refs = (typeof value === 'string' ? value.split('\n') : value).flatMap((ref) => ref.trim() || []);
    return refs.length > 0 ? refs : undefined;
  }
  if (typeof value !== 'string' && typeof value !== 'number') return wrong('text', `"${name}": "…"`);
  return String(value).trim() || undefined;
}

/** The row without its blank fields. Each wrong field is left out, and goes to `onFault`. */
export function checkedRow(value: unknown, onFault: (fault: InputError) => void): Row {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new InputError('This row is no object.', { remedy: 'Write it like { "id": "…", "tests": ["…"] }.' });
  }
  const fields = Object.entries(value).flatMap(([name, given]): [string, unknown][] => {
    try {
      if (!ROW_FIELDS.includes(name)) {
        const remedy = `${didYouMean(name, ROW_FIELDS)}The fields of a row are ${ROW_FIELDS.join(', ')}.`;
        throw new InputError(`Unknown field "${name}".`, { remedy });
      }
      const field = given === null || given === undefined ? undefined : fieldOf(name, given);
      return field === undefined ? [] : [[name, field]];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      onFault(error);
      return [];
    }
  });
  return Object.fromEntries(fields);
}
