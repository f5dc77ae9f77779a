import type { Language } from '../language.js';

/** XCTest and Swift Testing, by pattern. */
export const swift: Language = {
  name: 'swift',
  grammars: { '.swift': null },
  usualPlaces:
    /^(?!(?:.*\/)?(?:Pods|Carthage|DerivedData|vendor|third_party)\/).*(?:(?:^|\/)test|Test)s?(?:\/|\.swift$)/,
  load: async () => (await import('./reader.js')).reader,
};
