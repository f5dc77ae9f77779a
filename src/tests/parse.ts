import { extname } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import { checkSize } from '../files/limits.js';
import { InputError } from '../model/input-error.js';
import type { Declaration } from '../model/test.js';
import { attachCovers } from './covers.js';
import type { Parsed } from './file-store.js';
import { loadRuntime, readGrammar } from './grammar-file.js';
import type { Definition, Outline } from './languages/classes/outline.js';
import type { Language, TestSource, TreeReader } from './languages/language.js';
import { Node } from './languages/syntax-node.js';
import { mayHoldTags } from './tag-reference.js';

/** A group or a block is about five levels of a syntax tree, so this leaves room for twice the usual limit. */
const MAX_DEPTH = 2000;

/** The readers' time grows with the square of depth. Only subtrees that are large enough to be too deep are entered. */
function isTooDeep(root: TreeSitter.Node): boolean {
  const pending: [node: TreeSitter.Node, depth: number][] = [[root, 0]];
  for (let next; (next = pending.pop());) {
    const [node, depth] = next;
    if (depth > MAX_DEPTH) return true;
    if (depth + node.descendantCount <= MAX_DEPTH) continue;
    for (const child of node.namedChildren) if (child) pending.push([child, depth + 1]);
  }
  return false;
}

let runtime: Promise<typeof TreeSitter> | undefined;
const parsers = new Map<string, Promise<TreeSitter.Parser>>();

async function startRuntime(): Promise<typeof TreeSitter> {
  const treeSitter = loadRuntime();
  await treeSitter.Parser.init();
  return treeSitter;
}

/**
 * V8's optimiser can spend seconds and gigabytes on a grammar, and holds the process at exit until it is done. With the
 * first flag it takes only code that is hot, and with the second none of a module that loads meanwhile.
 */
async function startParser(grammar: string): Promise<TreeSitter.Parser> {
  const [bytes, { Parser, Language }] = await Promise.all([readGrammar(grammar), (runtime ??= startRuntime())]);
  setFlagsFromString('--no-wasm-tier-up');
  setFlagsFromString('--no-wasm-dynamic-tiering');
  try {
    return new Parser().setLanguage(await Language.load(bytes));
  } finally {
    // Under other flags than those of its making, V8 refuses compiled code.
    setFlagsFromString('--wasm-dynamic-tiering');
  }
}

export async function inTree<Found>(
  language: Language,
  reader: Pick<TreeReader, 'prepare'>,
  source: Pick<TestSource, 'file' | 'text'>,
  find: (root: Node) => Found,
): Promise<Found> {
  const grammar = language.grammars[extname(source.file)] ?? language.name;
  const started = parsers.get(grammar) ?? startParser(grammar);
  parsers.set(grammar, started);
  const parser = await started;
  const place = { file: source.file, remedy: 'Split or simplify the file.' };

  const text = reader.prepare?.(source.text) ?? source.text;
  const tree = parser.parse(text);
  if (!tree) throw new InputError('This file cannot be parsed.', place);
  try {
    if (isTooDeep(tree.rootNode)) throw new RangeError();
    return find(new Node(tree.rootNode, text));
  } catch (error) {
    throw error instanceof RangeError ? new InputError('This file is nested too deeply to read.', place) : error;
  } finally {
    tree.delete();
  }
}

async function read(language: Language, source: TestSource): Promise<Declaration[] | Outline> {
  if (language.sign?.test(source.text) === false) return [];
  checkSize(source.text.length, 'test file', source.file);
  const reader = await language.load();
  if ('scan' in reader) return reader.scan(source);
  return inTree(language, reader, source, (root) => reader.declarations(root, source));
}

export async function parseDefinitions(language: Language, source: TestSource): Promise<Definition[]> {
  checkSize(source.text.length, 'test file', source.file);
  const reader = await language.load();
  return 'scan' in reader ? [] : inTree(language, reader, source, (root) => reader.definitions?.(root) ?? []);
}

export async function parseFile(language: Language, source: TestSource, tagNames: string[] = []): Promise<Parsed> {
  const found = await read(language, source);
  const outline = Array.isArray(found) ? { declarations: found } : found;
  const parsed: Parsed = { ...outline, ...attachCovers(outline.declarations, source.text, language.name) };
  if (language.sign?.test(source.text) === false || !mayHoldTags(source.text, language.name, tagNames)) return parsed;
  const { attachTags } = await import('./tags/read-tags.js');
  return { ...parsed, unreadTags: attachTags(parsed, source.text, language.name, tagNames) };
}
