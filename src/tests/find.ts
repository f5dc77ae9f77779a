import { join } from 'node:path';
import { sha256 } from '../files/hash.js';
import { decodeText, encodingOf, normaliseLineEnds, readBytes } from '../files/read.js';
import type { Finding } from '../model/finding.js';
import { InputError } from '../model/input-error.js';
import type { Covers, Declaration, Test } from '../model/test.js';
import type { Project } from '../project/project.js';
import { attachCovers } from './covers.js';
import { languageFinder } from './languages/index.js';
import { citedFiles, referenceTests } from './reference.js';
import { listTestFiles } from './test-files.js';

export interface FindOptions {
  /** References. Only the files that they could name, and those that hold `@covers`, are parsed. */
  citedBy?: string[];
  onProgress?: (step: string) => void;
}

interface Parsed {
  hash: string;
  declarations: Declaration[];
  loose: Covers[];
}

const CACHE_SLOT = 'tests';

function unreadable(error: unknown): Finding {
  if (!(error instanceof InputError)) throw error;
  return {
    code: 'unreadable-test-file',
    severity: 'warning',
    message: `${error.message} Its tests do not count.`,
    remedy: `${error.remedy} If it holds no tests, add it to tests.exclude.`,
    file: error.file,
    ...(error.line === undefined ? {} : { line: error.line }),
  };
}

function loose(file: string, { id, line }: Covers): Finding {
  const message = `This @covers ${id} belongs to no test, so it covers nothing.`;
  const remedy = 'Put it in the title of a test, or in a comment directly above one.';
  return { code: 'loose-covers', severity: 'warning', message, remedy, file, line };
}

function mayHoldCovers(bytes: Buffer): boolean {
  return bytes.includes('@covers') || encodingOf(bytes).startsWith('utf-16');
}

/** The project's tests, by file and then in the order of the source. They are parsed, never run. */
export async function findTests(
  project: Project,
  { citedBy, onProgress }: FindOptions = {},
): Promise<{ tests: Test[]; files: string[]; findings: Finding[] }> {
  const findings: Finding[] = [];
  const all = listTestFiles(project, (error) => findings.push(unreadable(error)));
  const cited = new Set(citedBy ? citedFiles(all, citedBy) : all);
  const wrappers = project.config.tests.wrappers ?? [];
  const key = JSON.stringify(project.config.tests);
  const languageOf = languageFinder(project);
  const known = new Map(project.cache.read<[string, Parsed][]>(CACHE_SLOT, key));
  let changed = false;

  const tests: Test[][] = [];
  for (const [index, file] of all.entries()) {
    const language = languageOf(file);
    if (!language) continue;
    try {
      const bytes = readBytes(join(project.root, file), file);
      if (!cited.has(file) && !mayHoldCovers(bytes)) continue;
      const hash = sha256(bytes);
      let parsed = known.get(file);
      if (parsed?.hash !== hash) {
        onProgress?.(`Reading tests, file ${index + 1} of ${all.length}`);
        const text = normaliseLineEnds(decodeText(bytes, file));
        const { parseDeclarations } = await import('./parse.js');
        parsed = { hash, ...attachCovers(await parseDeclarations(language, { file, text, wrappers }), text) };
        known.set(file, parsed);
        changed = true;
      }
      tests.push(referenceTests(file, language.name, parsed.declarations));
      findings.push(...parsed.loose.map((tag) => loose(file, tag)));
    } catch (error) {
      findings.push(unreadable(error));
    }
  }

  if (changed) {
    // Files that this run had no need of stay cached; deleted ones go.
    const present = new Set(all);
    const kept = [...known].filter(([file]) => present.has(file));
    project.cache.write(CACHE_SLOT, key, kept);
  }
  return { tests: tests.flat(), files: all, findings };
}
