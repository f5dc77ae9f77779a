import type { Language } from '../language.js';

/** Tests may stand in any source file. */
export const zig: Language = {
  name: 'zig',
  grammars: { '.zig': 'zig' },
  usualPlaces: /^(?!(?:.*\/)?(?:zig-cache|zig-out|zig-pkg|vendor|third_party)\/)/,
  sign: /\btest\s*["@\w]/,
  load: async () => (await import('./reader.js')).reader,
};
