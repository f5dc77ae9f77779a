import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { COMPILED_SUFFIX } from '../src/files/built-code.js';
import { CACHE_FOLDER } from '../src/files/cache.js';
import { sha256 } from '../src/files/hash.js';
import { packageFile } from '../src/files/package.js';
import { SNIFFER } from '../src/files/read.js';

const dist = packageFile('dist');

const SOURCES = [
  '{src,scripts,site,templates,mappings}/**',
  'astro.config.mjs',
  'tsconfig*.json',
  'package{,-lock}.json',
];

/** A hash of all that the build reads. */
function sourceHash(): string {
  const files = globSync(SOURCES, { cwd: packageFile() }).sort();
  return sha256(files.map((file) => `${sha256(readFileSync(packageFile(file)))} ${file}\n`).join(''));
}

async function buildInto(out: string, scratch: string): Promise<void> {
  // A step returns the files of other packages that it took in, whose licences must ship with it.
  const steps = [
    import('./build/commands.js').then(({ bundleCommands }) => bundleCommands(out)),
    import('./build/declarations.js').then(({ writeDeclarations }) => writeDeclarations(out)),
    import('./build/renderer.js').then(({ compileRenderer }) => compileRenderer(out, scratch)),
    import('./build/data-files.js').then(({ writeDataFiles }) => writeDataFiles(out)),
    import('./build/assets.js').then(({ bundleAssets }) => bundleAssets(out)),
    import('./build/bundle.js').then(({ bundle }) =>
      bundle({ input: SNIFFER.name, cwd: packageFile(), output: { file: join(out, SNIFFER.built), minify: true } }),
    ),
    import('./build/extractor-id.js').then(({ writeExtractorId }) => writeExtractorId(out)),
  ];
  // No step may still be writing when a failure removes the scratch folder.
  await Promise.allSettled(steps);
  const modules = (await Promise.all(steps)).flatMap((files) => files ?? []);
  const { thirdPartyLicences } = await import('./build/licences.js');
  writeFileSync(join(out, 'THIRD-PARTY-LICENCES.txt'), thirdPartyLicences(modules));
}

/** Builds beside `dist/` and swaps at the end, so that a failed or running build leaves the last one usable. */
async function build(id: string): Promise<void> {
  mkdirSync(packageFile(CACHE_FOLDER), { recursive: true });
  const scratch = mkdtempSync(packageFile(CACHE_FOLDER, 'build-'));
  const out = join(scratch, 'dist');
  try {
    mkdirSync(out);
    await buildInto(out, scratch);
    writeFileSync(join(out, 'build-id'), id);
    (await import('./build/compiled-code.js')).storeCompiledCode(scratch);
    if (existsSync(dist)) renameSync(dist, join(scratch, 'old'));
    renameSync(out, dist);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

const id = sourceHash();
const isForThisNode = existsSync(join(dist, `bin/main.cjs${COMPILED_SUFFIX}`));
if (process.argv.includes('--force') || !isForThisNode || readFileSync(join(dist, 'build-id'), 'utf8') !== id)
  await build(id);
