import { join, posix, resolve } from 'node:path';
import JSON5 from 'json5';
import { formatBaseline } from '../check/baseline-file.js';
import { nextBaseline } from '../check/baseline.js';
import { extractPages } from '../extract/extract-pages.js';
import { extractSpec } from '../extract/extract-spec.js';
import { keywordFinder } from '../extract/keywords.js';
import { splitSentences } from '../extract/prose/split-sentences.js';
import { commitChanges, type ProjectChange } from '../files/commit.js';
import { gitText } from '../files/git.js';
import { isFile } from '../files/paths.js';
import { readText } from '../files/read.js';
import { formatJson } from '../files/write.js';
import { hasPageExtension } from '../formats/index.js';
import { DEFAULT_STYLE, type Annotation } from '../links/duvet/annotations.js';
import { canonicalAddress, filesMatching, isUrl, layoutOf, placesOf } from '../links/duvet/sources.js';
import { readAnnotations, sourceText, splitTarget, type DuvetSettings, type Layout } from '../links/duvet/sources.js';
import { checkProject } from '../load/load-inputs.js';
import { openOverlay } from '../load/overlay.js';
import { newMapping, type NewRule } from '../mapping/new-mapping.js';
import { addTo, compareText, groupBy } from '../model/collections.js';
import { InputError } from '../model/input-error.js';
import type { Matrix } from '../model/matrix.js';
import { plural } from '../model/phrases.js';
import type { SpecConfig } from '../project/config.js';
import { BASELINE_FILE, CONFIG_FILE, mappingFile, requirementsFile } from '../project/layout.js';
import { levelNamed } from '../project/level-names.js';
import { projectFrom } from '../project/project.js';
import { isBinaryName } from '../project/spec-files.js';
import { titleOf, type InitOptions } from './init.js';
import { leavingNoCache, newFile, refuseExisting } from './new-files.js';
import { repositoryChanges, type Addition } from './repository-files.js';

export interface DuvetResult {
  /** What was written, relative to the root. */
  files: string[];
  additions: Addition[];
  warnings: string[];
  /** The check, with the new baseline. */
  matrix: Matrix;
}

