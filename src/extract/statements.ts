import { InputError } from '../model/input-error.js';
import type { IntroducedBlock, Level } from '../model/requirement.js';
import type { KeywordFinder } from './keywords.js';
import { explainRepeats, neighboursNeeded, subjectOf, type Preceding } from './prose/context.js';
import { introducedBy } from './prose/introduced.js';
import {
  areCasesOrSteps,
  beginsOtherwise,
  isAlternative,
  isCondition,
  isLeadIn,
  isPrefixedBy,
  limitsSection,
  type LeadIn,
} from './prose/lead-ins.js';
import { labelOf, type Block, type BlockOf } from './prose/outline.js';
import { readSentences, type SeenKeyword, type Sentence } from './prose/sentences.js';
import type { Section } from './sections.js';

const MAX_STATEMENTS = 100_000;
const MAX_MEGABYTES = 32;

/** Each requirement repeats its lead-ins, row label and headings, so even a small page could fill any memory. */
function checkStatementLimits(statements: NormativeStatement[], file: string): void {
  if (statements.length > MAX_STATEMENTS) {
    const remedy = 'Split it into several pages, or exclude it.';
    throw new InputError(`This page has more than ${MAX_STATEMENTS} requirements.`, { file, remedy });
  }
  let size = 0;
  for (const { sentence, leadIns, rowLabel = '', section } of statements) {
    size += sentence.text.length + rowLabel.length + section.anchor.length;
    for (const { text } of leadIns) size += text.length;
    for (const heading of section.path) size += heading.length;
    if (size <= MAX_MEGABYTES * 2 ** 20) continue;
    const message = `With their lead-ins and headings, the requirements of this page hold more than ${MAX_MEGABYTES} MB.`;
    const remedy = 'Shorten the lead-in, the first cell or the heading that they repeat, or split the page.';
    throw new InputError(message, { file, line: sentence.line, remedy });
  }
}

/** A normative sentence in its place on the page: a requirement before it has an id. */
export interface NormativeStatement {
  sentence: Sentence;
  /** The lead-ins that it completes, outermost first. */
  leadIns: Sentence[];
  /** The first cell of its row. */
  rowLabel?: string;
  /** For a level that stands alone in the first cell: the other cells of its row. */
  rowText?: string;
  section: Section;
  number?: string;
  context: string[];
  introduces?: IntroducedBlock[];
  subject?: string;
  /** The sentence before it, whether it needs that or not. */
  before?: string;
  /** The lead-in that makes it one of several alternatives. */
  choice?: Sentence;
  /** The level that the configuration gives to a sentence with no key word. */
  extraLevel?: Level;
}

export interface PageReader {
  finder: KeywordFinder;
  seen: SeenKeyword[];
  enterSection: (heading: BlockOf<'heading'>) => Section;
  extraLevel: (sentence: Sentence) => Level | undefined;
}

/** What holds for the whole page, as far as it has been read. */
interface Page {
  reader: PageReader;
  section: Section;
  statements: NormativeStatement[];
  /** The lead-ins that an item has completed. */
  takenUp: Set<Sentence | undefined>;
  /** The sentence that first cites each footnote. */
  citing: Map<string, string>;
  /** What the pronoun that starts a lead-in stands for. */
  subjects: Map<Sentence | undefined, string | undefined>;
}

/** What blocks take from the list, cell or box around them. */
interface Scope {
  context: string[];
  cell?: Pick<NormativeStatement, 'rowLabel' | 'rowText'>;
  /** Set for the blocks of a list item. `condition` is the earlier item that an "otherwise" answers. */
  item?: { leadIn?: LeadIn; preceding?: Preceding; condition?: string };
}

/** A run of sibling blocks, as far as it has been read. */
interface Flow extends Scope {
  first?: Sentence;
  preceding?: Preceding;
  /** The lead-in of the list that comes next, and the statement that it makes if no item takes it up. */
  pending?: { leadIn: LeadIn; statement?: NormativeStatement };
  /** The lead-in under which a sub-list goes on if it has none of its own. */
  carried?: LeadIn;
}

const MAX_CONDITIONS = 3;

