import { groupBy } from '../src/model/collections.js';
import { hrefOf, rootFrom, specPageFile } from '../src/report/site/addresses.js';
import { markup, type Content, type Markup } from '../src/report/site/html.js';
import type { Article, SpecArticle } from '../src/report/site/locals.js';
import { meter } from './bars.js';

/** Of a spec with more pages, each page lists those around it. */
const PAGES_LISTED = 60;

/** Each page lists its neighbours, so each address is asked for many times. */
const hrefs = new Map<string, string>();

function pageHref(spec: string, page: string): string {
  const key = `${spec}/${page}`;
  if (!hrefs.has(key)) hrefs.set(key, hrefOf(specPageFile(spec, page)));
  return hrefs.get(key) ?? '';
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
  const items = listed.flatMap(({ page, title, totals }) => {
    const parts = page.replace(/\/README$/, '').split('/');
    const folders = parts.slice(0, -1).flatMap((name, depth) => {
      const folder = parts.slice(0, depth + 1).join('/');
      return shown.has(folder)
        ? []
        : (shown.add(folder), markup`<li class="folder" style="--depth:${depth}">${name}</li>`);
    });
    shown.add(parts.join('/'));
    const applicable = totals.total - totals.byStatus['n/a'] - totals.byStatus.app;
    const share =
      applicable > 0 &&
      markup`<span class="meter">${totals.passed ?? totals.byStatus.tested}/${applicable}<span class="unseen"> ${withResults ? 'passed' : 'tested'}</span></span>`;
    // The first pages of several folders may share a title, such as "Overview".
    const isVague = (titles.get(title)?.length ?? 0) > 1 && page !== 'index';
    const name = isVague ? (parts.at(-1) ?? title).replace(/^./, (first) => first.toUpperCase()) : title;
    return [
      ...folders,
      navigationItem(rootFrom(file) + pageHref(spec.name, page), name, parts.length - 1, page === current.page, share),
    ];
  });
  return markup`<ul>${items}</ul>`;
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
      rows.push(...(byAnchor.get(headings[below]?.anchor ?? '') ?? []));
    return navigationItem(`#${encodeURIComponent(anchor)}`, text, depth - 2, false, meter(rows, withResults));
  });
  return markup`<ul>${items}</ul>`;
}
