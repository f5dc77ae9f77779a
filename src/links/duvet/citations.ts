import { posix, resolve } from 'node:path';
import { keywordFinder } from '../../extract/keywords.js';
import { cached } from '../../files/cache.js';
import { sha256 } from '../../files/hash.js';
import { asOnDisk, isFile } from '../../files/paths.js';
import { readTextIfExists } from '../../files/read.js';
import type { MatrixCitation } from '../../model/citation.js';
import { addTo, cache, groupBy, remembered } from '../../model/collections.js';
import type { Finding } from '../../model/finding.js';
import { excerpt, plural, shorten } from '../../model/phrases.js';
import type { Page, Requirement } from '../../model/requirement.js';
import type { Test } from '../../model/test.js';
import type { Project, Spec } from '../../project/project.js';
import type { Links, SpecInputs } from '../spec-inputs.js';
import type { Annotation } from './annotations.js';
import type { Match, PageMatches } from './quotations.js';
import { canonicalAddress, isUrl, layoutOf, placesOf, readAnnotations, splitTarget } from './sources.js';
import type { DuvetSettings } from './sources.js';
import { linkOf, type Bearing } from './statuses.js';

export interface Citations {
  /** The files whose tests `link` needs. */
  testFiles: string[];
  link: (tests: Test[]) => Links & { citations: MatrixCitation[] };
}

/** A page of a configured spec. */
interface Document {
  path: string;
  spec: Spec;
  page: Page;
  requirements: Requirement[];
}

/** By path, and by address where a spec is one downloaded page. Of several revisions, the newest has the address. */
function documentsOf(specs: SpecInputs[]): Map<string, Document> {
  const documents = new Map<string, Document>();
  for (const { spec, folder, file } of specs.flatMap(
    (one): Pick<SpecInputs, 'spec' | 'folder' | 'file'>[] => one.revisions ?? [one],
  )) {
    const onPage = groupBy(file?.requirements ?? [], ({ page }) => page);
    for (const page of file?.source.pages ?? []) {
      const path = posix.join(folder, page.file);
      const document = { path, spec, page, requirements: onPage.get(page.page) ?? [] };
      documents.set(path, document);
      if (spec.download) documents.set(canonicalAddress(spec.download), document);
      const address = spec.url?.replaceAll('{page}', page.page).split('#')[0];
      if (address && (file?.source.pages.length === 1 || spec.url?.includes('{page}')))
        documents.set(canonicalAddress(address), document);
    }
  }
  return documents;
}

/** Nothing, if the page is not the one that the requirements were read from. */
async function matchIn(project: Project, document: Document, cited: Annotation[]): Promise<PageMatches | undefined> {
  const { path, spec, page, requirements } = document;
  const text = readTextIfExists(resolve(project.root, asOnDisk(project.root, path)), path);
  if (text === undefined) return undefined;
  const quotations = cited.map(({ target, quote }) => ({ section: splitTarget(target).section, quote }));
  const key = sha256(JSON.stringify([spec, page, sha256(text), quotations]));
  const found = await cached(project.cache, `citations-${sha256(path).slice(0, 16)}`, key, async () =>
    (await import('./quotations.js')).matchQuotations(page, text, spec, quotations),
  );
  const lines = (some: { line: number }[]): string => some.map(({ line }) => line).join();
  return lines(found.statements) === lines(requirements) ? found : undefined;
}

/** The test that directly follows a citation, or else the innermost that holds it. */
function testOf({ line, above }: Annotation, tests: Test[]): Test | undefined {
  const isAbove = (test: Test): boolean =>
    above !== undefined && above.indent <= above.codeIndent && test.line > line && test.line <= above.code;
  const holding = tests.filter((test) => test.line <= line && line <= test.endLine);
  return tests.find(isAbove) ?? holding.sort((a, b) => b.line - a.line || a.endLine - b.endLine)[0];
}

/** What the baseline knows a citation by, beside its file. It stays the same when lines move or wrap. */
function about({ file, line, target, quote }: Annotation): Pick<Finding, 'file' | 'line' | 'citation' | 'severity'> {
  const words = quote.replace(/\s+/g, ' ');
  const citation = `${target} ${shorten(words, 40)} ${sha256(words.replaceAll(' ', '')).slice(0, 6)}`.trim();
  return { severity: 'error', file, line, citation };
}

