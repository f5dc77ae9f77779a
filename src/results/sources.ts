import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { DEFAULT_LABEL } from '../model/result.js';
import type { Project } from '../project/project.js';

/** A glob of reports, and the run that they belong to. */
export interface ResultSource {
  label: string;
  glob: string;
  /** The folder where the glob starts. */
  from: string;
}

const LABELLED = /^([\p{L}\p{N}][\p{L}\p{N} ._+-]*)=(.+)$/u;

/** Reads `[LABEL=]GLOB`. A file may have `=` in its name. */
export function parseSource(text: string, from: string): ResultSource {
  const [, label, glob] = (existsSync(resolve(from, text)) ? undefined : LABELLED.exec(text)) ?? [];
  return { label: label ?? DEFAULT_LABEL, glob: glob ?? text, from };
}

/** The folder in which to search, and the pattern from there, with forward slashes. */
export function splitGlob(glob: string, from: string): { cwd: string; pattern: string } {
  // A Windows folder is often joined to a glob with slashes. There, only a backslash before a bracket is an escape.
  const parts = glob.split(glob.includes('/') ? /\/|\\(?![[\](){}])/ : '\\');
  const folderAt = (depth: number): string => resolve(from, parts.slice(0, depth).join('/'));
  // The brackets of a real folder, such as "Program Files (x86)", are no pattern.
  const depth = parts.slice(0, -1).findLastIndex((part, at) => /[[({]/.test(part) && existsSync(folderAt(at + 1))) + 1;
  return { cwd: folderAt(depth), pattern: parts.slice(depth).join('/') };
}

export function configuredSources({ root, config: { results = [] } }: Project): ResultSource[] {
  if (Array.isArray(results)) return results.map((text) => parseSource(text, root));
  return Object.entries(results).flatMap(([label, globs]) =>
    [globs].flat().map((glob) => ({ label, glob, from: root })),
  );
}
