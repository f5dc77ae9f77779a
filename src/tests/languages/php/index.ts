import type { Language } from '../language.js';

/** PHPUnit and Pest. */
export const php: Language = {
  name: 'php',
  grammars: { '.php': 'php' },
  usualPlaces: /^(?!(.*\/)?vendor\/)((.*\/)?[tT]ests?\/|.*Test(Case)?\.php$)/,
  family: 'php',
  load: async () => (await import('./reader.js')).reader,
};
