import { extname } from 'node:path';
import type { Project } from '../../project/project.js';
import { bats } from './bats/index.js';
import { cpp } from './cpp/index.js';
import { csharp } from './csharp/index.js';
import { go } from './go/index.js';
import { javascript } from './javascript/index.js';
import { java, kotlin } from './jvm/index.js';
import type { Language } from './language.js';
import { patternLanguages } from './patterns/index.js';
import { php } from './php/index.js';
import { python } from './python/index.js';
import { ruby } from './ruby/index.js';
import { rust } from './rust/index.js';
import { swift } from './swift/index.js';
import { zig } from './zig/index.js';

export const LANGUAGES: Language[] = [
  javascript,
  python,
  java,
  kotlin,
  csharp,
  php,
  go,
  rust,
  cpp,
  zig,
  ruby,
  bats,
  swift,
];

/** Each makes languages from the `tests` settings, all of which are part of the cache's key. */
const CONFIGURED: ((settings: Project['config']['tests']) => Language[])[] = [patternLanguages];

/** Tells a file's language. One from the configuration wins over a built-in one. */
export function languageFinder(project: Project): (file: string) => Language | undefined {
  const configured = CONFIGURED.flatMap((make) => make(project.config.tests));
  const byExtension = new Map(LANGUAGES.flatMap((item) => Object.keys(item.grammars).map((end) => [end, item])));
  return (file) => configured.find((language) => language.claims?.(file)) ?? byExtension.get(extname(file));
}
