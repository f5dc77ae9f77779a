import type { Finding } from '../model/finding.js';
import { InputError } from '../model/input-error.js';
import type { Project } from '../project/project.js';
import { openFileStore } from './file-store.js';
import { listSources } from './test-files.js';

export interface CodeScan<Item> {
  /** The slot of the cache. */
  name: string;
  /** All that `scan` depends on besides the file. */
  key?: string;
  /** `text` has Unix line ends, and is empty for a binary file. What it returns is kept as JSON. */
  scan: (text: string, file: string) => Item[];
}

function unreadable(error: unknown): Finding {
  if (!(error instanceof InputError)) throw error;
  const message = `${error.message} Its links to the spec do not count.`;
  const remedy = `${error.remedy} If it holds none, add it to code.exclude.`;
  return { code: 'unreadable-test-file', severity: 'warning', message, remedy, file: error.file };
}

/** Lists the code files and scans each, unless the cache knows it. The items are by file, and then as `scan` gave them. */
export function scanCode<Item>(
  project: Project,
  { name, key = '', scan }: CodeScan<Item>,
): { items: Item[]; files: string[]; findings: Finding[] } {
  const globs = project.config.code;
  const findings: Finding[] = [];
  if (!globs?.include.length) return { items: [], files: [], findings };
  const selection = { ...globs, accepts: (_: string, isIncluded = true) => isIncluded };
  const files = listSources(project, selection, (error) => findings.push(unreadable(error)));
  const store = openFileStore(project, name, key);
  const items = files.flatMap((file) => {
    try {
      const record = store.record(file);
      if (!record.scanned) [record.scanned, store.changed] = [scan(store.text(file), file), true];
      return record.scanned as Item[];
    } catch (error) {
      findings.push(unreadable(error));
      return [];
    }
  });
  store.save();
  return { items, files, findings };
}
