import { join } from 'node:path';
import { sha256 } from '../files/hash.js';
import { decodeText, normaliseLineEnds, readBytes } from '../files/read.js';
import type { Finding } from '../model/finding.js';
import { InputError } from '../model/input-error.js';
import type { Declaration, Test } from '../model/test.js';
import type { Project } from '../project/project.js';
import { languageOf } from './languages/index.js';
import { citedFiles, referenceTests } from './reference.js';
import { listTestFiles } from './test-files.js';

export interface FindOptions {
  /** References. Only the files that they could name are read. */
  citedBy?: string[];
  onProgress?: (step: string) => void;
}

interface Parsed {
  hash: string;
  declarations: Declaration[];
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

/** The project's tests, by file and then in the order of the source. They are parsed, never run. */
export async function findTests(
  project: Project,
  { citedBy, onProgress }: FindOptions = {},
): Promise<{ tests: Test[]; findings: Finding[] }> {
  if (citedBy?.length === 0) return { tests: [], findings: [] };
  const findings: Finding[] = [];
  const all = listTestFiles(project, (error) => findings.push(unreadable(error)));
  const files = citedBy ? citedFiles(all, citedBy) : all;
  const wrappers = project.config.tests.wrappers ?? [];
  const key = JSON.stringify(wrappers);
  const known = new Map(project.cache.read<[string, Parsed][]>(CACHE_SLOT, key));
  let changed = false;

  const tests: Test[][] = [];
  for (const [index, file] of files.entries()) {
    const language = languageOf(file);
    if (!language) continue;
    try {
      const bytes = readBytes(join(project.root, file), file);
      const hash = sha256(bytes);
      let parsed = known.get(file);
      if (parsed?.hash !== hash) {
        onProgress?.(`Reading tests, file ${index + 1} of ${files.length}`);
        const text = normaliseLineEnds(decodeText(bytes, file));
        const { parseDeclarations } = await import('./parse.js');
        parsed = { hash, declarations: await parseDeclarations(language, { file, text, wrappers }) };
        known.set(file, parsed);
        changed = true;
      }
      tests.push(referenceTests(file, language.name, parsed.declarations));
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
  return { tests: tests.flat(), findings };
}
