import picomatch from 'picomatch';

/** A glob of the configuration as one that holds from the top. One without a slash holds at any depth. */
export function anchoredGlob(glob: string): string {
  const pattern = glob.normalize().replaceAll('\\', '/').replace(/\/$/, '');
  if (pattern === '.') return '**';
  return pattern.includes('/') ? pattern.replace(/^\.?\//, '') : `**/${pattern}`;
}

/** Tells whether any of the globs selects a path. A glob also selects all below the folders that it names. */
export function globMatcher(globs: string[]): (file: string) => boolean {
  if (globs.length === 0) return () => false;
  const patterns = globs.map(anchoredGlob).flatMap((pattern) => [pattern, `${pattern}/**`]);
  const matches = picomatch(patterns, { dot: true });
  return (file) => matches(file.normalize());
}
