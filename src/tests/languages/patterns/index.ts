import { globMatcher } from '../../../files/globs.js';
import type { Project } from '../../../project/project.js';
import type { Language } from '../language.js';

/** One language for all of `tests.patterns`, since several may hold for one file. */
export function patternLanguages({ patterns = [] }: Project['config']['tests']): Language[] {
  if (patterns.length === 0) return [];
  const rules = patterns.map((rule) => ({ ...rule, claims: globMatcher([rule.files].flat()) }));
  return [
    {
      name: 'pattern',
      grammars: {},
      usualPlaces: /^/,
      claims: (file) => rules.some(({ claims }) => claims(file)),
      async load() {
        const { scanPatterns } = await import('./scan.js');
        return {
          scan: (source) =>
            scanPatterns(
              source,
              rules.filter(({ claims }) => claims(source.file)),
            ),
        };
      },
    },
  ];
}
