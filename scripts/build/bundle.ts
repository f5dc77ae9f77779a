import { build, type BuildOptions, type Plugin } from 'rolldown';

/** rst-compiler imports a highlighter and a typesetter for its own HTML, which is never asked for. */
export const rstParserAlone: Plugin = {
  name: 'rst-parser-alone',
  resolveId: (id, importer) => (/^(katex|shiki)$/.test(id) && importer?.includes('rst-compiler') ? '\0unused' : null),
  load: (id) => (id === '\0unused' ? 'export default {}; export const bundledLanguagesInfo = [];' : null),
};

/** Bundles for Node as CommonJS, whose loader starts faster than that of ES modules. Returns the inlined files. */
export async function bundle(options: BuildOptions): Promise<string[]> {
  const { output } = await build({
    platform: 'node',
    onLog(level, log, report) {
      // Left as a warning, it would fail only when a user reaches that import.
      if (log.code === 'UNRESOLVED_IMPORT') report('error', log);
      else if (log.code !== 'INEFFECTIVE_DYNAMIC_IMPORT') report(level, log);
    },
    checks: { pluginTimings: false },
    ...options,
    transform: { target: 'node20.19', ...options.transform },
    output: { format: 'cjs', strict: true, dynamicImportInCjs: false, ...options.output },
  });
  return output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
}
