import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { lastComparison } from '../../changes/compare.js';
import { historyOf } from '../../changes/history.js';
import { narrowMatrix, partsOf } from '../../check/narrow.js';
import { webSiteOf } from '../../check/spec-urls.js';
import { requireBuilt } from '../../files/built-code.js';
import { gitText } from '../../files/git.js';
import { packageFile } from '../../files/package.js';
import { findUpward } from '../../files/paths.js';
import { normaliseLineEnds } from '../../files/read.js';
import { gradeMatrix } from '../../grade/grade-matrix.js';
import { readMapping } from '../../mapping/read-mapping.js';
import { indexBy } from '../../model/collections.js';
import { InputError } from '../../model/input-error.js';
import type { Matrix, MatrixSpec } from '../../model/matrix.js';
import { isLicence } from '../../project/pages.js';
import { findSpec, type Project } from '../../project/project.js';
import { SUITES } from '../../suites/index.js';
import { buildChangeReport } from '../changes/build-report.js';
import { revisionsOf } from '../changes/change-report.js';
import { badgeFiles } from '../grade/badges.js';
import type { Timeline } from '../history/timeline.js';
import { publishable } from '../publish/publishable.js';
import { hrefOf, partFolder, rootFrom } from './addresses.js';
import { readArticles } from './articles.js';
import { dataScript, matrixJson } from './data-files.js';
import type { Checkout, Part, Renderer, Site, SiteLocals, SpecArticle } from './locals.js';
import { replaceOwnFiles } from './own-files.js';
import { rowIn, rowsOf } from './view/row.js';

export interface SiteOptions {
  /** Publish all that the reports say of a failure, with nothing masked. */
  fullMessages?: boolean;
  /** The path of a file that keeps one JSON line for each commit. The site draws them, and this build is added. */
  history?: string;
  /** Told of each line of the history that cannot be read, and of a build that is not kept in it. */
  onWarning?: (warning: string) => void;
}

/**
 * Writes the site into `folder`, whatever the findings, and returns the names of its files. It replaces and removes
 * only files that an earlier call wrote.
 */
export async function writeProjectSite(
  project: Project,
  matrix: Matrix,
  folder: string,
  { fullMessages, history, onWarning }: SiteOptions = {},
): Promise<string[]> {
  const kept =
    history === undefined
      ? undefined
      : (await import('../history/timeline.js')).openHistory(project.root, history, matrix, onWarning);
  const files = await renderSite(project, fullMessages ? matrix : publishable(matrix), kept?.timeline);
  replaceOwnFiles(folder, files);
  kept?.record();
  return [...files.keys()];
}

/** The project's commit, and its address if the repository is on a known host. Undefined outside git. */
function readCheckout({ root, config }: Project, { identity }: Matrix): Checkout | undefined {
  // The check has asked git already. It also gives no commit where a repository ignores the configuration.
  if (identity?.scenario.subject.commit === null && !findUpward(root, '.git')) return undefined;
  const git = (...args: string[]): string[] => gitText(root, args)?.split('\n') ?? [];
  const [commit, prefix = ''] = git('rev-parse', 'HEAD', '--show-prefix');
  if (!commit) return undefined;
  const site = webSiteOf(config.site.repo ?? git('config', '--get', 'remote.origin.url')[0] ?? '');
  const folder = hrefOf(prefix);
  return {
    commit,
    ...(site && {
      commitUrl: `${site.base}/${site.commit}/${commit}`,
      filesUrl: `${site.base}/${site.file}/${commit}/${folder}`,
    }),
  };
}

/** Each is a route in `site/pages/`. */
const PAGES = ['index', 'matrix', 'spec', 'tests', 'changes', 'grade'];

export function loadRenderer(): Renderer {
  if (!('Response' in globalThis && 'crypto' in globalThis)) {
    throw new InputError("The site needs Node's fetch and Web Crypto, and one of them is turned off.", {
      remedy: 'Take --no-experimental-fetch and --no-experimental-global-webcrypto out of NODE_OPTIONS.',
    });
  }
  const [dist, file] = [packageFile('dist'), 'site/renderer.cjs'];
  if (existsSync(resolve(dist, file))) return requireBuilt(dist, file) as Renderer;
  throw new InputError('The renderer of the site has not been built.', {
    remedy: 'Run `npm run build` in the folder of spec-matrix, or install it again.',
  });
}

function licenceText(root: string, { folder, pages }: Pick<MatrixSpec, 'folder' | 'pages'>): string | undefined {
  const path = resolve(root, folder);
  const files = existsSync(path)
    ? readdirSync(path, { withFileTypes: true }).filter(
        (item) => item.isFile() && isLicence(item.name) && !pages.some(({ file }) => file === item.name),
      )
    : [];
  return (
    files
      .map(({ name }) => name)
      .sort()
      .map((name) => normaliseLineEnds(readFileSync(resolve(path, name), 'utf8')))
      .join('\n\n') || undefined
  );
}

