// The files of the build that are not bundles: JSON Schemas, the built-in template, and tree-sitter with its grammars.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { brotliCompress, constants } from 'node:zlib';
import { toJsonSchema } from '@valibot/to-json-schema';
import Handlebars from 'handlebars';
import { envelopeSchema } from '../../src/attest/envelope.js';
import { statementSchema } from '../../src/attest/statement-schema.js';
import { trustPolicySchema } from '../../src/attest/verify.js';
import { baselineSchema } from '../../src/check/baseline-file.js';
import { packageFile } from '../../src/files/package.js';
import { formatJson, writeAtomically } from '../../src/files/write.js';
import { guideSchema } from '../../src/mapping/guide-file.js';
import { mappingSchema } from '../../src/mapping/schema.js';
import { configSchema } from '../../src/project/config.js';
import { lockSchema } from '../../src/project/lock.js';
import { requirementsSchema } from '../../src/project/requirements-file.js';
import { matrixSchema } from '../../src/report/compare/matrix-schema.js';
import { BUILT_IN_TEMPLATE, COMPILE_OPTIONS, PRECOMPILED_TEMPLATE } from '../../src/report/markdown/render-markdown.js';
import { BUILT_RUNTIME, builtGrammar, installedGrammar, installedRuntime } from '../../src/tests/grammar-file.js';
import { LANGUAGES } from '../../src/tests/languages/index.js';
import { bundle } from './bundle.js';

const SCHEMAS = {
  config: configSchema,
  lock: lockSchema,
  requirements: requirementsSchema,
  mapping: mappingSchema,
  guide: guideSchema,
  baseline: baselineSchema,
  matrix: matrixSchema,
  attestation: envelopeSchema,
  statement: statementSchema,
  'trust-policy': trustPolicySchema,
};

/** Writes `schemas/`. A check that is code has no form in JSON Schema, and is left to the command. */
function writeSchemas(out: string): void {
  for (const [name, schema] of Object.entries(SCHEMAS)) {
    const { $schema, ...rest } = toJsonSchema(schema, { typeMode: 'input', ignoreActions: ['check', 'raw_check'] });
    const content = formatJson({ $schema, title: `spec-matrix ${name} file`, ...rest });
    writeAtomically(join(out, 'schemas', `${name}.schema.json`), content);
  }
}

/** Compiles the built-in Markdown template, so that the command loads only the runtime of Handlebars. */
function precompileTemplate(out: string): void {
  const source = readFileSync(packageFile(BUILT_IN_TEMPLATE), 'utf8');
  const code = Handlebars.precompile(source, { ...COMPILE_OPTIONS }) as string;
  writeAtomically(join(out, PRECOMPILED_TEMPLATE), `module.exports = ${code};\n`);
}

/** Writes `grammars/`: tree-sitter, and each grammar that a language names. Returns the copied files. */
async function copyGrammars(out: string): Promise<string[]> {
  const [runtime, copy] = [installedRuntime(), join(out, BUILT_RUNTIME)];
  // Its `import()` calls become `require`, which spares Node its loader of ES modules. It uses `eval`, so names stay.
  const output = { file: copy, minify: { mangle: false }, comments: false };
  // It makes an object for each node, and V8 assigns the fields of a class several times faster than it defines them.
  const transform = { target: 'es2021', assumptions: { setPublicClassFields: true } };
  await bundle({ input: runtime, output, transform, checks: { eval: false, pluginTimings: false } });
  writeAtomically(join(dirname(copy), 'tree-sitter.wasm'), readFileSync(join(dirname(runtime), 'tree-sitter.wasm')));
  const names = [
    ...new Set(LANGUAGES.flatMap(({ grammars }) => Object.values(grammars).flatMap((name) => name ?? []))),
  ];
  // The highest quality makes them a little smaller, and the build far slower.
  const params = { [constants.BROTLI_PARAM_QUALITY]: 6 };
  for (const name of names) {
    const compressed = await promisify(brotliCompress)(readFileSync(installedGrammar(name)), { params });
    writeAtomically(join(out, builtGrammar(name)), compressed);
  }
  return [runtime, ...names.map(installedGrammar)];
}

/** Returns the files of other packages that it copied. */
export function writeDataFiles(out: string): Promise<string[]> {
  writeSchemas(out);
  precompileTemplate(out);
  return copyGrammars(out);
}
