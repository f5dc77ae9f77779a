import { baseOf } from '../src/grade/grade.js';
import { addAll, groupBy } from '../src/model/collections.js';
import type { Totals } from '../src/model/matrix.js';
import { hrefOf, rootFrom, specPageFile } from '../src/report/site/addresses.js';
import { markup, type Content, type Markup } from '../src/report/site/html.js';
import type { Article, SpecArticle } from '../src/report/site/locals.js';
import { meter } from './bars.js';

/** Of a spec with more pages, each page lists those around it. */
const PAGES_LISTED = 60;

interface ListedPage {
  /** The parts of its path. */
  parts: string[];
  /** The path of each folder that it is in, and last its own. */
  paths: string[];
  /** Its item, in each form that has been asked for. */
  items: Map<string, Markup>;
}

/** Each page lists its neighbours, so the same page is listed many times. */
const listedPages = new WeakMap<SpecArticle['page'], ListedPage>();

function listedPage(page: SpecArticle['page']): ListedPage {
  let listed = listedPages.get(page);
  if (!listed) {
    const parts = page.page.replace(/\/README$/, '').split('/');
    listed = { parts, paths: parts.map((_, depth) => parts.slice(0, depth + 1).join('/')), items: new Map() };
    listedPages.set(page, listed);
  }
  return listed;
}

function share(totals: Totals, withResults: boolean): Content {
  const { byStatus, passed } = totals;
  const applicable = baseOf(totals).counted;
  return (
    applicable > 0 &&
    markup`<span class="meter">${passed ?? byStatus.tested}/${applicable}<span class="unseen"> ${withResults ? 'passed' : 'tested'}</span></span>`
  );
}

export function navigationItem(href: string, text: string, depth: number, isCurrent: boolean, more?: Content): Markup {
  return markup`<li style="--depth:${depth}"><a href="${href}"${isCurrent && markup` aria-current="page"`}><span>${text}</span>${more}</a></li>`;
}

/** The pages of the spec as a tree, with a heading for each folder that has no page of its own. */
export function pageList({ spec, page: current, file }: SpecArticle, withResults: boolean): Markup {
  const from = Math.max(0, Math.min(spec.pages.indexOf(current) - PAGES_LISTED / 2, spec.pages.length - PAGES_LISTED));
  const listed = spec.pages.slice(from, from + PAGES_LISTED);
  const titles = groupBy(listed, ({ title }) => title);
  const shown = new Set<string>();
  const root = rootFrom(file);
  const list: Markup[] = [];
  listed.forEach((one) => {
    const { parts, paths, items } = listedPage(one);
    paths.forEach((path, depth) => {
      if (depth < parts.length - 1 && !shown.has(path))
        list.push(markup`<li class="folder" style="--depth:${depth}">${parts[depth]}</li>`);
      shown.add(path);
    });
    // The first pages of several folders may share a title, such as "Overview".
    const isVague = (titles.get(one.title)?.length ?? 0) > 1 && one.page !== 'index';
    const makeItem = (): Markup => {
      const name = isVague ? (parts.at(-1) ?? one.title).replace(/^./, (first) => first.toUpperCase()) : one.title;
      const href = root + hrefOf(specPageFile(spec.name, one.page));
      return navigationItem(href, name, parts.length - 1, one === current, share(one.totals, withResults));
    };
    const form = isVague ? `${root} vague` : root;
    const item = one === current ? makeItem() : (items.get(form) ?? makeItem());
    if (one !== current) items.set(form, item);
    list.push(item);
  });
  return markup`<ul>${list}</ul>`;
}

/** The headings of a page, each with the coverage of all that is below it. */
export function contents(
  { headings }: Article,
  requirements: SpecArticle['requirements'],
  withResults: boolean,
): Markup {
  const byAnchor = groupBy(requirements, ({ anchor }) => anchor);
  const items = headings.map(({ anchor, depth, text }, at) => {
    const rows = [...(byAnchor.get(anchor) ?? [])];
    for (let below = at + 1; (headings[below]?.depth ?? 0) > depth; below++)
      addAll(rows, byAnchor.get(headings[below]?.anchor ?? '') ?? []);
    return navigationItem(`#${encodeURIComponent(anchor)}`, text, depth - 2, false, meter(rows, withResults));
  });
  return markup`<ul>${items}</ul>`;
}
