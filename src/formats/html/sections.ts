import type { Element, ElementContent } from 'hast';
import { element, textAt } from '../format.js';
import { setAside } from './conventions.js';
import { elementsOf, findAll, isHeading, shownText, type HtmlDocument } from './parse-html.js';

export type Dialect = 'published' | 'respec' | 'bikeshed';

const SUBJECT = String.raw`^\(?(?:This|The following) (?:entire )?(?:(?:sub-?)?section|appendix|chapter|annex|clause)(?:,? (?:and|including) [\w -]{1,40},?)? (?:is|are) `;
const SAYS_INFORMATIVE = new RegExp(
  String.raw`${SUBJECT}(?:entirely |purely )?(?:non-?normative|not normative|informative)\.?\)?$`,
  'i',
);
const SAYS_NORMATIVE = new RegExp(String.raw`${SUBJECT}normative\b`, 'i');
const TITLED_INFORMATIVE = /\((?:informative|non-?normative)\)/i;

const idOf = (node?: Element): string | undefined => node?.properties.id?.toString() || undefined;
const isBlank = (node: ElementContent): boolean =>
  node.type === 'element' ? node.properties.hidden === true : node.type !== 'text' || node.value.trim() === '';

/** The id that ReSpec and Bikeshed give to a heading that has none. */
function madeId(text: string, dialect: Dialect): string {
  const words = text.toLowerCase().normalize('NFD').replace(/\p{M}/gu, '');
  if (dialect === 'bikeshed') return words.replace(/[\s/,(]+/g, '-').replace(/[^\w-]|-$/g, '');
  return words
    .replace(/\W+/g, '-')
    .replace(/^-|-$/g, '')
    .replace(/^(?=[^a-z])/, 'x');
}

function isSection({ written }: HtmlDocument, node: Element): boolean {
  return node.tagName === 'section' || written(node).classes.some((name) => /^sect(?:ion|\d)$/.test(name));
}

/** Gives each heading its depth and the anchor by which the published spec is cited. Returns the page's title. */
export function nameHeadings(page: HtmlDocument, dialect: Dialect): string | undefined {
  const { root, written } = page;
  const titles = new Map<string, string>();
  const uses = new Map<string, number>();
  const named = new Map<Element, number>();

  function name(heading: Element, sections: Element[]): void {
    const section = sections.at(-1);
    const opened = section && !named.has(section) ? section : undefined;
    const level = Number(heading.tagName[1]);
    if (opened) named.set(opened, level);
    // ReSpec goes by the nesting of sections, whatever the tag.
    if (dialect === 'respec' && section)
      heading.tagName = `h${Math.min(6, sections.length + 1 + Math.max(0, level - (named.get(section) ?? level)))}`;
    const number = elementsOf(heading).find((link) => written(link).classes.includes('section-number'));
    const [own, text] = [idOf(heading), shownText(heading)];
    const isMade = own === undefined || /^(?:name-|x\d|[a-z]-\d)/.test(own) || dialect === 'respec';
    let id = number?.properties.href?.toString().replace(/^#/, '') ?? (isMade ? idOf(opened) : undefined) ?? own;
    if (id === undefined && dialect !== 'published') {
      const made = madeId(text, dialect);
      const count = uses.get(made) ?? 0;
      uses.set(made, count + 1);
      id = count === 0 ? made : `${made}-${count - 1}`;
    }
    if (opened && idOf(opened) === id) delete opened.properties.id;
    if (own !== undefined && own !== id) heading.children.unshift(element('span', [], { id: own }));
    heading.properties.id = id;
    for (const anchor of [id, own, idOf(opened)]) if (anchor) titles.set(`#${anchor}`, text);
    for (const link of elementsOf(heading)) if (written(link).classes.includes('selfref')) link.tagName = 'span';
  }

  function visit(node: Element, sections: Element[]): void {
    if (node.properties.dataAside) return;
    if (isHeading(node)) return name(node, sections);
    const inner = isSection(page, node) ? [...sections, node] : sections;
    for (const child of elementsOf(node)) visit(child, inner);
  }
  visit(root, []);

  // In a source, a link with no text shows the title of its section.
  const links = dialect === 'published' ? [] : findAll(root, (node) => node.tagName === 'a');
  for (const link of links) {
    const href = link.properties.href?.toString() ?? '';
    if (!/^#./.test(href) || !link.children.every(isBlank)) continue;
    // A key word in that title is only named here.
    const title = (titles.get(href) ?? href.slice(1))
      .slice(0, 200)
      .replace(/.*\b[A-Z]*(?:MUST|SHALL|SHOULD|MAY|REQUIRED|RECOMMENDED|OPTIONAL)\b.*/, '“$&”');
    link.children = [textAt((dialect === 'bikeshed' ? '§ ' : '') + title, link.position?.start.line ?? 1)];
  }

  const [tops, [title]] = ['h1', 'title'].map((tag) => findAll(root, ({ tagName }) => tagName === tag)) as [
    Element[],
    Element[],
  ];
  const top = tops.find((one) => idOf(one) === 'title') ?? (tops.length === 1 ? tops[0] : undefined);
  return (top && shownText(top)) || (title && shownText(element('p', title.children))) || undefined;
}

/** Sets aside the sections that the page marks as informative: by a class, in the title, or in a first sentence. */
export function markInformative(page: HtmlDocument, dialect: Dialect): void {
  const { root, written } = page;
  /** The elements that hold a heading or a part that is marked normative, and so cannot be set aside whole. */
  const mixed = new Set<ElementContent>();
  const said = new Map<Element, boolean>();
  const isW3c =
    dialect !== 'published' || findAll(root, (node) => /^(?:sotd|status)$/.test(idOf(node) ?? '')).length > 0;
  let awaited: Element | undefined;

  function survey(node: ElementContent): boolean {
    if (isBlank(node)) return false;
    const isParagraph = node.type === 'text' || (node.type === 'element' && /^(?:p|em|i)$/.test(node.tagName));
    if (awaited && isParagraph) {
      const text = shownText(node, 150);
      if (text === '') return false;
      if (SAYS_INFORMATIVE.test(text) || SAYS_NORMATIVE.test(text)) said.set(awaited, SAYS_INFORMATIVE.test(text));
      awaited = undefined;
    }
    if (node.type !== 'element' || node.properties.dataAside) return false;
    if (isHeading(node)) awaited = node;
    const holds = isHeading(node) || node.children.map(survey).includes(true);
    if (holds) mixed.add(node);
    return holds || written(node).classes.includes('normative');
  }
  survey(root);

  /** Undefined where the element leaves it to what is around it. */
  function isInformative(node: Element): boolean | undefined {
    const { classes, attributes } = written(node);
    // The section on conformance often stands within an informative introduction.
    if (classes.includes('normative') || attributes.get('id') === 'conformance') return false;
    if (classes.includes('informative') || classes.includes('non-normative')) return true;
    if (isW3c && (attributes.get('id') === 'abstract' || attributes.get('data-fill-with') === 'abstract')) return true;
    return said.get(node) ?? ((isHeading(node) && TITLED_INFORMATIVE.test(shownText(node))) || undefined);
  }

  let open: { depth: number; informative?: boolean }[] = [];
  /** `kept` is 1 within a section, whose own heading holds for its subsections whatever their tags. */
  function visit(parent: Element, around: boolean, kept: number): void {
    parent.children = parent.children.map((node) => {
      if (isBlank(node) || (node.type === 'element' && node.properties.dataAside)) return node;
      const own = node.type === 'element' ? isInformative(node) : undefined;
      if (node.type === 'element' && isHeading(node)) {
        const depth = Number(node.tagName[1]);
        open = open.filter((one) => one.depth < depth);
        open.push({ depth, informative: own ?? open.at(-1)?.informative });
        return node;
      }
      const isPart = node.type === 'element' && (own !== undefined || isSection(page, node));
      // Its heading ends those of the same depth that stand before it.
      const [first] = isPart && open.length > kept ? findAll(node, isHeading) : [];
      if (first) open = open.filter((one, at) => at < kept || one.depth < Number(first.tagName[1]));
      const informative = own ?? open.at(-1)?.informative ?? around;
      if (node.type !== 'element') return informative ? element('span', [node], { dataAside: 'informative' }) : node;
      if (informative && !mixed.has(node)) setAside(node, 'informative');
      else if (!isPart) visit(node, around, kept);
      else {
        // What the headings within say ends with the element.
        const outer = open;
        open = [];
        visit(node, informative, Number(isSection(page, node)));
        open = outer;
      }
      return node;
    });
  }
  visit(root, false, 0);
}

/** The same for a tree that another format has made, so that a source reads as the HTML published from it does. */
export function withInformativeMarked(children: ElementContent[]): ElementContent[] {
  const root = element('div', children);
  const written: HtmlDocument['written'] = ({ properties: { className } }) => ({
    classes: Array.isArray(className) ? className.map(String) : [],
    attributes: new Map(),
    isClosed: true,
  });
  markInformative({ root, written, warnings: [] }, 'published');
  return root.children;
}
