import { extname } from 'node:path';
import type { Project } from '../../project/project.js';
import { javascript } from './javascript/index.js';
import type { Language } from './language.js';

export const LANGUAGES: Language[] = [javascript];

/** Each makes languages from the `tests` settings, all of which are part of the cache's key. */
const CONFIGURED: ((settings: Project['config']['tests']) => Language[])[] = [];

/** Tells a file's language. One from the configuration wins over a built-in one. */
export function languageFinder(project: Project): (file: string) => Language | undefined {
  const configured = CONFIGURED.flatMap((make) => make(project.config.tests));
  const byExtension = new Map(LANGUAGES.flatMap((item) => Object.keys(item.grammars).map((end) => [end, item])));
  return (file) => configured.find((language) => language.claims?.(file)) ?? byExtension.get(extname(file));
}
