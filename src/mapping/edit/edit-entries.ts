import { groupBy } from '../../model/collections.js';
import { generatedComment, type FindGenerated } from './comments.js';
import { openDocument, referenceNodes, type MappingDocument, type WrittenEntry } from './document.js';
import { editFields, replaceValue, type Fields } from './edit-fields.js';
import { insertItems, lengthOf, removeItems } from './list.js';
import { applySplices, indentBefore, spanOf, withItsLines, type Splice } from './source.js';
import { quoteText } from './style.js';

export interface EntryEdit {
  id?: string;
  fields?: Fields;
  /** Its generated comment goes with it, and people's comments stay. */
  remove?: true;
}

export interface NewEntry {
  id: string;
  fields: Fields;
  comment: string;
  /** The entry that it follows or precedes. With neither, it goes to the end. */
  after?: WrittenEntry;
  before?: WrittenEntry;
}

function change({ source, style }: MappingDocument, entry: WrittenEntry, { id, fields }: EntryEdit): Splice[] {
  const { name, value } = entry.member;
  const splices: Splice[] = [];
  if (id !== undefined && id !== entry.id) {
    const quote = name.type === 'String' ? source.charAt(spanOf(name).start) : style.quote;
    splices.push({ ...spanOf(name), text: quoteText(id, quote) });
  }
  if (fields && value.type === 'Object') {
    const span = spanOf(value);
    const indent = indentBefore(source, spanOf(name).start) ?? '';
    splices.push({ ...span, text: editFields(source.slice(span.start, span.end), indent, fields, style) });
  }
  return splices;
}

export function editEntries(
  document: MappingDocument,
  edits: Map<WrittenEntry, EntryEdit>,
  find: FindGenerated,
): string {
  const { source, style, entries } = document;
  const removed = entries.filter((entry) => edits.get(entry)?.remove);
  return applySplices(source, [
    ...entries.flatMap((entry) => {
      const edit = edits.get(entry);
      if (!edit?.remove) return edit ? change(document, entry, edit) : [];
      const comment = generatedComment(document, entry, find);
      return comment ? { ...withItsLines(source, comment), text: '' } : [];
    }),
    ...[...groupBy(removed, ({ list }) => list)].flatMap(([list, own]) =>
      removeItems(source, list, new Set(own.map(({ index }) => index)), style),
    ),
  ]);
}

export function addEntries(document: MappingDocument, added: NewEntry[]): string {
  const { file, source, style, root, lists } = document;
  const last = lists.at(-1);
  if (!last) {
    const text = `${style.quotedFields ? quoteText('requirements', style.quote) : 'requirements'}: {}`;
    const splices = insertItems(source, root, lengthOf(root) - 1, [{ text }], style);
    return addEntries(openDocument(file, applySplices(source, splices)), added);
  }
  const spread = style.comments || /[\r\n]/.test(source.trim());
  const placed = added.map(({ id, fields, comment, after, before }) => ({
    list: (after ?? before)?.list ?? last,
    index: after?.index ?? (before?.index ?? lengthOf(last)) - 1,
    text: `${quoteText(id, style.quote)}: ${Object.keys(fields).length > 0 ? editFields('{}', '', fields, style) : '{}'}`,
    comment,
  }));
  const splices = [...groupBy(placed, ({ list }) => list)].flatMap(([list, own]) =>
    [...groupBy(own, ({ index }) => index)].flatMap(([index, items]) =>
      insertItems(source, list, index, items, style, spread),
    ),
  );
  return applySplices(source, splices);
}

/** Rewrites test references, in entries and rules alike. */
export function replaceReferences(document: MappingDocument, renamed: Map<string, string>): string {
  const { source, style } = document;
  const splices = referenceNodes(document).flatMap((node) => {
    const ref = renamed.get(node.value.trim());
    return ref === undefined ? [] : replaceValue(source, node, ref, style);
  });
  return applySplices(source, splices);
}
