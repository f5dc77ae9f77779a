// No directive is run. Of one that is not known, the content is read as prose, so that none of its sentences is lost.
import { parse as parseCsv } from 'csv-parse/sync';
import type { Element, ElementContent } from 'hast';
import { toString } from 'mdast-util-to-string';
import { element, INFORMATIVE_CLASS, textAt, type KeywordTests } from '../format.js';
import { DIRECTIVE } from './blocks.js';
import { idOf } from './inline.js';

export interface Directive {
  name: string;
  argument: string;
  options: Map<string, string>;
  /** With an empty line for each line before it, from the first of the directive on. */
  content: string[];
}

const CODE =
  /^(?:code|code-block|sourcecode|parsed-literal|math|raw|productionlist|doctest|test(?:code|output|setup|cleanup)|graphviz|(?:di)?graph|mermaid|uml)$/;
const SETTINGS =
  /^(?:toctree|contents|sectnum|index|meta|include|literalinclude|role|default-role|highlight|title|tabularcolumns|(?:py:)?currentmodule|target-notes)$/;
/** Their content may start on the first line. */
const NO_ARGUMENT =
  /^(?:note|tip|hint|seealso|todo|warning|important|caution|danger|attention|error|epigraph|highlights|pull-quote|compound|glossary|math|productionlist|parsed-literal)$/;
const INFORMATIVE = /^(?:note|tip|hint|seealso|todo|example)$/;
const CLASSES = /^(?:container|class|rst-class|cssclass)$/;
const OPTION = /^:([^:\s][^:]*):(?: +(.*))?$/;

/** Nothing for the definition of a substitution, which is read where it is used. */
export function directiveOf([head = '', ...body]: string[]): Directive | undefined {
  const [, substitution, written = '', first = ''] = DIRECTIVE.exec(head) ?? [];
  if (substitution) return undefined;
  const name = written.toLowerCase();
  const content = [first, ...body];
  const options = new Map<string, string>();
  const words: string[] = [];
  let option: string | undefined;
  for (const [at, line] of content.entries()) {
    if (at > 0 && line === '') break;
    const [, key, value = ''] = (at > 0 && OPTION.exec(line)) || [];
    if (key !== undefined) options.set((option = key), value);
    else if (option !== undefined && line.startsWith(' ')) options.set(option, `${options.get(option)} ${line.trim()}`);
    else if (option !== undefined || NO_ARGUMENT.test(name) || (at > 0 && CODE.test(name))) continue;
    else words.push(line);
    content[at] = '';
  }
  return { name, argument: words.join('\n').trimEnd(), options, content };
}

export function isInformative({ name, argument, options }: Directive): boolean {
  const classes = `${options.get('class') ?? ''} ${CLASSES.test(name) ? argument : ''}`.split(/\s+/);
  if (classes.includes('normative')) return false;
  const isTitled =
    /^(?:admonition|topic|sidebar)$/.test(name) && /^(?:notes?|examples?|informative|non-?normative)\b/i.test(argument);
  return INFORMATIVE.test(name) || isTitled || classes.some((one) => INFORMATIVE_CLASS.test(one));
}

/** A `class` with no content gives its names to what follows. */
export const marksNext = ({ name, content }: Directive): boolean =>
  name !== 'container' && CLASSES.test(name) && content.every((line) => line === '');

interface Reader extends Pick<KeywordTests, 'hasKeyword'> {
  blocks: (lines: string[], line: number) => ElementContent[];
  text: (text: string, line: number) => ElementContent[];
}

const tableOf = (rows: ElementContent[][][], heads: number): Element =>
  element(
    'table',
    rows.map((cells, at) =>
      element(
        'tr',
        cells.map((cell) => element(at < heads ? 'th' : 'td', cell)),
      ),
    ),
  );

/** The items of the lists among `nodes`. What stands between them goes with the item before it. */
function itemsOf(nodes: ElementContent[]): ElementContent[][] {
  const items: ElementContent[][] = [];
  for (const node of nodes) {
    if (node.type === 'element' && node.tagName === 'ul')
      for (const item of node.children) items.push(item.type === 'element' ? item.children : [item]);
    else if (items.length > 0) items.at(-1)?.push(node);
    else items.push([node]);
  }
  return items;
}

function csvTable({ options, content }: Directive, line: number, reader: Reader): Element | undefined {
  const written = options.get('delim') ?? ',';
  const delimiter = { tab: '\t', space: ' ' }[written] ?? written;
  const rowsOf = (text: string, first: number): ElementContent[][][] => {
    const settings = { delimiter, ltrim: true, relax_quotes: true, relax_column_count: true, skip_empty_lines: true };
    const records = parseCsv(text, { ...settings, info: true }) as unknown as {
      record: string[];
      info: { lines: number };
    }[];
    return records.map(({ record, info }) => {
      let at = first + info.lines - record.join('').split('\n').length;
      return record.map((cell) => {
        const [lines, start] = [cell.split('\n').map((part) => part.trim()), at];
        at += lines.length - 1;
        return reader.blocks(lines, start);
      });
    });
  };
  try {
    const head = rowsOf(options.get('header') ?? '', line);
    return tableOf(
      [...head, ...rowsOf(content.join('\n'), line)],
      head.length + Number(options.get('header-rows') ?? 0),
    );
  } catch (error) {
    if (error instanceof Error && 'code' in error && String(error.code).includes('CSV')) return undefined;
    throw error;
  }
}

/** What a directive that starts at `line` puts on the page. */
export function directiveNodes(directive: Directive, line: number, reader: Reader): ElementContent[] {
  const { name, argument, options, content } = directive;
  if (SETTINGS.test(name)) return [];
  if (CODE.test(name)) {
    const start = Math.max(0, content.findIndex(Boolean));
    const className = /^[\w+#-]+$/.test(argument) ? [`language-${argument}`] : undefined;
    return [
      element('pre', [
        element('code', [textAt(content.slice(start).join('\n').trimEnd(), line + start)], { className }),
      ]),
    ];
  }
  const table = name === 'csv-table' ? csvTable(directive, line, reader) : undefined;
  let body = table ? [table] : reader.blocks(content, line);
  if (name === 'list-table') body = [tableOf(itemsOf(body).map(itemsOf), Number(options.get('header-rows') ?? 0))];
  const dataAside = isInformative(directive) ? 'informative' : undefined;
  const id = idOf(options.get('name') ?? '') || undefined;
  if (name === 'image' || name === 'figure') {
    const image = element('img', [], { src: argument.replace(/\s/g, ''), alt: options.get('alt') });
    return [element('figure', [image, ...body], { id, dataAside })];
  }
  if (CLASSES.test(name) || name === 'only' || name === 'ifconfig') return [element('div', body, { id, dataAside })];
  // An argument is a title, unless it reads as a sentence.
  const title = reader.text(
    argument.replace(/^(?=[\d.]+\s)\S+ ?/, (version) => (/^(?:version|deprecated)/.test(name) ? '' : version)),
    line,
  );
  if (reader.hasKeyword(argument) || /\s\S+\.$/.test(argument))
    return [element('div', [element('p', title), ...body], { id, dataAside, dataBox: name })];
  const caption = title.length > 0 ? [element('figcaption', title, { dataAside: 'heading' })] : [];
  if (name.endsWith('table') || name === 'rubric') return [element('div', [...caption, ...body], { id, dataAside })];
  return [
    element('div', body, { id, dataAside, dataBox: name, dataTitle: toString(title).replace(/\s+/g, ' ').trim() }),
  ];
}
