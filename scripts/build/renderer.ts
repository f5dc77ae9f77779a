import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packageFile } from '../../src/files/package.js';
import { bundle } from './bundle.js';

/** Astro records where the sources were, as URLs and as paths. The renderer reads none of them. */
function withoutBuildPaths(code: string, scratch: string): string {
  const places = [
    [scratch, '/spec-matrix/build/'],
    [packageFile(), '/spec-matrix/'],
  ] as const;
  return places.reduce(
    (text, [folder, neutral]) =>
      text
        .replaceAll(`${pathToFileURL(folder).href}/`, `file://${neutral}`)
        .replaceAll(`${folder.replaceAll('\\', '/')}/`, neutral),
    code,
  );
}

/** Writes `site/renderer.cjs`: the pages of `site/` and Astro's runtime. Returns the inlined files. */
export async function compileRenderer(out: string, scratch: string): Promise<string[]> {
  process.env.ASTRO_TELEMETRY_DISABLED = '1';
  // The key of server islands, which the site has none of. Unset, it is random and no two builds are alike.
  process.env.ASTRO_KEY = Buffer.alloc(32).toString('base64');
  const { build } = await import('astro');
  const outDir = join(scratch, 'astro');
  const modules: string[] = [];
  const listModules = {
    name: 'list-modules',
    renderChunk: (_code: string, chunk: { moduleIds: string[] }) => void modules.push(...chunk.moduleIds),
  };
  await build({ root: packageFile(), outDir, logLevel: 'error', vite: { plugins: [listModules] } });
  const more = await bundle({
    input: join(outDir, 'server', 'entry.mjs'),
    plugins: [{ name: 'without-build-paths', transform: (code) => withoutBuildPaths(code, scratch) }],
    transform: { inject: { 'Intl.DateTimeFormat': [packageFile('site/lazy-date-format.ts'), 'LazyDateTimeFormat'] } },
    output: {
      // One file, since a call from chunk to chunk goes through a getter.
      file: join(out, 'site', 'renderer.cjs'),
      codeSplitting: false,
      minify: !process.env.SPEC_MATRIX_DEBUG,
      comments: false,
    },
  });
  return [...modules, ...more];
}
