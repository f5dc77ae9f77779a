import { posix } from 'node:path';
import { formatsInWords } from '../formats/index.js';
import type { Finding } from '../model/finding.js';
import { plural } from '../model/phrases.js';
import type { Unclosed } from '../model/requirement.js';
import { lockFile } from '../project/layout.js';
import { lacksCountsFor, type Lock, type OtherFile } from '../project/lock.js';
import { isPinned, specKey, type Spec } from '../project/project.js';
import type { CountKeywords } from '../project/spec-files.js';
import type { UnfollowedInclude } from '../project/includes.js';
import { keywordFinder, type KeywordFinder } from './keywords.js';

/** A file that the configuration leaves out, although it holds key words. */
export interface ExcludedFile {
  /** Relative to the project's root. For a pinned spec, where the file would be if it were copied. */
  file: string;
  keywords: number;
}

const finders = new Map<string, KeywordFinder>();

export const countKeywords: CountKeywords = (text, keywords = {}) => {
  const key = JSON.stringify(keywords);
  const finder = finders.get(key) ?? keywordFinder(keywords);
  finders.set(key, finder);
  return finder.inSource(text).length;
};

const REASONS: Record<Exclude<OtherFile['why'], 'excluded'>, { cause: string; toRead: string }> = {
  format: { cause: `only ${formatsInWords()} are`, toRead: 'convert it to one of those' },
  beside: {
    cause: 'it may be a copy of the pages that are, or no part of the spec',
    toRead: `name it in include, beside '**' for the other pages`,
  },
  hidden: {
    cause: 'its name or folder starts with a dot',
    toRead: `name it in include, beside '**' for the other pages`,
  },
  link: {
    cause: 'it is in a linked folder outside the spec',
    toRead: 'configure that folder as a spec of its own and exclude it here',
  },
  submodule: {
    cause: 'it is a submodule',
    toRead: 'configure its repository as a spec of its own and exclude it here',
  },
};

const keywordsIn = (other: OtherFile, spec: Spec): number | undefined =>
  spec.keywords?.lowerCase ? other.withLowerCase : other.keywords;

function unreadPage(file: string, message: string, remedy: string, line?: number): Finding {
  return { code: 'unread-page', severity: 'error', message, remedy, file, ...(line && { line }) };
}

export function unclosedFindings(folder: string, unclosed: Unclosed[] = []): Finding[] {
  return unclosed.map(({ file, line, kind, keywords }) =>
    unreadPage(
      posix.join(folder, file).normalize(),
      `This ${kind} never closes, and hides ${plural(keywords, 'key word')}.`,
      'Close it. If the page is not yours to fix, accept this with `spec-matrix check --update-baseline`.',
      line,
    ),
  );
}

export function includeFindings(folder: string, unfollowed: UnfollowedInclude[]): Finding[] {
  const remedy =
    'Put the file in the folder of the spec, or give a folder that holds it. If it is no part of the spec, accept this with `spec-matrix check --update-baseline`.';
  return unfollowed.map(({ file, line, message }) => unreadPage(posix.join(folder, file), message, remedy, line));
}

/** A finding for each file that is neither read nor excluded, unless it is known to hold no key word. */
export function unreadFiles(spec: Spec, folder: string, others: OtherFile[], lock?: Lock): Finding[] {
  const then = isPinned(spec) ? `, and run \`spec-matrix pin ${specKey(spec)}\`` : '';
  // The main document is near the top, and must not be the one that a shortened list leaves out.
  const depth = ({ file }: OtherFile): number => file.split('/').length;
  const findings = others
    .toSorted((a, b) => depth(a) - depth(b))
    .flatMap((other) => {
      const count = keywordsIn(other, spec);
      if (other.why === 'excluded' || count === 0) return [];
      const { cause, toRead } = REASONS[other.why];
      const holds = count === undefined ? 'may hold key words' : `holds ${plural(count, 'key word')}`;
      return unreadPage(
        posix.join(folder, other.file).normalize(),
        `"${other.file}" ${holds}, and is not read: ${cause}.`,
        `If it is part of the spec, ${toRead}. If not, add it to the exclude of "${specKey(spec)}"${then}.`,
      );
    });
  if (!lock || !lacksCountsFor(lock, spec)) return findings;
  const message = `The files of "${specKey(spec)}" that are no pages were searched for other key words than it has now.`;
  return [...findings, unreadPage(lockFile(specKey(spec)), message, `Run \`spec-matrix pin ${specKey(spec)}\`.`)];
}

export function excludedFiles(spec: Spec, folder: string, others: OtherFile[]): ExcludedFile[] {
  return others.flatMap((other) => {
    const keywords = keywordsIn(other, spec);
    return other.why === 'excluded' && keywords ? { file: posix.join(folder, other.file), keywords } : [];
  });
}
