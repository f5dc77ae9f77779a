import type { Declaration } from '../../../model/test.js';
import type { TestSource } from '../language.js';
import { lineFinder } from '../masked-text.js';
import { withoutComments } from './comments.js';

/** The tests that configured patterns find. Where two find the same name at one place, the first has it. */
export function scanPatterns({ file, text }: TestSource, rules: { pattern: string; skip?: string }[]): Declaration[] {
  const code = withoutComments(file, text);
  const lineAt = lineFinder(code);
  const found = new Map<number, Declaration>();
  for (const { pattern, skip } of rules) {
    const skips = skip === undefined ? undefined : new RegExp(skip, 'm');
    for (const match of code.matchAll(new RegExp(pattern, 'dgm'))) {
      const [name, group] = [match.groups?.name?.trim(), match.groups?.group?.trim()];
      const at = match.indices?.groups?.name?.[0];
      if (!name || at === undefined || found.has(at)) continue;
      const start = match.index + Math.max(0, match[0].search(/\S/));
      const end = match.index + match[0].trimEnd().length;
      const lineEnd = code.indexOf('\n', end);
      const lines = code.slice(code.lastIndexOf('\n', start) + 1, lineEnd === -1 ? undefined : lineEnd);
      const place = { line: lineAt(start), endLine: lineAt(end) };
      found.set(at, { groups: group ? [group] : [], name, ...place, ...(skips?.test(lines) && { mark: 'skip' }) });
    }
  }
  return [...found].sort(([a], [b]) => a - b).map(([, test]) => test);
}
