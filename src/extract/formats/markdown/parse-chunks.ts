import type { Nodes, RootContent } from 'mdast';
import { isStackOverflow } from '../../../files/limits.js';
import { spanning, type PageWarning } from '../format.js';
import type { Chunk } from './chunks.js';
import { closesFence, fencedLines, openingFence } from './fences.js';
import { plainBlocks } from './plain-blocks.js';
import { checkRemarkLimits } from './remark-limits.js';
import { parseWithRemark, type Syntax } from './remark.js';

const labelOf = (text: string): string => text.replace(/\s+/g, ' ').trim().toLowerCase();

/** The labels of the page's link definitions and footnotes, which a chunk needs in order to know a link when it sees one. */
function definedLabels(lines: string[]): Set<string> {
  const fenced = fencedLines(lines);
  const labels = lines.map((line, at) => (fenced[at] ? undefined : /^[ \t>]*\[([^[\]]+)\]:(.*)$/.exec(line)));
  const isAddress = (rest: string): boolean => /^\s*(?:<[^>]*>|\S*)(?:\s+["'(].*)?\s*$/.test(rest);
  return new Set(
    labels.flatMap((match) =>
      match?.[1] && (match[1].startsWith('^') || isAddress(match[2] ?? '')) ? labelOf(match[1]) : [],
    ),
  );
}

function preambleFor(text: string, labels: Set<string>): string[] {
  if (labels.size === 0) return [];
  const used = new Set(Array.from(text.matchAll(/\[([^[\]]+)\]/g), (match) => labelOf(match[1] ?? '')));
  const definitions = [...used].filter((label) => labels.has(label)).flatMap((label) => [`[${label}]: x`, '']);
  // The rule ends the last definition, which could otherwise take in an indented first line.
  return definitions.length > 0 ? [...definitions, '___', ''] : [];
}

function shift(node: Nodes, lines: number): void {
  if (node.position) node.position = spanning(node.position.start.line + lines, node.position.end.line + lines);
  if ('children' in node) for (const child of node.children) shift(child, lines);
}

function warnOfOpenFences(node: Nodes, lines: string[], warnings: PageWarning[]): void {
  if ('children' in node) for (const child of node.children) warnOfOpenFences(child, lines, warnings);
  if (node.type !== 'code' || !node.position) return;
  const { start, end } = node.position;
  const fence = openingFence(lines[start.line - 1] ?? '');
  if (fence === undefined || (end.line > start.line && closesFence(lines[end.line - 1] ?? '', fence))) return;
  const message = `This fence never closes, so all up to line ${end.line} is read as code. Close it with ${fence}.`;
  warnings.push({ line: start.line, message });
}

interface ParseOptions {
  mdx: boolean;
  shortCut: boolean;
}

/** Parses each chunk alone, since remark's time grows faster than its input. */
export async function parseChunks(
  lines: string[],
  chunks: Chunk[],
  { mdx, shortCut }: ParseOptions,
): Promise<{ children: RootContent[]; warnings: PageWarning[] }> {
  const labels = definedLabels(lines);
  const children: RootContent[] = [];
  const warnings: PageWarning[] = [];

  async function parse({ text, start }: Chunk, syntax: Syntax): Promise<RootContent[]> {
    const preamble = preambleFor(text, labels);
    const offset = start - preamble.length;
    try {
      const root = await parseWithRemark([...preamble, text].join('\n'), syntax);
      shift(root, offset);
      return root.children.filter((node) => (node.position?.start.line ?? Infinity) > start);
    } catch (error) {
      // On some unclosed tags, the MDX parser trips over its own state and gives no reason.
      const { reason = 'Its tags do not nest', line } = error as { reason?: string; line?: number };
      if (syntax !== 'mdx' || isStackOverflow(error)) throw error;
      const problem = reason.replace(/ \((?:note:|\d+:\d+).*/, '');
      const message = `This is not valid MDX, and its block is read as Markdown. ${problem}.`;
      warnings.push({ line: line ? line + offset : start + 1, message });
      return parse({ text, start, end: start }, 'lenient');
    }
  }

  for (const chunk of chunks) {
    const plain = shortCut
      ? plainBlocks(lines.slice(chunk.start, chunk.end), { offset: chunk.start + 1, labels, depth: 0, mdx })
      : undefined;
    // Without these, MDX differs from lenient Markdown in nothing, and its parser need not load.
    const isScripted =
      !shortCut || /[<{]|^(?:import|export) /m.test(chunk.text.replace(/(?<![`\\])`[^`|\n]+`(?!`)/g, ''));
    if (!plain) checkRemarkLimits(lines.slice(chunk.start, chunk.end), chunk.start + 1, mdx);
    const nodes = plain ?? (await parse(chunk, !mdx ? 'markdown' : isScripted ? 'mdx' : 'lenient'));
    const mayHaveFence = !plain && /```|~~~/.test(chunk.text);
    for (const node of nodes) {
      if (mayHaveFence) warnOfOpenFences(node, lines, warnings);
      children.push(node);
    }
  }
  return { children, warnings };
}
