import { asciidocIncludes } from './asciidoc/includes.js';
import type { IncludeFinder, SpecFormat } from './format.js';
import { rstIncludes } from './rst/includes.js';
import { bikeshedIncludes, respecIncludes } from './w3c/includes.js';
import { isXml2rfc, xml2rfcIncludes } from './xml2rfc/source.js';

export interface FormatEntry {
  /** What messages call it. */
  name: string;
  /** In lower case. */
  extensions: string[];
  /** Read wherever it stands. Of the other formats, a folder is read in one: see `chooseFormat`. */
  alwaysRead?: true;
  /** Tools write it from the other formats, so a file may be a copy. */
  generated?: true;
  /** For an extension that other files have too: whether this text is in the format. */
  recognises?: (text: string) => boolean;
  /** A parser is loaded only when a page needs it. */
  load: () => Promise<SpecFormat>;
  includes?: IncludeFinder;
}

/** Every format of specs. Which files are pinned, read as pages or reported as unread follows from this table. */
export const FORMATS: FormatEntry[] = [
  {
    name: 'Markdown',
    extensions: ['.md', '.markdown'],
    alwaysRead: true,
    load: async () => (await import('./markdown/markdown.js')).markdown,
  },
  {
    name: 'MDX',
    extensions: ['.mdx'],
    alwaysRead: true,
    load: async () => (await import('./markdown/markdown.js')).mdx,
  },
  {
    name: 'plain text',
    extensions: ['.txt'],
    alwaysRead: true,
    load: async () => (await import('./rfc-text/rfc-text.js')).rfcText,
  },
  {
    name: 'HTML',
    extensions: ['.html', '.htm', '.xhtml'],
    generated: true,
    load: async () => (await import('./html/html.js')).html,
    includes: respecIncludes,
  },
  {
    name: 'Bikeshed',
    extensions: ['.bs'],
    load: async () => (await import('./w3c/bikeshed.js')).bikeshed,
    includes: bikeshedIncludes,
  },
  {
    name: 'xml2rfc',
    extensions: ['.xml'],
    recognises: isXml2rfc,
    load: async () => (await import('./xml2rfc/xml2rfc.js')).xml2rfc,
    includes: xml2rfcIncludes,
  },
  {
    name: 'AsciiDoc',
    extensions: ['.adoc', '.asciidoc'],
    load: async () => (await import('./asciidoc/asciidoc.js')).asciidoc,
    includes: asciidocIncludes,
  },
  {
    name: 'reStructuredText',
    extensions: ['.rst'],
    load: async () => (await import('./rst/rst.js')).rst,
    includes: rstIncludes,
  },
];

export function formatEntryOf(file: string): FormatEntry | undefined {
  const extension = file.slice(file.lastIndexOf('.')).toLowerCase();
  return FORMATS.find(({ extensions }) => extensions.includes(extension));
}

export const hasPageExtension = (file: string): boolean => formatEntryOf(file) !== undefined;

export const withoutPageExtension = (file: string): string =>
  hasPageExtension(file) ? file.slice(0, file.lastIndexOf('.')) : file;

export const formatOf = (file: string): Promise<SpecFormat> | undefined => formatEntryOf(file)?.load();

export const includeFinderOf = (file: string): IncludeFinder | undefined => formatEntryOf(file)?.includes;

const listed = (words: string[], last: string): string => `${words.slice(0, -1).join(', ')} ${last} ${words.at(-1)}`;

/** For messages: "Markdown, MDX and plain text". */
export const formatsInWords = (): string =>
  listed(
    FORMATS.map(({ name }) => name),
    'and',
  );

/** For messages: ".md, .markdown, .mdx or .txt". */
export const extensionsInWords = (): string =>
  listed(
    FORMATS.flatMap(({ extensions }) => extensions),
    'or',
  );