/** The first words in which two texts differ, which a long quotation would hide. */
function difference(quote: string, text: string): string {
  const [ours, theirs] = [quote.split(/\s+/), text.split(' ')];
  const at = Math.max(0, ours.findIndex((word, index) => word !== theirs[index]) - 1);
  return `It has "${theirs.slice(at, at + 3).join(' ')}" for "${ours.slice(at, at + 3).join(' ')}".`;
}

function staleQuote(one: Annotation, path: string, match: Omit<Extract<Match, { kind: 'lost' }>, 'kind'>): Finding {
  const { section } = splitTarget(one.target);
  const { hasSection, instead, similarSection } = match;
  const message = hasSection
    ? `This quotation is not in ${section ? `#${section} of ` : ''}${path}: "${excerpt(one.quote.replace(/\s+/g, ' '))}"`
    : `${path} has no section #${section}.`;
  const where = instead && `${instead.section && `#${instead.section}, `}line ${instead.line}`;
  const remedy = instead?.text
    ? `The nearest text is in ${where}: "${shorten(instead.text, 600)}"\n${difference(one.quote, instead.text)} See that the code still follows it, and quote that.`
    : instead
      ? `It now stands in ${where}. Cite that section.`
      : `${!hasSection && similarSection ? `Did you mean #${similarSection}? ` : ''}Cite the document as it is now, or take the citation out.`;
  return { code: 'stale-quote', message, remedy, ...about(one) };
}

function missingDocument(
  address: string,
  cited: Annotation[],
  { stored, isRead }: { stored?: string; isRead?: true },
): Finding {
  const [{ file, line, target }] = cited as [Annotation];
  const unchecked = `${plural(cited.length, 'citation')} of it ${cited.length === 1 ? 'is' : 'are'} not checked.`;
  const [message, remedy] = isRead
    ? [
        `${address} alone does not give the requirements that are stored for it, so ${unchecked}`,
        'Restore it with `spec-matrix pin`. A page that includes other files cannot be cited.',
      ]
    : stored
      ? [`${address} is no page of a spec here, so ${unchecked}`, `Run \`spec-matrix init --add --dir ${stored}\`.`]
      : [
          `There is no copy of ${address}, so ${unchecked}`,
          isUrl(address)
            ? `Run \`spec-matrix init --add ${/\/rfc\/(rfc\d+)$/.exec(address)?.[1] ?? `--download ${splitTarget(target).address}`}\`, which fetches it.`
            : 'Correct the path, or check out the submodule that holds it.',
        ];
  return { code: 'missing-document', severity: 'warning', message, remedy, file, line };
}

function outsideTests([first, ...rest]: MatrixCitation[]): Finding {
  const lines = shorten(rest.map(({ line }) => line).join(', '), 80);
  return {
    code: 'loose-citation',
    severity: 'warning',
    message: `This test citation is in no test that was found, so it is no evidence.${lines && ` The same holds at line ${lines}.`}`,
    remedy: 'Move it into or above a test, or map its sentence. If it is in one, see tests.include and tests.patterns.',
    file: first?.file,
    line: first?.line,
  };
}

