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

export function configuredSources({ root, config: { results = [] } }: Project): ResultSource[] {
  if (Array.isArray(results)) return results.map((text) => parseSource(text, root));
  return Object.entries(results).flatMap(([label, globs]) =>
    [globs].flat().map((glob) => ({ label, glob, from: root })),
  );
}
