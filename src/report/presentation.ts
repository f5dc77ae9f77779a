import { groupBy } from '../model/collections.js';
import type { CitedTest, Matrix, MatrixRequirement, MatrixRun, MatrixSpec } from '../model/matrix.js';
import { plural } from '../model/phrases.js';
import type { Account, ControlResponse, Unplaced } from '../model/result.js';
import type { TestMark } from '../model/test.js';

export interface Span {
  text: string;
  code: boolean;
}

/** Splits text at its code spans, as CommonMark pairs backticks. A backtick without a partner is plain text. */
export function splitCodeSpans(text: string): Span[] {
  const spans: Span[] = [];
  const add = (words: string, code: boolean): void => {
    const padded = code && words.startsWith(' ') && words.endsWith(' ') && words.trim() !== '';
    if (words !== '') spans.push({ text: padded ? words.slice(1, -1) : words, code });
  };
  // Mostly each run is one backtick, and has a partner.
  const simple = text.includes('``') ? [] : text.split('`');
  if (simple.length % 2 === 1) {
    simple.forEach((piece, at) => add(piece, at % 2 === 1));
    return spans;
  }
  const pieces = text.split(/(`+)/);
  // For each run of backticks, the next run of the same length. Found in one pass, so that no input is quadratic.
  const partners = new Map<number, number | undefined>();
  const nearest = new Map<string | undefined, number>();
  for (let index = pieces.length - 2; index > 0; index -= 2) {
    partners.set(index, nearest.get(pieces[index]));
    nearest.set(pieces[index], index);
  }
  let start = 0;
  for (let index = 1; index < pieces.length; index += 2) {
    const partner = partners.get(index);
    if (partner === undefined) continue;
    add(pieces.slice(start, index).join(''), false);
    add(pieces.slice(index + 1, partner).join(''), true);
    [index, start] = [partner, partner + 1];
  }
  add(pieces.slice(start).join(''), false);
  return spans;
}

export type ListedPage = MatrixSpec['pages'][number] & { requirements: MatrixRequirement[] };

/** The pages of a spec that have requirements, each with its own. */
export function pagesOf(matrix: Matrix, spec: MatrixSpec): ListedPage[] {
  const own = matrix.requirements.filter((requirement) => requirement.spec === spec.name);
  const byPage = groupBy(own, ({ page }) => page);
  return spec.pages.flatMap((page) => {
    const requirements = byPage.get(page.page);
    return requirements ? [{ ...page, requirements }] : [];
  });
}

/** The address, if a browser would only navigate to it. Anything else, such as `javascript:`, must stay text. */
export function webAddress(url: string | undefined): string | undefined {
  return url !== undefined && /^https?:\/\/[^\s/]/i.test(url) ? url : undefined;
}

const MARKS: Record<TestMark, string> = { skip: 'skipped', todo: 'todo', fails: 'expected to fail' };

/** Why a cited test is no coverage, as far as its source tells. */
export function caveatOf(test: Pick<CitedTest, 'file' | 'mark'>): string | undefined {
  if (test.file === undefined) return 'missing or ambiguous';
  return test.mark && MARKS[test.mark];
}

/** "40 results read: 37 placed, 1 outside the project, 2 left over". */
export function accountText({ read, placed, outside, leftOver }: Account): string {
  const count = (size: number, words: string): string => plural(size, words, words);
  const elsewhere = outside > 0 ? `${count(outside, 'outside the project')}, ` : '';
  return `${plural(read, 'result')} read: ${count(placed, 'placed')}, ${elsewhere}${count(leftOver, 'left over')}`;
}

/** The results that a run has left over, its failures first. */
export function leftOverOf({ unplaced }: MatrixRun): Unplaced[] {
  return unplaced.toSorted((a, b) => Number(b.outcome === 'failed') - Number(a.outcome === 'failed'));
}

/** What a test did with a control, in words that follow its name or a count. */
export const RESPONSE_LABELS: Record<ControlResponse, string> = {
  killed: 'caught it',
  survived: 'passed there too',
  'wrong-reason': 'failed for another reason',
  'not-reached': 'did not run there',
};
