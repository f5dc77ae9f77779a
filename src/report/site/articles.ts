import { basename, dirname, join, posix, resolve } from 'node:path';
import { narrowMatrix } from '../../check/narrow.js';
import type { PageText } from '../../extract/extract-pages.js';
import { cached, type Cache } from '../../files/cache.js';
import { sha256 } from '../../files/hash.js';
import { readText, readTextIfExists } from '../../files/read.js';
import { groupBy } from '../../model/collections.js';
import { idWithNumber } from '../../model/numbers.js';
import type { Matrix, MatrixRequirement, MatrixSpec } from '../../model/matrix.js';
import type { SpecConfig } from '../../project/config.js';
import { findSpec, specKey, type Project } from '../../project/project.js';
import { hrefOf, manualPageFile, permalink, rootFrom, specPageFile } from './addresses.js';
import { markup, type Markup } from './html.js';
import type { Article, Checkout, SpecArticle } from './locals.js';
import { fillProse, linkResolver, type Target } from './prose/fill-prose.js';
import { quotedIn } from './prose/quoted.js';
import type { NamedText, Prose } from './prose/render-prose.js';
import { classOf, stateOf, STATES } from './view/states.js';

/** A page of prose whose links and marks are not yet filled in. */
interface ProsePage extends Target {
  prose: Prose;
  /** The folder outside which its images are not read. */
  within: string;
  of?: Pick<SpecArticle, 'spec' | 'page' | 'requirements'>;
}

/** Each page rendered. The parser loads only when a page has changed. */
function readProse(
  cache: Cache,
  slot: string,
  pages: NamedText[],
  options: SpecConfig,
  included: PageText[] = [],
): Promise<Prose[]> {
  const hashed = [...pages, ...included].map(({ text, ...names }) => [names, sha256(text)]);
  const key = JSON.stringify([options, hashed]);
  return cached(cache, slot, key, async () =>
    (await import('./prose/render-prose.js')).renderPages(pages, options, included),
  );
}

function sentenceStart(requirement: MatrixRequirement, root: string): Markup {
  const { id, level } = requirement;
  const shown = stateOf(requirement);
  // A claim whose test is missing or skipped must not look like the others.
  const isFaulty = (shown === 'tested' || shown === 'passed') && !requirement.met;
  const state = isFaulty ? 'gap' : shown;
  const label = `${isFaulty ? 'Tested, with findings' : state === 'gap' && requirement.code ? 'Implemented, not tested' : STATES[state].label}: ${level} ${idWithNumber(requirement)}`;
  return markup`<span class="requirement ${classOf(state)}" id="${id}"><a class="marker" href="${root}${permalink(id)}" aria-label="${label}" title="${label}"></a>`;
}

/** None when the pages on disk are not those that the matrix was made from, since the marks would be misplaced. */
async function readSpecPages(project: Project, matrix: Matrix, spec: MatrixSpec): Promise<ProsePage[]> {
  const options = findSpec(project, specKey(spec));
  const mismatch = matrix.findings.some(
    ({ code, file = '' }) => code === 'pin-mismatch' && (file.startsWith(`${spec.folder}/`) || file === spec.folder),
  );
  if (options.fullText === false || mismatch) return [];
  const files = [
    ...new Set([...spec.pages.map(({ file }) => file), ...spec.pages.flatMap(({ includes = [] }) => includes)]),
  ];
  const sources = files.map((file) => posix.join(spec.folder, file));
  const texts = sources.map((source) =>
    ['NFC', 'NFD'].reduce<string | undefined>(
      (text, form) => text ?? readTextIfExists(resolve(project.root, source.normalize(form)), source),
      undefined,
    ),
  );
  if (texts.includes(undefined)) return [];
  const rendered = await readProse(
    project.cache,
    `prose-${specKey(spec)}`,
    spec.pages.map(({ page, file }, at) => ({
      page,
      file,
      text: texts[at] ?? '',
      quoted: quotedIn(matrix, sources[at]),
    })),
    options,
    files.map((file, at) => ({ file, text: texts[at] ?? '', included: true })).slice(spec.pages.length),
  );
  const onPage = groupBy(
    matrix.requirements.filter((row) => row.spec === spec.name),
    ({ page }) => page,
  );
  const prosePages = spec.pages.flatMap((page, at): ProsePage | [] => {
    const [prose, requirements] = [rendered[at], onPage.get(page.page) ?? []];
    if (prose?.lines.join() !== requirements.map(({ line }) => line).join()) return [];
    const file = specPageFile(spec.name, page.page);
    return {
      source: sources[at] ?? '',
      file,
      url: page.url,
      anchors: new Set(prose.anchors),
      prose,
      within: spec.folder,
      of: { spec, page, requirements },
    };
  });
  return prosePages.length === spec.pages.length ? prosePages : [];
}

async function readManualPages({ root, config, cache }: Project, checkout: Checkout | undefined): Promise<ProsePage[]> {
  const pages = config.site.manual.map((source) => ({
    page: source,
    file: source,
    text: readText(join(root, source), source),
  }));
  if (pages.length === 0) return [];
  const nameOf = (source: string): string => basename(source).replace(/\.\w+$/, '');
  const uses = groupBy(config.site.manual, nameOf);
  return (await readProse(cache, 'manual', pages, {})).map((prose, at) => {
    const source = posix.normalize(pages[at]?.file ?? '');
    const file = manualPageFile(uses.get(nameOf(source))?.length === 1 ? nameOf(source) : source.replaceAll('/', '-'));
    return {
      source,
      file,
      url: checkout?.filesUrl && checkout.filesUrl + hrefOf(source),
      anchors: new Set(prose.anchors),
      prose,
      within: '.',
    };
  });
}

/**
 * The pages of the specs and of the manual, as finished HTML whose links lead to one another. Of a spec with several
 * revisions, they are those of the newest.
 */
export async function readArticles(
  project: Project,
  matrix: Matrix,
  { checkout, withManual }: { checkout?: Checkout; withManual: boolean },
): Promise<{ specs: SpecArticle[]; manual: Article[] }> {
  const prosePages = withManual ? await readManualPages(project, checkout) : [];
  for (const { name, revisions } of matrix.specs) {
    const own = revisions ? narrowMatrix(matrix, { spec: name, revision: revisions.at(-1)?.name }) : matrix;
    for (const spec of own.specs) if (spec.name === name) prosePages.push(...(await readSpecPages(project, own, spec)));
  }
  const resolveLink = linkResolver(prosePages);
  const articles = { specs: [] as SpecArticle[], manual: [] as Article[] };
  for (const prosePage of prosePages) {
    const { file, source, prose, of } = prosePage;
    const root = rootFrom(file);
    const body: Article['body'] = () =>
      fillProse(prose.parts, {
        link: (href) => resolveLink(prosePage, href),
        sentence: (number) =>
          of?.requirements[number] ? sentenceStart(of.requirements[number], root) : markup`<span>`,
        folder: dirname(resolve(project.root, source)),
        within: resolve(project.root, prosePage.within),
      });
    const article = { file, title: prose.title, titleAnchor: prose.titleAnchor, headings: prose.headings, body };
    if (of) articles.specs.push({ ...article, ...of });
    else articles.manual.push(article);
  }
  return articles;
}
