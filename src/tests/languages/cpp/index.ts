import type { Language } from '../language.js';

/** GoogleTest, Catch2 and doctest. Their tests are macro calls, which a C++ grammar cannot parse unexpanded. */
export const cpp: Language = {
  name: 'cpp',
  grammars: { '.cc': null, '.cpp': null, '.cxx': null, '.c++': null, '.mm': null, '.h': null, '.hpp': null },
  usualPlaces:
    /^(?!(?:.*\/)?(?:vendor|third[_-]?party|3rdparty|external|extern|_deps|build|cmake-build-[^/]*)\/).*(?:(?:^|[/_.-])(?:unit)?[Tt]est|[a-z]Test)(?:s|ing)?(?:[/_.-]|[A-Z])/,
  sign: /TEST|SCENARIO/,
  load: async () => (await import('./reader.js')).reader,
};
