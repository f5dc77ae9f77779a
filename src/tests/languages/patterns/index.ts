import picomatch from 'picomatch';
import type { Project } from '../../../project/project.js';
import type { Language } from '../language.js';

/** As in `tests.include`: a glob selects all below the folders that it names, and with no slash, at any depth. */
function globMatcher(globs: string[]): (file: string) => boolean {
  const patterns = globs
    .map((glob) => glob.normalize().replaceAll('\\', '/').replace(/\/$/, ''))
    .map((glob) => (glob.includes('/') ? glob.replace(/^\.?\//, '') : `**/${glob}`));
  const matches = picomatch([...patterns, ...patterns.map((pattern) => `${pattern}/**`)], { dot: true });
  return (file) => matches(file.normalize());
}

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
