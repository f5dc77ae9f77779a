import type { Language } from '../language.js';

/** pytest and unittest. */
export const python: Language = {
  name: 'python',
  grammars: { '.py': 'python' },
  usualPlaces: /^(?!(.*\/)?site-packages\/)((.*\/)?(tests?\/|testing\/|test[^/]*$)|.*_tests?\.py$)/,
  family: 'python',
  load: async () => (await import('./reader.js')).reader,
};
