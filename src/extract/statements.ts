import { shorten } from '../model/phrases.js';
import type { Level } from '../model/requirement.js';
import type { KeywordFinder } from './keywords.js';
import { offersChoice } from './prose/choice.js';
import type { Block } from './prose/outline.js';
import { collapse } from './prose/passage.js';
import { refersBack } from './prose/refers-back.js';
import { readSentences, type SeenKeyword, type Sentence } from './prose/sentences.js';
import type { Section } from './sections.js';

/** A normative sentence in its place on the page: a requirement before it has an id. */
export interface Statement {
  sentence: Sentence;
  /** The lead-ins that it completes, outermost first. */
  leadIns: Sentence[];
  /** The first cell of its row. */
  rowLabel?: string;
  section: Section;
  context: string[];
  /** The lead-in that makes it one of several alternatives. */
  choice?: Sentence;
  /** The level that the configuration gives to a sentence with no key word. */
  extraLevel?: Level;
}

export interface PageReader {
  finder: KeywordFinder;
  seen: SeenKeyword[];
  enterSection: (heading: Extract<Block, { kind: 'heading' }>) => Section;
  extraLevel: (sentence: Sentence) => Level | undefined;
}

interface LeadIn {
  /** The sentence before the list, after its own lead-ins. */
  chain: Sentence[];
  /** What the first of them needs to be understood. */
  context: string[];
  takenUp: boolean;
  /** It introduces the list around this one. */
  indirect?: boolean;
}

interface Scope {
  context: string[];
  /** In a list item: the list's lead-in. */
  leadIn?: LeadIn;
  /** In a list with no lead-in: the sentence before the list. */
  before?: string;
  /** In a list item, whose first sentence names what the rest is about. */
  inItem?: boolean;
  inCell?: boolean;
  rowLabel?: string;
}

const CONTEXT_LENGTH = 400;
/** An item such as "if the slot is locked" leads in to the list below it even where its colon was forgotten. */
const OPEN_CONDITION = /^(?:if|when|unless|otherwise|else|upon|for each)\b(?!.*[.!?]$)/i;

const textOf = (sentences: Sentence[]): string => sentences.map(({ text }) => text).join(' ');
const binds = (sentences: Sentence[]): boolean => sentences.some(({ keywords }) => keywords.length > 0);

function labelOf(blocks: Block[] | undefined): string {
  const passages = (blocks ?? []).flatMap((block) => (block.kind === 'prose' ? block.passage.text : []));
  return collapse(passages.join(' ')).replace(/ ?:$/, '');
}