function read(page: Page, { passage }: BlockOf<'prose'>, inCell: boolean, isHeading = false): Sentence[] {
  const why = isHeading ? 'heading' : page.section.informative ? 'informative' : undefined;
  const sentences = readSentences(passage, page.reader.finder, page.reader.seen, { inCell, why });
  for (const { at, label } of passage.footnotes) {
    if (!page.citing.has(label)) page.citing.set(label, sentences.findLast(({ start }) => start < at)?.text ?? '');
  }
  return sentences;
}

function addSentence(
  page: Page,
  flow: Flow,
  sentence: Sentence,
  next: Sentence | undefined,
  endsAtList: boolean,
): NormativeStatement | undefined {
  const item = flow.first ? undefined : flow.item;
  const leadIn = item?.leadIn;
  const chain = leadIn?.chain ?? [];
  const hasKeyword = sentence.keywords.length > 0;
  const prefixed = leadIn !== undefined && isPrefixedBy(leadIn, sentence);
  const answered = item?.condition && beginsOtherwise(sentence) ? [item.condition] : undefined;
  const neighbours = answered ?? neighboursNeeded(sentence, flow.preceding, next);
  const contextAlone = [...flow.context, ...neighbours];
  // Lead-ins that are part of the text are not said again in the context.
  const contextInChain = leadIn ? [...leadIn.context, ...(answered ?? [])] : contextAlone;
  const extraLevel = page.section.informative ? undefined : page.reader.extraLevel(sentence);
  const subject = subjectOf(sentence, neighbours[0] ?? flow.preceding?.sentence.text);

  const statement: NormativeStatement | undefined =
    hasKeyword || prefixed || extraLevel
      ? {
          sentence,
          leadIns: prefixed ? chain : [],
          rowLabel: flow.cell?.rowLabel,
          rowText: flow.cell?.rowText,
          section: page.section,
          context: [...page.section.conditions, ...(prefixed ? contextInChain : contextAlone)],
          subject: prefixed ? page.subjects.get(chain[0]) : subject,
          before: flow.preceding?.sentence.text,
          choice: leadIn && isAlternative(sentence, leadIn) ? chain.at(-1) : undefined,
          extraLevel: hasKeyword || prefixed ? undefined : extraLevel,
        }
      : undefined;
  if (prefixed) page.takenUp.add(chain.at(-1));

  if (endsAtList && isLeadIn(sentence, leadIn !== undefined)) {
    page.subjects.set(sentence, subject);
    flow.pending = { leadIn: { chain: [...chain, sentence], context: contextInChain }, statement };
  } else {
    if (statement) page.statements.push(statement);
    // The first sentence of an item names what the rest of it is about.
    if (item) flow.context = [...flow.context, sentence.text];
  }
  if (leadIn && !hasKeyword) {
    flow.carried = { chain, context: [...contextInChain, ...(flow.pending ? [] : [sentence.text])], indirect: true };
  }
  flow.first ??= sentence;
  flow.preceding = { sentence, needs: neighbours };
  return statement;
}

function addList(page: Page, flow: Flow, { items }: BlockOf<'list'>): void {
  const { pending, cell } = flow;
  const position = page.statements.length;
  const leadIn = pending?.leadIn ?? flow.carried;
  const introduction = pending?.leadIn.chain.map(({ text }) => text).join(' ');
  const context = pending && introduction ? [...pending.leadIn.context, introduction] : flow.context;
  const preceding = pending ? undefined : flow.preceding;
  let [lastItem, lastCondition]: (string | undefined)[] = [];
  const firsts: Sentence[] = [];
  for (const blocks of items) {
    const first = walk(page, blocks, {
      context,
      cell,
      item: { leadIn, preceding, condition: lastCondition ?? lastItem },
    });
    lastItem = first?.text;
    if (first) firsts.push(first);
    if (first && isCondition(first)) lastCondition = first.text;
  }
  const offer = pending?.leadIn.chain.at(-1);
  if (offer && areCasesOrSteps(firsts)) {
    for (const statement of page.statements.slice(position))
      if (statement.choice === offer) statement.choice = undefined;
  }
  if (pending?.statement && !page.takenUp.has(pending.statement.sentence)) {
    page.statements.splice(position, 0, pending.statement);
  }
  flow.pending = undefined;
}

