import { extname } from 'node:path';
import { javascript } from './javascript/index.js';
import type { Language } from './language.js';

export const LANGUAGES: Language[] = [javascript];

export function languageOf(file: string): Language | undefined {
  const extension = extname(file);
  return LANGUAGES.find(({ grammars }) => extension in grammars);
}