/** Finds the normative sentences of a page, in the order of the source. */
export function findStatements(page: Block[], reader: PageReader): Statement[] {
  const statements: Statement[] = [];
  const citing = new Map<string, string>();
  let section: Section = { path: [], anchor: '', informative: false };

  function read(block: Extract<Block, { kind: 'prose' }>, inCell?: boolean, isHeading = false): Sentence[] {
    const why = isHeading ? 'heading' : section.informative ? 'informative' : undefined;
    const sentences = readSentences(block.passage, reader.finder, reader.seen, { inCell, why });
    for (const { at, label } of block.passage.footnotes) {
      if (!citing.has(label)) citing.set(label, sentences.findLast(({ start }) => start < at)?.text ?? '');
    }
    return sentences;
  }

  function walkTable({ rows }: Extract<Block, { kind: 'table' }>, outer: string[]): void {
    let columns: string[] = [];
    for (const { header, cells } of rows) {
      const label = labelOf(cells[0]);
      if (header) columns = cells.map(labelOf);
      cells.forEach((cell, index) => {
        // A column headed just "REQUIRED" states nothing.
        if (header && cell.length === 1 && cell[0]?.kind === 'prose' && labelOf(cell).split(' ').length <= 2) {
          return void read(cell[0], true, true);
        }
        const column = header ? undefined : columns[index];
        const context = column ? [...outer, column] : outer;
        walk(cell, { context, inCell: true, rowLabel: index > 0 && !header && label ? label : undefined });
      });
    }
  }

  function walk(blocks: Block[], scope: Scope): void {
    const { inCell, rowLabel } = scope;
    let context = scope.context;
    let opening = scope.leadIn;
    let [previous, term, isFirst] = [scope.before ?? '', '', true];
    let inherited: LeadIn | undefined;
    let pending: { leadIn: LeadIn; own?: Statement } | undefined;

    function addSentence(sentence: Sentence, next: Block | undefined, following?: Sentence): void {
      const outer = opening?.chain ?? [];
      const hasKeyword = sentence.keywords.length > 0;
      const completes = opening !== undefined && (sentence.startsWithKeyword || (!hasKeyword && binds(outer)));
      const isLeadIn =
        next?.kind === 'list' &&
        (/[:：]$/.test(sentence.text) || (opening !== undefined && OPEN_CONDITION.test(sentence.text)));
      const near = previous && refersBack(sentence) ? [previous] : [];
      // A bare "REQUIRED." is explained by what follows it.
      if (!previous && following && sentence.text.length <= (sentence.keywords[0]?.end ?? 0) + 1)
        near.push(following.text);
      const leadInContext = opening ? opening.context : [...context, ...near];
      const extraLevel = section.informative ? undefined : reader.extraLevel(sentence);
      let own: Statement | undefined;
      if (hasKeyword || completes || extraLevel) {
        const choice = opening?.indirect ? undefined : outer.slice(-1).find(offersChoice);
        const needs = completes ? leadInContext : [...context, ...near];
        own = { sentence, leadIns: completes ? outer : [], rowLabel, section, context: needs, choice };
        if (!hasKeyword && !completes) own.extraLevel = extraLevel;
        if (opening && completes) opening.takenUp = true;
      }
      if (isLeadIn) pending = { leadIn: { chain: [...outer, sentence], context: leadInContext, takenUp: false }, own };
      else if (own) statements.push(own);
      if (opening && !hasKeyword) inherited = opening;
      if (isFirst && scope.inItem && !isLeadIn) context = [...context, shorten(sentence.text, CONTEXT_LENGTH)];
      [previous, opening, isFirst] = [shorten(sentence.text, CONTEXT_LENGTH), undefined, false];
    }

    function addList(items: Block[][]): void {
      const own = pending?.own;
      const position = statements.length;
      const introduction = pending
        ? [...pending.leadIn.context, shorten(textOf(pending.leadIn.chain), CONTEXT_LENGTH)]
        : context;
      // A sub-list with no lead-in of its own goes on under that of the list around it.
      const leadIn =
        pending?.leadIn ??
        (inherited && {
          ...inherited,
          context: [...inherited.context, ...context.slice(scope.context.length)],
          indirect: true,
        });
      const before = pending ? undefined : previous;
      for (const item of items) walk(item, { context: introduction, leadIn, before, inItem: true, inCell, rowLabel });
      if (own && !leadIn?.takenUp) statements.splice(position, 0, own);
      if (!pending && inherited && leadIn?.takenUp) inherited.takenUp = true;
      [pending, previous] = [undefined, ''];
    }

    blocks.forEach((block, index) => {
      if (block.kind === 'prose') {
        const sentences = read(block, inCell);
        sentences.forEach((sentence, at) =>
          addSentence(sentence, sentences[at + 1] ? undefined : blocks[index + 1], sentences[at + 1]),
        );
      } else if (block.kind === 'list') addList(block.items);
      else if (block.kind === 'heading') [section, previous] = [reader.enterSection(block), ''];
      else if (block.kind === 'table') walkTable(block, context);
      else if (block.kind === 'term') {
        walk(block.blocks, { context, inCell, rowLabel });
        term = labelOf(block.blocks);
      } else if (block.kind === 'described') {
        const about = block.title ?? (block.footnote ? citing.get(block.footnote) : term);
        walk(block.blocks, {
          context: about ? [...context, shorten(about, CONTEXT_LENGTH)] : context,
          inCell,
          rowLabel,
        });
      }
      if (block.kind !== 'prose' && block.kind !== 'figure') previous = '';
    });
  }

  walk(page, { context: [] });
  return statements;
}
