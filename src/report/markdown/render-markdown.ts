import { resolve } from 'node:path';
import { blockText } from '../../changes/referent.js';
import { narrowMatrix } from '../../check/narrow.js';
import { requireBuilt } from '../../files/built-code.js';
import { packageFile } from '../../files/package.js';
import { relativePath } from '../../files/paths.js';
import { readText } from '../../files/read.js';
import { scoreMatrix } from '../../grade/grade-matrix.js';
import { baseOf, type Badge, type Scores } from '../../grade/grade.js';
import { STATUS_MEANINGS, STATUSES, type Status } from '../../model/entry.js';
import { needsResults, type Finding } from '../../model/finding.js';
import type { CitedTest, Matrix, MatrixRequirement, MatrixSpec, Totals } from '../../model/matrix.js';
import { LEVELS } from '../../model/requirement.js';
import { isSuiteFile } from '../../model/test.js';
import { withMatrixMarker } from '../../project/spec-files.js';
import { baseText, maturityText } from '../grade/wording.js';
import { caveatOf, pagesOf, webAddress, type ListedPage } from '../presentation.js';
import { markdownBlock, markdownProse, markdownText, markdownUrl } from './escape.js';

export const BUILT_IN_TEMPLATE = 'templates/matrix.md.hbs';
export const PRECOMPILED_TEMPLATE = 'matrix-template.cjs';

/** The view is escaped for Markdown already, and a misspelt field is an error rather than an empty cell. */
export const COMPILE_OPTIONS = { noEscape: true, strict: true } as const;

export type Template = (view: object) => string;

/** The template in the file at `path`, or else the built-in one. */
async function loadTemplate(path: string | undefined): Promise<Template> {
  const built = !import.meta.url.endsWith('.ts');
  if (path === undefined && built) {
    const { default: runtime } = await import('handlebars/runtime.js');
    return runtime.template(requireBuilt(packageFile('dist'), PRECOMPILED_TEMPLATE) as object);
  }
  const file = path ?? packageFile(BUILT_IN_TEMPLATE);
  const { compileTemplate } = await import('./compile-template.js');
  return compileTemplate(readText(file), file, COMPILE_OPTIONS);
}

/** Gives the address of a file of the project, as seen from the Markdown file. */
type LinkTo = (file: string) => string;

const SHIPPED = 'From a shipped, model-labelled mapping.';

/** Shows a figure that follows from the whole mapping. `lower` are the grades below this one. */
export type ShowFigure = (value: string | number, lower?: string[]) => string | number;

const BADGES: Badge[] = ['NON_COMPLIANT', 'DEVELOPMENT', 'FUNCTIONAL', 'PRODUCTION_READY', 'CERTIFIED'];

interface Figures {
  show: ShowFigure;
  /** Those that have a column. */
  statuses: Status[];
}

/** `met` is left out: it depends on results. */
function totalsView(totals: Totals, figures: Figures): object {
  const counts = figures.statuses.map((status) => figures.show(totals.byStatus[status]));
  return {
    total: totals.total,
    base: baseText(baseOf(totals)).replace(/^\S+/, (counted) => String(figures.show(counted))),
    byStatus: { inspected: 0, ...Object.fromEntries(figures.statuses.map((status, at) => [status, counts[at]])) },
    counts,
  };
}

/** The scores of the mapping alone, also for a matrix that has results. */
function claimedScores(matrix: Matrix): Scores {
  const isStatic = ({ code, severity, listed }: Finding): boolean =>
    severity === 'error' && !listed && !needsResults(code);
  const findings = [...matrix.findings, ...matrix.baselined].filter(isStatic);
  const faulty = new Set(findings.map(({ id }) => id));
  const requirements = matrix.requirements.map((row) => ({
    ...row,
    met: row.status === 'tested' && !faulty.has(row.id),
  }));
  return scoreMatrix({ ...matrix, requirements, findings, baselined: [], runs: [] });
}

/** The figures of a whole matrix, or of one that is narrowed to a spec or a revision. */
function figuresView(matrix: Matrix, figures: Figures): object {
  const scores = claimedScores(matrix);
  const { compliance, badge } = scores;
  return {
    totals: totalsView(matrix.summary, figures),
    levels: LEVELS.map((level) => ({ level, totals: totalsView(matrix.summary.byLevel[level], figures) })),
    grade: {
      compliance: figures.show(compliance, compliance === 'PASS' ? ['FAIL'] : []),
      badge: figures.show(badge, BADGES.slice(0, BADGES.indexOf(badge))),
      maturity: figures.show(maturityText(scores)),
    },
  };
}

