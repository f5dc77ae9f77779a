import type { Language } from '../language.js';

/** `@test` is no shell syntax: bats itself rewrites it line by line. Its own checkout often lies among the tests. */
export const bats: Language = {
  name: 'bats',
  grammars: { '.bats': null },
  usualPlaces: /^(?!(?:.*\/)?(?:vendor|third_party|bats-(?:core|assert|support|file)|tests?\/bats\/test)\/)/,
  load: async () => (await import('./reader.js')).reader,
};
