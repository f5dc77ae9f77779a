import { resolve } from 'node:path';
import { relativePath } from '../files/paths.js';
import type { Status } from '../model/entry.js';
import type { MatrixRequirement } from '../model/matrix.js';
import type { Requirement } from '../model/requirement.js';
import type { SourceLine } from '../search/source-lines.js';
import { paint, type Io } from './io.js';
import { oneLine, paragraph } from './text-layout.js';

export function headingsOf({ page, section }: Pick<Requirement, 'page' | 'section'>): string {
  return section.length > 0 ? `${page}: ${section.join(' > ')}` : page;
}

/** A claim that the check rejects must not read as coverage. */
export function statusOf({ status, met, awaitsReview }: MatrixRequirement): string {
  if (awaitsReview) return `${status} (awaits accept)`;
  return status === 'tested' && !met ? 'tested (not met)' : status;
}

const NEEDS_NO_WORK: Status[] = ['n/a', 'app'];

/** The id, level, status and parties, on one line. */
export function formatLabel(io: Io, requirement: MatrixRequirement): string {
  const { id, level, status, met, parties } = requirement;
  const colour = met ? 'green' : status === 'tested' ? 'red' : NEEDS_NO_WORK.includes(status) ? 'dim' : 'yellow';
  const label = `${paint(io, 'cyan', oneLine(id))}  ${paint(io, 'bold', level)}  ${paint(io, colour, statusOf(requirement))}`;
  return parties.length > 0 ? `${label}  ${paint(io, 'dim', oneLine(parties.join(', ')))}` : label;
}

export function formatSentence(io: Io, requirement: MatrixRequirement): string {
  const { context, text } = requirement;
  const before = context ? paint(io, 'dim', paragraph(io, `Context: ${context}`)) : '';
  return `${formatLabel(io, requirement)}\n${paragraph(io, headingsOf(requirement))}\n${before}${paragraph(io, text)}`;
}

/** `file:line` from the working folder, which terminals can link. */
export function formatAddress(io: Io, root: string, file: string, line?: number): string {
  return paint(io, 'cyan', oneLine(relativePath(io.cwd, resolve(root, file)) + (line ? `:${line}` : '')));
}

/** Each line after its number. */
export function numbered(lines: SourceLine[]): string[] {
  const digits = String(lines.at(-1)?.line).length;
  return lines.map(({ line, text }) => `${String(line).padStart(digits)} │ ${text}`.trimEnd());
}
