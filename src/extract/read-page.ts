import type { Nodes, Root } from 'hast';
import { checkParts, isStackOverflow, MAX_NESTING, tooDeep } from '../files/limits.js';
import { normaliseLineEnds } from '../files/read.js';
import type { PageWarning, ParsedPage, SpecFormat } from '../formats/format.js';
import { extensionsInWords, formatOf } from '../formats/index.js';
import { importsComponents } from '../formats/markdown/dialects.js';
import { fencedLines } from '../formats/markdown/fences.js';
import { InputError } from '../model/input-error.js';
import type { Page, SetAside } from '../model/requirement.js';
import type { SpecConfig } from '../project/config.js';
import { readCodeComments } from './code-comments/code-comments.js';
import { trackExtras, type Extras } from './extras.js';
import type { Origin, WholePage } from '../project/includes.js';
import { readKeywordSpans } from './keyword-spans.js';
import { DOUBTFUL, keywordFinder, type KeywordFinder } from './keywords.js';
import { setAsideOn, warnOfHiddenSentences } from './ledger.js';
import { takeNumbers } from './numbers.js';
import { outline } from './prose/outline.js';
import type { SeenKeyword } from './prose/sentences.js';
import { sectionTracker } from './sections.js';
import { findStatements, type NormativeStatement } from './statements.js';

/** Not every element knows its line, but the text in it does. */
function firstLine(outer: Nodes): number | undefined {
  for (const pending = [outer]; pending.length > 0;) {
    const node = pending.pop();
    if (node?.position) return node.position.start.line;
    if (node && 'children' in node) for (const child of node.children.toReversed()) pending.push(child);
  }
  return undefined;
}

function checkDepth(node: Nodes, depth: number): void {
  if (!('children' in node)) return;
  if (depth > MAX_NESTING) throw tooDeep({ line: firstLine(node) });
  for (const child of node.children) checkDepth(child, depth + 1);
}

/** Parses a page into a tree that is shallow enough for every later stage. A refusal names the file. */
async function parsePage(format: SpecFormat, source: string, file: string, finder: KeywordFinder): Promise<ParsedPage> {
  checkParts(source, 'page', file);
  try {
    const parsed = await format.parse(source, finder);
    checkDepth(parsed.tree, 0);
    return parsed;
  } catch (error) {
    if (isStackOverflow(error)) throw tooDeep({ file });
    throw error instanceof InputError ? new InputError(error.message, { ...error, file }) : error;
  }
}

/** Markdown takes the line of equals signs for an underline, and so the sentence above it for a heading. */
function warnOfConflicts(source: string): PageWarning[] {
  if (!/^<{7} /m.test(source)) return [];
  const lines = source.split('\n');
  const fenced = fencedLines(lines);
  const message = 'This looks like a merge conflict, whose marks can hide a sentence. Resolve it, and extract again.';
  return lines.flatMap((text, at) => (text.startsWith('<<<<<<< ') && !fenced[at] ? { line: at + 1, message } : []));
}

export interface ReadPage extends Page {
  /** Each heading has its anchor as `id`. */
  tree: Root;
  statements: NormativeStatement[];
  /** Where a line of the tree, of a statement or of a remark stands. */
  originOf: (line: number) => Origin;
  /** Worked out on demand, since the site has no use for them. */
  remarks: () => { setAside: SetAside[]; warnings: PageWarning[] };
}

export interface ReadOptions extends Pick<
  SpecConfig,
  'anchors' | 'informative' | 'keywords' | 'extra' | 'numbers' | 'markdown'
> {
  finder: KeywordFinder;
  extras: Extras;
  onHeading?: (text: string) => void;
}

async function readText(
  page: string,
  file: string,
  text: string,
  options: ReadOptions,
): Promise<Omit<ReadPage, 'originOf'>> {
  const { finder, extras } = options;
  const source = normaliseLineEnds(text.replace(/^\ufeff/, ''));
  const name = options.markdown ? file.replace(/\.txt$/i, '.md') : file;
  const format = await formatOf(/\.md$/i.test(name) && importsComponents(source) ? `${name}x` : name);
  if (!format) {
    throw new InputError('This is no kind of page that spec-matrix reads.', {
      file,
      remedy: `Give a folder, or a file that ends in ${extensionsInWords()}.`,
    });
  }
  const { tree, title, warnings } = await parsePage(format, source, file, finder);
  // The quote of an `extra` may be in a comment that has no key word.
  if (options.keywords?.codeComments) readCodeComments(tree, options.extra?.length ? () => true : finder.mayOccurIn);
  readKeywordSpans(tree, finder);
  const { blocks, asides } = outline(tree);
  const numbers = options.numbers === undefined ? undefined : takeNumbers(blocks, options.numbers);
  const seen: SeenKeyword[] = [];
  const enter = sectionTracker(options);
  const statements = findStatements(
    blocks,
    {
      finder,
      seen,
      extraLevel: (sentence) => extras.levelOf(page, sentence.text),
      enterSection(heading) {
        const section = enter(heading);
        heading.node.properties.id = section.anchor;
        return section;
      },
    },
    file,
  );
  if (numbers) for (const statement of statements) statement.number = numbers.get(statement.sentence.passage);
  const firstHeading = blocks.find((block) => block.kind === 'heading');
  return {
    page,
    file,
    title: title ?? (firstHeading?.text || page),
    tree,
    statements,
    remarks() {
      const setAside = setAsideOn(page, source, seen, asides, finder);
      const doubts = seen.flatMap(({ keyword, line, why }) => {
        const message = why ? undefined : DOUBTFUL[keyword];
        return message ? { line, message } : [];
      });
      const all = [...warnings, ...doubts, ...warnOfConflicts(source), ...warnOfHiddenSentences(setAside, source)];
      return { setAside, warnings: all.sort((a, b) => a.line - b.line) };
    },
  };
}

/**
 * Makes the function that reads the pages of one spec, in order. A sentence that is included several times with
 * the same words is a statement only where it first binds.
 */
export function pageReader(options: ReadOptions): (page: string, whole: WholePage) => Promise<ReadPage> {
  const owners = new Map<string, string>();
  return async (page, { file, text, origins }) => {
    const originOf = (line: number): Origin => origins?.[line - 1] ?? origins?.at(-1) ?? { file, line };
    const read = await readText(page, file, text, options).catch((error: unknown) => {
      if (!(error instanceof InputError) || !error.line) throw error;
      throw new InputError(error.message, { ...error, ...originOf(error.line) });
    });
    const statements = read.statements.filter(({ sentence, leadIns, rowLabel }) => {
      const origin = originOf(sentence.line);
      // One line can say several things: on both sides of an include, or with other macros or lead-ins each time.
      const words = [rowLabel, ...leadIns.map(({ text }) => text), sentence.text].join('\n');
      const [key, here] = [`${origin.file.normalize()}:${origin.line}:${words}`, `${page}:${sentence.line}`];
      if (!owners.has(key)) owners.set(key, here);
      // An include within a line of the page parts that line in two.
      const isOwnLine = origin.file.normalize() === file.normalize() && owners.get(key)?.startsWith(`${page}:`);
      return owners.get(key) === here || isOwnLine;
    });
    return { ...read, statements, originOf };
  };
}

/** The same reader, for a caller that needs the pages and not the account of their key words. */
export const specPageReader = (spec: SpecConfig): ReturnType<typeof pageReader> =>
  pageReader({ ...spec, finder: keywordFinder(spec.keywords), extras: trackExtras(spec.extra) });