/** Reads every citation and finds its quotation. Each ends in a link, a finding or both, and in the account. */
export async function readCitations(
  project: Project,
  settings: DuvetSettings,
  specs: SpecInputs[],
): Promise<Citations> {
  const { root } = project;
  const layout = layoutOf(root, settings);
  const annotations = readAnnotations(root, layout);
  const documents = documentsOf(specs);
  const known = cache<string, { document?: Document; name: string; stored?: string }>();
  const locate = ({ target, file }: Annotation): ReturnType<typeof known> => {
    const { address } = splitTarget(target);
    return known(isUrl(address) ? address : `${address}\0${posix.dirname(file)}`, () => {
      const [places, name] = [
        placesOf(root, layout, address, file),
        isUrl(address) ? canonicalAddress(address) : address,
      ];
      const stored = places.find((place) => isFile(resolve(root, place)));
      const document = documents.get(stored?.normalize() ?? '') ?? documents.get(name);
      return { document, name: document?.path ?? name, stored };
    });
  };

  const findings: Finding[] = annotations.flatMap((one) =>
    one.fault ? { code: 'invalid-citation', ...one.fault, ...about(one) } : [],
  );
  const matched = new Map<Annotation, { match: Match; document: Document; page: PageMatches }>();
  const readable = annotations.filter(({ fault }) => !fault);
  for (const [name, cited] of groupBy(readable, (one) => locate(one).name)) {
    const { document, stored } = locate(cited[0] as Annotation);
    const page = document && (await matchIn(project, document, cited));
    if (!page) findings.push(missingDocument(name, cited, document ? { isRead: true } : { stored }));
    for (const [at, one] of cited.entries()) {
      const match = page?.matches[at];
      if (!document || !page || !match) continue;
      matched.set(one, { match, document, page });
      if (match.kind === 'lost') findings.push(staleQuote(one, name, match));
      else if (match.kind === 'found' && match.slip)
        findings.push(staleQuote(one, name, { hasSection: true, instead: match.slip }));
    }
  }

  function link(tests: Test[]): ReturnType<Citations['link']> {
    const testsIn = groupBy(tests, ({ file }) => file);
    const bearings = new Map<string, Bearing[]>();
    const words = new Map<string, string[]>();
    const finderOf = remembered(({ keywords }: Spec) => keywordFinder(keywords));
    const unlisted: Finding[] = [];
    const citations = annotations.map((one): MatrixCitation => {
      const { file, line, type, target } = one;
      if (one.fault) return { file, line, type, target, outcome: 'invalid' };
      const common: Omit<MatrixCitation, 'outcome'> = { file, line, type, target, document: locate(one).name };
      const found = matched.get(one);
      if (!found) return { ...common, outcome: 'missing-document' };
      const { match, document, page } = found;
      if (match.kind === 'lost') return { ...common, outcome: 'stale' };
      const test = type === 'test' ? testOf(one, testsIn.get(file) ?? [])?.ref : undefined;
      const overlaps: { statement: number; words?: number[] }[] =
        match.kind === 'found'
          ? match.overlaps
          : match.statements.flatMap((statement) => (type === 'exception' || type === 'todo' ? { statement } : []));
      const ids = overlaps.map(({ statement, words: quoted }) => {
        const id = document.requirements[statement]?.id ?? '';
        if (quoted) words.set(id, page.statements[statement]?.words ?? []);
        if (type !== 'spec') addTo(bearings, id, { ...one, quoted, test });
        return id;
      });
      const range = match.kind === 'found' ? match.range : undefined;
      if (match.kind === 'found' && match.slip) common.inexact = true;
      if (ids.length > 0)
        return { ...common, outcome: type === 'test' && !test ? 'outside-test' : 'linked', ids, test, range };
      // Duvet extracts only text with a key word, so a requirement with none was declared by hand.
      if (type === 'spec' && range && !finderOf(document.spec).hasKeyword(one.quote))
        unlisted.push(notExtracted(one, document.spec));
      return { ...common, outcome: range ? 'no-requirement' : 'section-only', test, range };
    });
    const loose = citations.filter(({ outcome }) => outcome === 'outside-test');
    return {
      citations,
      links: [...bearings].map(([id, all]) => [id, linkOf(id, words.get(id) ?? [], all, layout.issues)]),
      findings: [...findings, ...unlisted, ...[...groupBy(loose, ({ file }) => file).values()].map(outsideTests)],
    };
  }
  return { testFiles: [...new Set(readable.flatMap(({ type, file }) => (type === 'test' ? file : [])))], link };
}

function notExtracted({ file, line }: Annotation, { name }: Spec): Finding {
  return {
    code: 'loose-citation',
    severity: 'warning',
    message: 'This declares a requirement of text with no key word, which is not among the requirements here.',
    remedy: `Add its words and level to specs.${name}.extra, and run \`spec-matrix extract\`.`,
    file,
    line,
  };
}