function historiesOf({ specs, requirements }: Matrix): Site['histories'] {
  const changed = specs.filter(({ retired }) => retired.length > 0);
  const of = (name: string): Matrix['requirements'] => requirements.filter(({ spec }) => spec === name);
  return new Map(changed.map(({ name, retired }) => [name, historyOf({ retired, requirements: of(name) })]));
}

/** What `diff` says of the last change of each spec. A spec with revisions has its changes in the site of each. */
function changesOf(matrix: Matrix, mappings: Site['mappings']): Site['changes'] {
  const changes: Site['changes'] = new Map();
  for (const spec of matrix.specs) {
    const { retired, lastChange } = spec.revisions?.at(-1) ?? spec;
    const mapping = mappings.get(spec.name);
    if (!mapping || !lastChange || (spec.revisions?.length ?? 0) > 1) continue;
    const requirements = matrix.requirements.filter((row) => row.spec === spec.name);
    const comparison = lastComparison({ requirements, retired, lastChange });
    const sides = revisionsOf(lastChange.from, spec, ['', '']);
    if (comparison)
      changes.set(spec.name, buildChangeReport({ spec: spec.name, ...sides, comparison }, matrix, mapping));
  }
  return changes;
}

async function readParts(project: Project, whole: Matrix): Promise<Part[]> {
  const named = partsOf(whole);
  const parts: Part[] = [];
  for (const { spec, revision } of named.length > 1 ? named : []) {
    const matrix = narrowMatrix(whole, { spec, revision });
    const { specs: articles } = await readArticles(project, matrix, { withManual: false });
    parts.push({ spec, revision, folder: partFolder(spec, revision), matrix, grade: gradeMatrix(matrix), articles });
  }
  return parts;
}

/** What the whole site and that of each part both have, by its path from their own root. */
async function renderPages(project: Project, site: Site, articles: SpecArticle[]): Promise<Map<string, Buffer>> {
  const { render } = loadRenderer();
  const files = new Map<string, Buffer>();
  for (const [file, text] of badgeFiles(site.grade)) files.set(file, Buffer.from(text));
  for (const { name, folder, pages } of site.matrix.specs) {
    const text = licenceText(project.root, { folder, pages });
    if (text === undefined) continue;
    site.licences.set(name, `licences/${name}.txt`);
    files.set(`licences/${name}.txt`, Buffer.from(text));
  }

  const add = async (route: string, locals: Omit<SiteLocals, 'site'>): Promise<unknown> =>
    files.set(locals.file, await render(route, { site, ...locals }));
  for (const page of PAGES) await add(page === 'index' ? '/' : `/${page}`, { file: `${page}.html` });
  for (const specArticle of articles) await add('/spec-page', { file: specArticle.file, specArticle });
  for (const article of site.part ? [] : site.manual) await add('/manual-page', { file: article.file, article });
  return files.set('data.js', dataScript(site)).set('matrix.json', matrixJson(site.matrix));
}

function siteOf(part: Part, whole: Site): Site {
  const { matrix, grade, folder, revision, articles } = part;
  const rows = matrix.requirements.flatMap(({ id }) => whole.rows.get(id) ?? []).map((row) => rowIn(row, revision));
  return {
    ...whole,
    part,
    top: rootFrom(folder),
    matrix,
    grade,
    rows: indexBy(rows, ({ id }) => id),
    histories: historiesOf(matrix),
    changes: changesOf(matrix, whole.mappings),
    timeline: undefined,
    suiteSections: [],
    annotated: new Set(articles.map(({ spec }) => spec.name)),
    licences: new Map(),
  };
}

/** Every file of the site, by its path. */
export async function renderSite(project: Project, matrix: Matrix, timeline?: Timeline): Promise<Map<string, Buffer>> {
  const checkout = readCheckout(project, matrix);
  const articles = await readArticles(project, matrix, { checkout, withManual: true });
  const mappings: Site['mappings'] = new Map();
  for (const { name, lastChange, revisions } of matrix.specs) {
    const hasChanged = lastChange !== undefined || revisions?.some((one) => one.lastChange);
    if (hasChanged || project.config.tests.tags?.length)
      mappings.set(name, await readMapping(project, findSpec(project, name)));
  }
  const site: Site = {
    parts: await readParts(project, matrix),
    top: '',
    matrix,
    grade: gradeMatrix(matrix),
    rows: indexBy(rowsOf(matrix), ({ id }) => id),
    histories: historiesOf(matrix),
    mappings,
    changes: changesOf(matrix, mappings),
    timeline,
    suiteSections: SUITES.flatMap((suite) => suite.siteSections(matrix)),
    checkout,
    annotated: new Set(articles.specs.map(({ spec }) => spec.name)),
    licences: new Map(),
    manual: articles.manual,
  };
  const files = await renderPages(project, site, articles.specs);
  for (const part of site.parts) {
    for (const [file, bytes] of await renderPages(project, siteOf(part, site), part.articles))
      files.set(part.folder + file, bytes);
  }
  for (const name of readdirSync(packageFile('dist/site/assets')))
    files.set(`assets/${name}`, readFileSync(packageFile('dist/site/assets', name)));
  return files;
}
