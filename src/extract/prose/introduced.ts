import type { IntroducedBlock } from '../../model/requirement.js';
import type { KeywordFinder } from '../keywords.js';
import type { Block } from './outline.js';
import { collapse } from './passage.js';
import type { Sentence } from './sentences.js';

const POINTS_AHEAD = /\b(?:the following|as follows|below|like (?:this|so))\b/i;
/** These point ahead only from the end of a paragraph. */
const MAY_POINT_AHEAD = /\b(?:this|these) (?:\w+ ?){1,2}\.$/i;
/** A caption such as "Request:" between a sentence and its block. */
const CAPTION = /^(?:\S+ ){0,3}\S*[^.!?\s]$/;
/** "The server SHOULD send" goes on in the list below it. With no colon, it is no lead-in. */
const UNFINISHED = /[\p{L},]$/u;

function textOf(block: Block): string {
  if (block.kind === 'prose') return collapse(block.passage.text);
  if (block.kind === 'figure' || block.kind === 'heading') return block.text ?? '';
  if (block.kind === 'table') return block.rows.map(({ cells }) => cells.map(lineOf).join(' | ')).join('\n');
  return lineOf(block.kind === 'list' ? block.items.flat() : block.blocks);
}

const lineOf = (blocks: Block[]): string => collapse(blocks.map(textOf).join(' '));

/** The code blocks and tables from `start` on, also within tabs and behind captions, and whether nothing else follows. */
function blocksFrom(blocks: Block[], start: number, found: IntroducedBlock[], finder: KeywordFinder): boolean {
  for (let at = start; at < blocks.length; at++) {
    const block = blocks[at] as Block;
    if (block.kind === 'table') found.push({ kind: 'table', text: textOf(block) });
    else if (block.kind === 'figure' && block.text !== undefined)
      found.push({ kind: 'code', text: block.text.replace(/^\n+/, '').trimEnd() });
    else if (block.kind === 'described') {
      if (!blocksFrom(block.blocks, 0, found, finder)) return false;
    } else if (block.kind !== 'prose' || !isCaption(textOf(block), found.length > 0, finder)) return false;
  }
  return true;
}

/** An example that follows the block is no part of it. */
const isCaption = (text: string, isLater: boolean, { hasVerb }: KeywordFinder): boolean =>
  CAPTION.test(text) && !hasVerb(text) && !(isLater && /\bexamples?\b|\be\.g\./i.test(text));

/** What a sentence of the paragraph `blocks[index]` points at, if anything. */
export function introducedBy(
  sentence: Sentence,
  isLast: boolean,
  blocks: Block[],
  index: number,
  finder: KeywordFinder,
): IntroducedBlock[] | undefined {
  const next = blocks[index + 1];
  if (isLast && next?.kind === 'list' && UNFINISHED.test(sentence.text)) {
    const text = next.items.map(lineOf).join('\n');
    if (/^\p{Ll}/u.test(text) && !finder.hasVerb(text)) return [{ kind: 'quote', text }];
  }
  const hasColon = isLast && /[:：]$/.test(sentence.text);
  if (!hasColon && !POINTS_AHEAD.test(sentence.marked) && !(isLast && MAY_POINT_AHEAD.test(sentence.marked)))
    return undefined;
  const found: IntroducedBlock[] = [];
  blocksFrom(blocks, index + 1, found, finder);
  if (found.length > 0) return found;
  const quote = hasColon && next?.kind === 'prose' ? textOf(next) : '';
  return quote === '' || finder.hasVerb(quote) ? undefined : [{ kind: 'quote', text: quote }];
}
