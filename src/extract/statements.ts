import type { Level } from '../model/requirement.js';
import type { KeywordFinder } from './keywords.js';
import { isAlternative } from './prose/choice.js';
import { explainRepeats } from './prose/context.js';
import { beginsOtherwise, isCondition, isLeadIn, isPrefixedBy, type LeadIn } from './prose/lead-ins.js';
import { labelOf, type Block, type BlockOf } from './prose/outline.js';
import { neighboursNeeded, type Preceding } from './prose/refers-back.js';
import { readSentences, type SeenKeyword, type Sentence } from './prose/sentences.js';
import type { Section } from './sections.js';
import { checkStatementLimits } from './statement-limits.js';

/** A normative sentence in its place on the page: a requirement before it has an id. */
export interface Statement {
  sentence: Sentence;
  /** The lead-ins that it completes, outermost first. */
  leadIns: Sentence[];
  /** The first cell of its row. */
  rowLabel?: string;
  section: Section;
  context: string[];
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
  statements: Statement[];
  /** The lead-ins that an item has completed. */
  takenUp: Set<Sentence | undefined>;
  /** The sentence that first cites each footnote. */
  citing: Map<string, string>;
}

/** What blocks take from the list, cell or box around them. */
interface Scope {
  context: string[];
  cell?: { rowLabel?: string };
  /** Set for the blocks of a list item. `condition` is the earlier item that an "otherwise" answers. */
  item?: { leadIn?: LeadIn; preceding?: Preceding; condition?: string };
}

/** A run of sibling blocks, as far as it has been read. */
interface Flow extends Scope {
  first?: Sentence;
  preceding?: Preceding;
  /** The lead-in of the list that comes next, and the statement that it makes if no item takes it up. */
  pending?: { leadIn: LeadIn; statement?: Statement };
  /** The lead-in under which a sub-list goes on if it has none of its own. */
  carried?: LeadIn;
}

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
): void {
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

  const statement: Statement | undefined =
    hasKeyword || prefixed || extraLevel
      ? {
          sentence,
          leadIns: prefixed ? chain : [],
          rowLabel: flow.cell?.rowLabel,
          section: page.section,
          context: prefixed ? contextInChain : contextAlone,
          before: flow.preceding?.sentence.text,
          choice: leadIn && isAlternative(sentence, leadIn) ? chain.at(-1) : undefined,
          extraLevel: hasKeyword || prefixed ? undefined : extraLevel,
        }
      : undefined;
  if (prefixed) page.takenUp.add(chain.at(-1));

  if (endsAtList && isLeadIn(sentence, leadIn !== undefined)) {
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
}

function addList(page: Page, flow: Flow, { items }: BlockOf<'list'>): void {
  const { pending, cell } = flow;
  const position = page.statements.length;
  const leadIn = pending?.leadIn ?? flow.carried;
  const introduction = pending?.leadIn.chain.map(({ text }) => text).join(' ');
  const context = pending && introduction ? [...pending.leadIn.context, introduction] : flow.context;
  const preceding = pending ? undefined : flow.preceding;
  let [lastItem, lastCondition]: (string | undefined)[] = [];
  for (const blocks of items) {
    const first = walk(page, blocks, {
      context,
      cell,
      item: { leadIn, preceding, condition: lastCondition ?? lastItem },
    });
    lastItem = first?.text;
    if (first && isCondition(first)) lastCondition = first.text;
  }
  if (pending?.statement && !page.takenUp.has(pending.statement.sentence)) {
    page.statements.splice(position, 0, pending.statement);
  }
  flow.pending = undefined;
}

function addTable(page: Page, outer: string[], { rows }: BlockOf<'table'>): void {
  let columns: string[] = [];
  for (const { header, cells } of rows) {
    if (header) columns = cells.map(labelOf);
    const label = header ? '' : labelOf(cells[0]);
    for (const [index, blocks] of cells.entries()) {
      const column = columns[index];
      // A column headed just "REQUIRED" states nothing.
      if (header && blocks.length === 1 && blocks[0]?.kind === 'prose' && labelOf(blocks).split(' ').length <= 2) {
        read(page, blocks[0], true, true);
      } else {
        const context = column && !header ? [...outer, column] : outer;
        walk(page, blocks, { context, cell: { rowLabel: index > 0 && label ? label : undefined } });
      }
    }
  }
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
        addSentence(page, flow, sentence, next, !next && blocks[index + 1]?.kind === 'list');
      }
    } else if (block.kind === 'list') addList(page, flow, block);
    else if (block.kind === 'heading') page.section = page.reader.enterSection(block);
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
export function findStatements(blocks: Block[], reader: PageReader, file: string): Statement[] {
  const section = { path: [], anchor: '', informative: false };
  const page: Page = { reader, section, statements: [], takenUp: new Set(), citing: new Map() };
  walk(page, blocks, { context: [] });
  checkStatementLimits(page.statements, file);
  explainRepeats(page.statements);
  return page.statements;
}
