import type { Language } from '../language.js';

/** xUnit, NUnit and MSTest. */
export const csharp: Language = {
  name: 'csharp',
  grammars: { '.cs': 'c-sharp' },
  usualPlaces:
    /^(?!(.*\/)?obj\/)((.*\/)?(tests?|[^/]*(Tests?|\.Specs?)(\.[^/]*)?)\/|.*(Tests?|Facts|Specs?|Fixture)\.cs$)/,
  family: 'csharp',
  load: async () => (await import('./reader.js')).reader,
};
