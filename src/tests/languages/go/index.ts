import type { Language } from '../language.js';

/** Package `testing`, and testify's suites. Go itself passes over names that start with an underscore. */
export const go: Language = {
  name: 'go',
  grammars: { '.go': 'go' },
  usualPlaces: /^(?!(?:.*\/)?(?:vendor\/|third_party\/|_)).*_test\.go$/,
  load: async () => (await import('./reader.js')).reader,
};