const DUVET_CONFIG = '.duvet/config.toml';
/** The first line of a citation in any style of comment, and the prefix of its quotation. */
const CITATION =
  /^[ \t]*([^\w\s]{1,3}=)[ \t]*(?:https?:\/\/\S+|\S+\.(?:md|txt)#\S+)[ \t]*\r?\n(?:[ \t]*\1.*\r?\n)*[ \t]*([^\w\s=]{1,4})(?=[ \t])/gm;
const NO_SOURCE = /\.(?:md|mdx|markdown|txt|rst|adoc|html|json|snap|patch|diff|toml|lock)$|(?:^|\/)[^./]*$/i;

/** The files that hold citations, each with the styles that it uses. */
function citingFiles(root: string, files: string[]): { file: string; meta: string; content: string }[] {
  return files
    .filter((file) => !NO_SOURCE.test(file) && !isBinaryName(file))
    .flatMap((file) => {
      const text = sourceText(root, file);
      const found = text.includes('#') ? [...text.matchAll(CITATION)] : [];
      return found.flatMap(([, meta = '', content = '']) => (content.endsWith('/') ? [] : { file, meta, content }));
    });
}

/** Before it had a configuration, Duvet took its patterns from the command line. The files themselves tell as much. */
function olderLayout(root: string, files: string[]): DuvetSettings {
  const stored = files.flatMap((file) => /^((?:.*\/)?specs)\/[\w-]+(?:\.[\w-]+)+\/.*\.txt$/.exec(file)?.[1] ?? []);
  const [specifications = 'specs'] = [...groupBy(stored, String)].sort((a, b) => b[1].length - a[1].length)[0] ?? [];
  const kinds = groupBy(citingFiles(root, files), ({ file, meta }) => `${posix.extname(file)} ${meta}`);
  const sources = [...kinds.values()].flatMap((some) => {
    const [usual] = [...groupBy(some, ({ content }) => content).values()].sort((a, b) => b.length - a.length)[0] ?? [];
    if (!usual) return [];
    const { file, meta, content } = usual;
    return { pattern: `**/*${posix.extname(file)}`, ...(meta !== DEFAULT_STYLE.meta && { meta, content }) };
  });
  const isList = (file: string): boolean =>
    file.endsWith('.toml') && /^\s*\[\[(?:spec|exception|todo)s?\]\]/im.test(sourceText(root, file));
  const folders = files.filter(isList).map((file) => /^(?:.*\/)?specs(?=\/)/.exec(file)?.[0] ?? posix.dirname(file));
  const outermost = [...new Set(folders)].filter((one, _, all) => !all.some((other) => one.startsWith(`${other}/`)));
  return { sources, requirements: outermost.map((folder) => posix.join(folder, '**/*.toml')), specifications };
}

/** The requirements that were declared by hand, a sentence each, as far as the page has them as prose. */
async function extrasOf(
  file: string,
  text: string,
  cited: Annotation[],
  markdown?: true,
): Promise<SpecConfig['extra']> {
  const { hasKeyword } = keywordFinder();
  const extra = cited.flatMap(({ type, quote, level = '' }) => {
    if (type !== 'spec' || hasKeyword(quote)) return [];
    const words = quote.replace(/\s+/g, ' ');
    return splitSentences(words).map(({ start, end }) => ({
      quote: words.slice(start, end),
      level: levelNamed(level) ?? 'MUST',
    }));
  }) as NonNullable<SpecConfig['extra']>;
  if (extra.length === 0) return undefined;
  const { missingExtras } = await extractPages([{ file, text }], { name: 'spec', extra, markdown });
  return extra.filter((_, at) => !missingExtras.includes(at));
}

/** A spec for each document that is cited or listed, and has a copy here. */
async function specsOf(root: string, layout: Layout, annotations: Annotation[]): Promise<Map<string, SpecConfig>> {
  const listed = layout.listed.map((target): Annotation => ({ file: '.', line: 1, type: 'spec', target, quote: '' }));
  const byFile = new Map<string, Annotation[]>();
  for (const one of [...listed, ...annotations.filter(({ fault }) => !fault)]) {
    const places = placesOf(root, layout, splitTarget(one.target).address, one.file);
    const file = places.find((place) => hasPageExtension(place) && isFile(resolve(root, place)));
    if (file) addTo(byFile, file, one);
  }
  const specs = new Map<string, SpecConfig>();
  for (const [dir, cited] of [...byFile].sort(([a], [b]) => compareText(a, b))) {
    const parts = dir.replace(/\.\w+$/, '').split('/');
    const names = parts.map((_, at) =>
      (
        parts
          .slice(-1 - at)
          .join('-')
          .toLowerCase()
          .match(/[a-z\d]+/g) ?? ['spec']
      ).join('-'),
    );
    const name = names.find((one) => !specs.has(one)) ?? `${names[0]}-${specs.size}`;
    const { address } = splitTarget(cited[0]?.target ?? '');
    const text = readText(resolve(root, dir), dir, 'page');
    // Duvet saves every document as .txt, and tells Markdown by its start.
    const markdown =
      (dir.endsWith('.txt') && (/\.(?:md|markdown)$/i.test(address) || /^\s*(?:#|\[\/\/\]:)/.test(text))) || undefined;
    const extra = await extrasOf(dir, text, cited, markdown);
    const url = isUrl(address)
      ? `${/rfc\d+(?:\.\w+)?$/.test(address) ? canonicalAddress(address) : address}#{anchor}`
      : undefined;
    specs.set(name, { dir, url, markdown, allowEmpty: true, extra: extra?.length ? extra : undefined });
  }
  return specs;
}

const ONLY_CITED: NewRule = {
  page: ['**'],
  status: 'n/a',
  reason: 'This document is only referred to: Duvet lists none of its requirements.',
};

/**
 * The specs of which Duvet counts only what is cited, since it neither lists them nor has their requirements. A project
 * that tracks no document here makes those lists as it runs, so nothing can be told from them.
 */
function onlyCited(root: string, layout: Layout, annotations: Annotation[], specs: Map<string, SpecConfig>): string[] {
  const declared = annotations.filter(({ type, fault }) => type === 'spec' && !fault);
  const tracked = new Set(
    [...layout.listed.map((target) => ({ target, file: '.' })), ...declared].flatMap(({ target, file }) =>
      placesOf(root, layout, splitTarget(target).address, file),
    ),
  );
  const others = [...specs].flatMap(([name, { dir = '' }]) => (tracked.has(dir) ? [] : name));
  return others.length < specs.size ? others : [];
}

/** One line of JSON5. */
function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return JSON5.stringify(value, { quote: "'" });
  return `{ ${settingsOf(value).join(', ')} }`;
}

const settingsOf = (object: object): string[] =>
  Object.entries(object).flatMap(([key, value]) =>
    value === undefined ? [] : `${/^[a-z]\w*$/i.test(key) ? key : literal(key)}: ${literal(value)}`,
  );

function configText(root: string, specs: Map<string, SpecConfig>, duvet: DuvetSettings, sentences: boolean): string {
  const block = (object: object): string => settingsOf(object).reduce((all, line) => `${all}    ${line},\n`, '');
  return `// The configuration of spec-matrix. Paths start at this folder.
{
  version: 1,
  title: ${literal(titleOf(root))}, // the implementation, as outputs name it

  // Where Duvet's citations and its copies of the documents are. Each check reads them anew.
  duvet: {
${block(duvet)}  },

  // One for each document. Its name starts each of its ids.
  specs: {
${block(Object.fromEntries(specs))}  },

  // The levels at which a requirement with no test is a finding. By default, all.
  // check: { levels: ['MUST', 'MUST NOT'] },
${sentences ? '' : '\n  mapping: { sentences: false },\n'}}
`;
}

async function setUp(root: string, options: InitOptions): Promise<DuvetResult> {
  options.onProgress?.('Reading the citations');
  const all = filesMatching(root, ['**']);
  const duvet = isFile(join(root, DUVET_CONFIG)) ? { config: DUVET_CONFIG } : olderLayout(root, all);
  const layout = layoutOf(root, duvet);
  const annotations = readAnnotations(root, layout);
  const specs = await specsOf(root, layout, annotations);
  if (specs.size === 0) {
    const target = annotations.find(({ fault }) => !fault)?.target ?? layout.listed[0];
    throw target === undefined
      ? new InputError(`This folder has no Duvet citations${duvet.config ? ` where ${DUVET_CONFIG} looks` : ''}.`, {
          remedy: `Run this at the top of the project, beside ${DUVET_CONFIG} or specs/.`,
        })
      : new InputError(`None of the cited documents, such as ${splitTarget(target).address}, has a copy here.`, {
          remedy: `Check out any submodules, or run \`duvet report\` once, which saves them in ${layout.specifications}.`,
        });
  }
  const read = new Set(annotations.map(({ file }) => file));
  const unread = duvet.config
    ? citingFiles(
        root,
        all.filter((file) => !read.has(file)),
      )
    : [];
  const warnings = [...groupBy(unread, ({ file }) => file)].map(
    ([file, some]) =>
      `${file} has ${plural(some.length, 'citation')} that no source of ${DUVET_CONFIG} reaches. Add one there, or to duvet.sources.`,
  );

  const overlay = openOverlay(root);
  const changes: ProjectChange[] = [];
  const create = (file: string, content: string): void => void changes.push(newFile(root, file, content));
  const draft = projectFrom(root, configText(root, specs, duvet, options.sentences));
  for (const spec of draft.specs) {
    const extracted = await extractSpec(draft, spec, options.onProgress);
    for (const { file, line, message, about } of extracted.warnings)
      if (!about) warnings.push(`${file}:${line}: ${message}`);
    overlay.requirements.set(spec.name, extracted);
    create(requirementsFile(spec.name), formatJson(extracted.file));
    if (extracted.file.requirements.length > 0)
      specs.set(spec.name, { ...specs.get(spec.name), allowEmpty: undefined });
  }
  const text = configText(root, specs, duvet, options.sentences);
  const project = projectFrom(root, text);
  options.onProgress?.('Matching the quotations');
  overlay.write(BASELINE_FILE, formatBaseline([]));
  const referred = onlyCited(root, layout, annotations, specs).filter((name) => !specs.get(name)?.allowEmpty);
  const rulesOf = (name: string): NewRule[] => (referred.includes(name) ? [ONLY_CITED] : []);
  for (const name of referred) overlay.write(mappingFile(name), newMapping([], options, rulesOf(name)));
  if (referred.length > 0)
    warnings.push(
      `Duvet lists no requirement of ${plural(referred.length, 'document')}, so a rule in the mapping of each says n/a of what is not cited. Remove it to count one in full: ${referred.join(', ')}.`,
    );
  const first = await checkProject(project, { overlay });
  for (const [name, rows] of groupBy(first.requirements, ({ spec }) => spec)) {
    const uncited = rows.filter(({ status }) => status === 'unmapped');
    create(mappingFile(name), newMapping(uncited, options, rulesOf(name)));
  }
  create(BASELINE_FILE, formatBaseline(nextBaseline([], first).accepted, undefined, first.requirements));
  const { changes: edits, additions } = repositoryChanges(project);
  // The configuration comes last, since it marks the folder as set up.
  create(CONFIG_FILE, text);
  commitChanges(root, [...edits, ...changes]);
  const ignored = gitText(root, ['check-ignore', '--', ...project.specs.map(({ location }) => location)])?.split('\n');
  if (ignored)
    warnings.push(
      `Git ignores ${plural(ignored.length, 'document')}, such as ${ignored[0]}. Commit them, since no check fetches one.`,
    );
  return { files: changes.map(({ file }) => file), additions, warnings, matrix: await checkProject(project) };
}

/** Sets up from the Duvet project in `root`. It fetches nothing, changes no file of Duvet's, and overwrites none. */
export async function initDuvet(root: string, options: InitOptions): Promise<DuvetResult> {
  refuseExisting(root, [CONFIG_FILE]);
  return leavingNoCache(root, () => setUp(root, options));
}
