import type { Language } from '../language.js';

/** Tests and doctests may stand in any source file. */
export const rust: Language = {
  name: 'rust',
  grammars: { '.rs': 'rust' },
  usualPlaces: /^(?!(?:(?!(?:src|tests)\/)[^/]*\/)*(?:target|vendor|third_party)\/)/,
  sign: /#\s*\[[^\]]{0,200}(?:test|quickcheck)|```|~~~/,
  load: async () => (await import('./reader.js')).reader,
};
