import { lstatSync, statSync } from 'node:fs';
import { dirname, join, posix, resolve } from 'node:path';
import { lintSource } from '@secretlint/core';
import { secretLintProfiler } from '@secretlint/profiler';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { globSync } from 'tinyglobby';
import { gitText } from '../../../../files/git.js';
import { gitIgnores } from '../../../../files/gitignore.js';
import { findUpward, namesIn, relativePath } from '../../../../files/paths.js';
import { decodeLeniently, normaliseLineEnds, readBytes } from '../../../../files/read.js';
import { InputError } from '../../../../model/input-error.js';
import { LANGUAGES } from '../../../../tests/languages/index.js';
import type { Note } from '../notes.js';
import { codeNotes, readOutline } from './code-notes.js';
import type { Outline } from './outline.js';

const MAX_BYTES = 1_000_000;
const OTHERS = ['node_modules', '.git', '.venv', 'venv', 'site-packages', '__pycache__', 'vendor'];
const BUILT = /(?:^|\/)(?:dist|build|out)\/|\.min\.js$|\.d\.[cm]?ts$/;
const SAMPLES = /(?:^|\/)(?:(?:__)?(?:tests?|fixtures?|mocks?)(?:__)?|testdata)\//;

/** What git holds or would add. Outside a repository, what no `.gitignore` excludes. */
function filesIn(folder: string): string[] {
  const listed = gitText(folder, ['-c', 'core.fsmonitor=false', 'ls-files', '-z', '-co', '--exclude-standard']);
  const isIgnored = gitIgnores(folder, folder);
  const ignore = OTHERS.map((name) => `**/${name}/**`);
  const files = listed
    ? listed.split('\0')
    : globSync('**', { cwd: folder, dot: true, ignore, followSymbolicLinks: false }).filter((file) => !isIgnored(file));
  return [...new Set(files)].filter((file) => file && !file.split('/').some((name) => OTHERS.includes(name))).sort();
}

/** Nothing for a link, and for a file that is large, binary or unreadable. */
function textOf(path: string): string | undefined {
  try {
    const found = lstatSync(path);
    const text = found.isFile() && found.size <= MAX_BYTES ? decodeLeniently(readBytes(path)) : undefined;
    return text === undefined || text.includes('\0') ? undefined : normaliseLineEnds(text);
  } catch {
    return undefined;
  }
}

const isTest = (file: string): boolean =>
  LANGUAGES.some(
    ({ grammars, usualPlaces }) => Object.hasOwn(grammars, posix.extname(file)) && usualPlaces?.test(file),
  );

// It keeps a mark for each rule and file, and searches them all for each new one.
secretLintProfiler.mark = (): void => undefined;

/** A login in a URL is, in source and docs, nearly always an example or that of a local database. */
const NOISY = /-(?:basicauth|database-connection-string)$/;
const config = { rules: rules.filter(({ meta }) => !NOISY.test(meta.id)).map((rule) => ({ id: rule.meta.id, rule })) };

const isPlaceholder = (text: string): boolean =>
  !text.includes('PRIVATE KEY') && /(.)\1{7}|your|example|placeholder|1234567|\$\{|<\w/i.test(text);

/** The library's own messages quote the secret, so a note takes only the name of its rule. */
async function secretNotes(file: string, content: string): Promise<Note[]> {
  const { messages } = await lintSource({
    source: { filePath: file, ext: posix.extname(file), content, contentType: 'text' },
    options: { config, maskSecrets: true, noPhysicFilePath: true },
  });
  return messages
    .filter(({ range }) => !isPlaceholder(content.slice(...range)))
    .map(({ ruleId, loc }) => ({
      rule: 'source-secret',
      file,
      line: loc.start.line,
      message: `This looks like a secret, by secretlint's rule "${ruleId.replace(/^.*secretlint-rule-/, '')}".`,
      remedy: 'Revoke it, since the history keeps it, and read the new one from the environment.',
    }));
}

/** The folder and those above it in its repository, whose README and licence hold for it too. */
function foldersAround(folder: string): string[] {
  const isPackage = (one: string): boolean =>
    namesIn(one).some((name) => /^(?:package\.json|pyproject\.toml)$/.test(name));
  const top =
    findUpward(folder, '.git') ?? (!isPackage(folder) && isPackage(dirname(folder)) ? dirname(folder) : folder);
  const folders = [folder];
  for (let one = folder; one !== top;) folders.push((one = dirname(one)));
  return folders;
}

function missing(folder: string, files: string[]): Note[] {
  const folders = foldersAround(folder);
  const has = (form: RegExp): boolean => folders.some((one) => namesIn(one).some((name) => form.test(name)));
  const note = (name: 'readme' | 'licence' | 'tests', what: string, remedy: string): Note[] => [
    { rule: `source-${name}`, file: '.', message: `There ${what}.`, remedy },
  ];
  // Some languages keep their tests inside other files.
  const isKnown =
    files.some((file) => /\.(?:[cm]?[jt]sx?|py)$/.test(file)) && !files.some((file) => /\.(?:rs|zig)$/.test(file));
  const hasTests = !isKnown || files.some(isTest) || has(/^(?:tests?|__tests__|e2e)$/i);
  return [
    ...(has(/^readme\b/i)
      ? []
      : note('readme', 'is no README', "Write one, with the entry for a host's configuration.")),
    ...(has(/^(?:(?:un)?licen[cs]es?|copying)(?![a-z])/i)
      ? []
      : note('licence', 'is no licence file', 'Add a LICENSE, without which others may not use the code.')),
    ...(hasTests ? [] : note('tests', 'are no tests', 'Start with a test that calls each tool once.')),
  ];
}

/** Advice on the source in `given`. It reads the files, and runs none. Paths in the notes start at `cwd`. */
export async function sourceNotes(given: string, cwd: string): Promise<Note[]> {
  const folder = resolve(cwd, given);
  if (namesIn(folder).length === 0 || !statSync(folder).isDirectory()) {
    const remedy = "Give --source the folder of the server's code.";
    throw new InputError('This is no folder with files.', { file: given, remedy });
  }
  const files = filesIn(folder);
  const [outlines, secrets] = [new Map<string, Outline>(), [] as Note[]];
  for (const file of files) {
    // Tests hold made-up keys and faulty servers on purpose.
    const text = isTest(file) || SAMPLES.test(file) ? undefined : textOf(join(folder, file));
    if (text === undefined) continue;
    secrets.push(...(await secretNotes(file, text)));
    const outline = BUILT.test(file) ? undefined : await readOutline(file, text);
    if (outline) outlines.set(file, outline);
  }
  return [...secrets, ...codeNotes(outlines), ...missing(folder, files)].map((note) => ({
    ...note,
    file: relativePath(cwd, join(folder, note.file)) || '.',
  }));
}