/** The address without a line number, which would change the file whenever the spec's lines move. */
function webLink(url: string | undefined): string {
  return markdownUrl(webAddress(url)?.replace(/(\?plain=1)?#L\d+(-L?\d+)?$/, '') ?? '');
}

function testView(test: CitedTest, linkTo: LinkTo): object {
  const file = test.file?.normalize();
  return {
    ref: markdownText(test.ref),
    file: markdownText(file ?? ''),
    url: file === undefined || isSuiteFile(file) ? '' : linkTo(file),
    caveat: caveatOf(test) ?? '',
  };
}

function requirementView(requirement: MatrixRequirement, pageUrl: string, linkTo: LinkTo): object {
  const { id, level, status, section, anchor, issue } = requirement;
  return {
    id,
    number: markdownText(requirement.number ?? ''),
    level,
    status,
    revisions: Object.entries(requirement.byRevision ?? {}).map(([name, own]) => ({
      name: markdownText(name),
      status: own.status,
      differs: own.status !== status,
    })),
    text: markdownProse(requirement.text),
    context: markdownProse(requirement.context ?? ''),
    introduces: markdownBlock(blockText(requirement)),
    subject: markdownProse(requirement.subject ?? ''),
    section: markdownProse(section.join(' > ')),
    heading: markdownProse(section.at(-1) ?? ''),
    url: webLink(requirement.url) || pageUrl + (anchor && `#${markdownUrl(anchor)}`),
    parties: requirement.parties.map(markdownText),
    reason: markdownProse(requirement.reason ?? ''),
    note: markdownProse([requirement.origin === 'shipped' && SHIPPED, requirement.note].filter(Boolean).join(' ')),
    issue: markdownText(issue ?? ''),
    issueUrl: markdownUrl(webAddress(issue) ?? ''),
    sameAs: markdownText(requirement.sameAs ?? ''),
    tests: requirement.tests.map((test) => testView(test, linkTo)),
    code: [...new Set(requirement.code?.map(({ file }) => file.normalize()))].map((file) => ({
      file: markdownText(file),
      url: linkTo(file),
    })),
  };
}

function pageView(page: ListedPage, spec: MatrixSpec, linkTo: LinkTo, figures: Figures): object {
  const url = webLink(page.url) || linkTo(`${spec.folder}/${page.file}`);
  return {
    page: markdownText(page.page || page.file),
    title: markdownProse(page.title),
    url,
    totals: totalsView(page.totals, figures),
    requirements: page.requirements.map((requirement) => requirementView(requirement, url, linkTo)),
  };
}

/** `matrix` is narrowed to the spec, or to one of its revisions. */
function specView(matrix: Matrix, linkTo: LinkTo, figures: Figures): object {
  const spec = matrix.specs[0] as MatrixSpec;
  let pages: object[] | undefined;
  return {
    name: spec.name,
    revision: markdownText(spec.revision ?? ''),
    title: markdownText(spec.title),
    folder: markdownText(spec.folder),
    repo: markdownText(spec.repo ?? ''),
    repoUrl: webLink(spec.repo),
    ref: markdownText(spec.ref ?? ''),
    path: markdownText(spec.path ?? ''),
    commit: markdownText(spec.commit ?? ''),
    commitUrl: webLink(spec.commitUrl),
    download: webLink(spec.download),
    sha256: markdownText(spec.sha256 ?? ''),
    ...figuresView(matrix, figures),
    get pages() {
      return (pages ??= pagesOf(matrix, spec).map((page) => pageView(page, spec, linkTo, figures)));
    },
  };
}

/**
 * All that a template can see. Every string is already escaped for Markdown, and an absent one is empty. Verdicts and
 * line numbers are not here, so no template can make the committed file depend on them.
 */
function markdownView(matrix: Matrix, linkTo: LinkTo, figures: Figures, counts: boolean): object {
  const specs = matrix.specs.map(({ name: spec, revisions = [] }) =>
    Object.assign(specView(matrix.specs.length > 1 ? narrowMatrix(matrix, { spec }) : matrix, linkTo, figures), {
      revisions: revisions.map(({ name }) => specView(narrowMatrix(matrix, { spec, revision: name }), linkTo, figures)),
    }),
  );
  return {
    title: markdownText(matrix.title),
    showCounts: counts,
    statuses: figures.statuses.map((status) => ({ status, meaning: STATUS_MEANINGS[status] })),
    ...figuresView(matrix, figures),
    specs,
    parts: specs.flatMap((spec): object[] => (spec.revisions.length > 0 ? spec.revisions : [spec])),
  };
}

export interface MarkdownOptions {
  /** The folder of the project. By default, the working folder. */
  root?: string;
  /** Where the file will be, from `root`. Links are relative to it. By default, directly in `root`. */
  out?: string;
  /** The path of a Handlebars template, from `root`, to use in place of the built-in one. */
  template?: string;
  /** Whether the built-in template counts the statuses, as it does by default. A merge makes such counts wrong. */
  counts?: boolean;
}

/** The text of the Markdown matrix. It writes nothing. */
export function renderMarkdown(matrix: Matrix, options: MarkdownOptions = {}): Promise<string> {
  return renderWithFigures(matrix, options, (value) => value);
}

export async function renderWithFigures(matrix: Matrix, options: MarkdownOptions, show: ShowFigure): Promise<string> {
  const { root = '.', out, template, counts = true } = options;
  const folder = out === undefined ? resolve(root) : resolve(root, out, '..');
  const links = new Map<string, string>();
  const linkTo = (file: string): string => {
    const link =
      links.get(file) ?? markdownUrl(relativePath(folder, resolve(root, file)).replace(/[%#?:&]/g, encodeURIComponent));
    links.set(file, link);
    return link;
  };
  const render = await loadTemplate(template && resolve(root, template));
  // Few projects use it, and a committed matrix must not go out of date for a column of zeros.
  const statuses = STATUSES.filter((status) => status !== 'inspected' || matrix.summary.byStatus.inspected > 0);
  return withMatrixMarker(`${render(markdownView(matrix, linkTo, { show, statuses }, counts)).trimEnd()}\n`);
}
