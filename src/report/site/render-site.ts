import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { historyOf } from '../../changes/history.js';
import { packageFile } from '../../files/package.js';
import { normaliseLineEnds } from '../../files/read.js';
import { gradeMatrix } from '../../grade/grade-matrix.js';
import { InputError } from '../../model/input-error.js';
import type { Matrix } from '../../model/matrix.js';
import { isLicence } from '../../project/pages.js';
import type { Project } from '../../project/project.js';
import { badgeFiles } from '../grade/badges.js';
import { readArticles } from './articles.js';
import { readCheckout } from './checkout.js';
import type { Renderer, Site, SiteLocals } from './locals.js';
import { rowsOf, surroundOf, type MatrixData } from './view/row.js';

/** Each is a route in `site/pages/`. */
const PAGES = ['index', 'matrix', 'spec', 'tests', 'changes', 'grade'];

function loadRenderer(): Renderer {
  const path = packageFile('dist/site/renderer.cjs');
  if (existsSync(path)) return createRequire(import.meta.url)(path) as Renderer;
  throw new InputError('The renderer of the site has not been built.', {
    remedy: 'Run `npm run build` in the folder of spec-matrix, or install it again.',
  });
}

/** A script, since a page that was opened as a file cannot fetch. */
function dataScript(site: Site): string {
  const successors = site.matrix.specs.flatMap(({ name, retired }) => {
    if (retired.length === 0) return [];
    const history = historyOf({ retired, requirements: site.matrix.requirements.filter(({ spec }) => spec === name) });
    return retired.flatMap(({ id }) => {
      const fate = history.fateOf(id);
      return fate.kind === 'moved' ? [[id, fate.requirement.id] as const] : [];
    });
  });
  const data: MatrixData = {
    rows: [...site.rows.values()],
    surround: surroundOf(site, ''),
    successors: Object.fromEntries(successors),
  };
  return `window.specMatrix = JSON.parse(${JSON.stringify(JSON.stringify(data))});\n`;
}

function licenceText(root: string, folder: string): string | undefined {
  const path = resolve(root, folder);
  const files = existsSync(path)
    ? readdirSync(path, { withFileTypes: true }).filter((item) => item.isFile() && isLicence(item.name))
    : [];
  return (
    files
      .map(({ name }) => name)
      .sort()
      .map((name) => normaliseLineEnds(readFileSync(resolve(path, name), 'utf8')))
      .join('\n\n') || undefined
  );
}

/** Every file of the site, by its path. */
export async function renderSite(project: Project, matrix: Matrix): Promise<Map<string, string>> {
  const { render } = loadRenderer();
  const checkout = readCheckout(project);
  const articles = await readArticles(project, matrix, checkout);
  const site: Site = {
    matrix,
    grade: gradeMatrix(matrix),
    rows: new Map(rowsOf(matrix).map((row) => [row.id, row])),
    checkout,
    annotated: new Set(articles.specs.map(({ spec }) => spec.name)),
    licences: new Map(),
    manual: articles.manual,
  };
  const files = new Map(badgeFiles(site.grade));
  for (const { name, folder } of matrix.specs) {
    const text = licenceText(project.root, folder);
    if (text === undefined) continue;
    site.licences.set(name, `licences/${name}.txt`);
    files.set(`licences/${name}.txt`, text);
  }

  const add = async (route: string, locals: Omit<SiteLocals, 'site'>): Promise<unknown> =>
    files.set(locals.file, await render(route, { site, ...locals }));
  for (const page of PAGES) await add(page === 'index' ? '/' : `/${page}`, { file: `${page}.html` });
  for (const specArticle of articles.specs) await add('/spec-page', { file: specArticle.file, specArticle });
  for (const article of articles.manual) await add('/manual-page', { file: article.file, article });
  for (const name of readdirSync(packageFile('dist/site/assets')))
    files.set(`assets/${name}`, readFileSync(packageFile('dist/site/assets', name), 'utf8'));
  return files.set('data.js', dataScript(site)).set('matrix.json', `${JSON.stringify(matrix)}\n`);
}
