import { build, type BuildOptions } from 'rolldown';

/** Bundles for Node as CommonJS, whose loader starts faster than that of ES modules. Returns the inlined files. */
export async function bundle(options: BuildOptions): Promise<string[]> {
  const { output } = await build({
    platform: 'node',
    transform: { target: 'node20.19' },
    onLog(level, log, report) {
      // Left as a warning, it would fail only when a user reaches that import.
      if (log.code === 'UNRESOLVED_IMPORT') report('error', log);
      else if (log.code !== 'INEFFECTIVE_DYNAMIC_IMPORT') report(level, log);
    },
    checks: { pluginTimings: false },
    ...options,
    output: { format: 'cjs', strict: true, dynamicImportInCjs: false, ...options.output },
  });
  return output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
}
