import { createRequire } from 'node:module';
import { packageFile } from '../../files/package.js';
import { readText } from '../../files/read.js';

export const BUILT_IN_TEMPLATE = 'templates/matrix.md.hbs';
export const PRECOMPILED_TEMPLATE = 'matrix-template.cjs';

/** The view is escaped for Markdown already, and a misspelt field is an error rather than an empty cell. */
export const COMPILE_OPTIONS = { noEscape: true, strict: true } as const;

export type Template = (view: object) => string;

/** The template in the file at `path`, or else the built-in one. */
export async function loadTemplate(path: string | undefined): Promise<Template> {
  const built = !import.meta.url.endsWith('.ts');
  if (path === undefined && built) {
    const { default: runtime } = await import('handlebars/runtime.js');
    return runtime.template(createRequire(import.meta.url)(packageFile('dist', PRECOMPILED_TEMPLATE)) as object);
  }
  const file = path ?? packageFile(BUILT_IN_TEMPLATE);
  const { compileTemplate } = await import('./compile-template.js');
  return compileTemplate(readText(file), file, COMPILE_OPTIONS);
}
