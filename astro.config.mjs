import { fileURLToPath, URL } from 'node:url';
import { defineConfig, passthroughImageService } from 'astro/config';

/** Makes the server build export `render(path, locals)`, which the `site` command calls for each page. */
const renderer = {
  name: 'spec-matrix-renderer',
  hooks: {
    'astro:config:done': ({ setAdapter }) =>
      setAdapter({
        name: 'spec-matrix-renderer',
        serverEntrypoint: fileURLToPath(new URL('site/server-entry.ts', import.meta.url)),
        exports: ['render'],
        supportedAstroFeatures: { serverOutput: 'stable', sharpImageService: 'stable' },
      }),
  },
};

// `npm run build` compiles this once, and gives it a scratch folder as outDir.
export default defineConfig({
  srcDir: 'site',
  publicDir: 'site/public',
  outDir: '.astro/out',
  output: 'server',
  adapter: renderer,
  image: { service: passthroughImageService() },
  build: { inlineStylesheets: 'always' },
  vite: { ssr: { noExternal: true } },
});
