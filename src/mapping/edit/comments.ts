import { gapAfter } from './list.js';
import type { MappingDocument, WrittenEntry } from './document.js';
import { applySplices, commentsIn, indentBefore, insertAt, marksIn, spanOf, type Mark, type Splice } from './source.js';

/** Which of the comments above an entry, if any, spec-matrix wrote. Gives its index, or -1. */
export type FindGenerated = (entry: WrittenEntry, comments: string[]) => number;

/** The comments between an entry and the line of the one before. */
function commentsAbove({ source }: MappingDocument, { list, index }: WrittenEntry): Mark[] {
  return commentsIn(source, gapAfter(list, index - 1)).filter(({ start }) => indentBefore(source, start) !== undefined);
}

export function generatedComment(
  document: MappingDocument,
  entry: WrittenEntry,
  find: FindGenerated,
): Mark | undefined {
  const above = commentsAbove(document, entry);
  const texts = above.map(({ text }) => text);
  return above[find(entry, texts)];
}

/** Whether a person wrote a comment above the entry, inside it, or after it on its line. */
export function hasOwnComments(document: MappingDocument, entry: WrittenEntry, find: FindGenerated): boolean {
  const { source } = document;
  const after = marksIn(source, gapAfter(entry.list, entry.index)).find(({ kind }) => kind !== 'comma');
  return (
    after?.kind === 'comment' ||
    commentsIn(source, spanOf(entry.member)).length > 0 ||
    commentsAbove(document, entry).length > (generatedComment(document, entry, find) ? 1 : 0)
  );
}

/** Writes or renews the generated comment of each entry that starts a line, and for which `wanted` gives one. */
export function setComments(
  document: MappingDocument,
  wanted: (entry: WrittenEntry) => string | undefined,
  find: FindGenerated,
): { source: string; changed: number } {
  const { source, style, entries } = document;
  const splices = (style.comments ? entries : []).flatMap((entry): Splice[] => {
    const { start } = spanOf(entry.member);
    const indent = indentBefore(source, start);
    const text = indent === undefined ? undefined : wanted(entry);
    if (text === undefined) return [];
    const old = generatedComment(document, entry, find);
    if (old) return old.text.trimEnd() === text ? [] : [{ ...old, text }];
    return [insertAt(start, text + style.lineEnd + indent)];
  });
  return { source: applySplices(source, splices), changed: splices.length };
}