function isLevel({ reader }: Page, text: string): boolean {
  const keywords = text.length < 40 ? reader.finder.inText(text) : [];
  const rest = keywords.reduceRight((left, { start, end }) => left.slice(0, start) + left.slice(end), text);
  return keywords.length > 0 && !/[\p{L}\p{N}]/u.test(rest);
}

function addTable(page: Page, outer: string[], { rows }: BlockOf<'table'>): void {
  let columns: string[] = [];
  for (const { header, cells } of rows) {
    if (header) columns = cells.map(labelOf);
    const labels = header ? [] : cells.map(labelOf);
    // A level alone says nothing, so the next cell names the row.
    const naming = isLevel(page, labels[0] ?? '') ? labels.findIndex((text, at) => at > 0 && text !== '') : 0;
    const rowText = naming > 0 ? labels.slice(1).filter(Boolean).join(' — ') : undefined;
    for (const [index, blocks] of cells.entries()) {
      const column = columns[index];
      // A column headed just "REQUIRED" states nothing.
      if (header && blocks.length === 1 && blocks[0]?.kind === 'prose' && labelOf(blocks).split(' ').length <= 2) {
        read(page, blocks[0], true, true);
      } else {
        const context = column && !header ? [...outer, column] : outer;
        const rowLabel = (index > naming && labels[naming]) || undefined;
        walk(page, blocks, { context, cell: index === 0 ? { rowText } : { rowLabel } });
      }
    }
  }
}

/** Only the last few count, so that a page of conditions does not repeat them all for each sentence. */
function addCondition({ conditions }: Section, text: string): void {
  if (conditions.push(text) > MAX_CONDITIONS) conditions.shift();
}

/** Adds the statements of sibling blocks to the page, and returns their first sentence. */
function walk(page: Page, blocks: Block[], scope: Scope): Sentence | undefined {
  const { cell } = scope;
  const flow: Flow = { ...scope, preceding: scope.item?.preceding };
  let term = '';
  for (const [index, block] of blocks.entries()) {
    if (block.kind === 'prose') {
      const sentences = read(page, block, cell !== undefined);
      for (const [at, sentence] of sentences.entries()) {
        const next = sentences[at + 1];
        const following = next ? undefined : blocks[index + 1]?.kind;
        const statement = addSentence(page, flow, sentence, next, following === 'list');
        if (statement) statement.introduces = introducedBy(sentence, !next, blocks, index, page.reader.finder);
        // A condition before a list is that list's alone.
        const isOfSection = !cell && !scope.item && following !== 'list';
        if (isOfSection && limitsSection(sentence, following === 'heading')) addCondition(page.section, sentence.text);
      }
    } else if (block.kind === 'list') {
      addList(page, flow, block);
      // A block that is not indented under its item ends the list.
      const [last, end] = [page.statements.at(-1), block.items.at(-1)?.at(-1)];
      if (last?.sentence.text.endsWith(':') && end?.kind === 'prose' && end.passage === last.sentence.passage)
        last.introduces ??= introducedBy(last.sentence, true, blocks, index, page.reader.finder);
    } else if (block.kind === 'heading') page.section = page.reader.enterSection(block);
    else if (block.kind === 'table') addTable(page, flow.context, block);
    else if (block.kind === 'term') {
      walk(page, block.blocks, { context: flow.context, cell });
      term = labelOf(block.blocks);
    } else if (block.kind === 'described') {
      const about = block.title ?? (block.footnote ? page.citing.get(block.footnote) : term);
      walk(page, block.blocks, { context: about ? [...flow.context, about] : flow.context, cell });
    }
    // Prose goes on across an example, but across nothing else.
    if (block.kind !== 'prose' && block.kind !== 'figure') flow.preceding = undefined;
  }
  return flow.first;
}

/** Finds the normative sentences of a page, in the order of the source. */
export function findStatements(blocks: Block[], reader: PageReader, file: string): NormativeStatement[] {
  const section = { path: [], anchor: '', informative: false, conditions: [] };
  const page: Page = { reader, section, statements: [], takenUp: new Set(), citing: new Map(), subjects: new Map() };
  walk(page, blocks, { context: [] });
  checkStatementLimits(page.statements, file);
  explainRepeats(page.statements);
  return page.statements;
}
