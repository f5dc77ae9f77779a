import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { packageFile } from '../files/package.js';

/** Their packages are mostly C sources and native builds, so the build copies only the `.wasm` into `dist/`. */
export const COPIED_GRAMMARS = ['kotlin', 'zig'];

const modules = createRequire(import.meta.url);

export function installedGrammar(grammar: string): string {
  const folder = COPIED_GRAMMARS.includes(grammar)
    ? `@tree-sitter-grammars/tree-sitter-${grammar}`
    : '@vscode/tree-sitter-wasm/wasm';
  return modules.resolve(`${folder}/tree-sitter-${grammar}.wasm`);
}

export function grammarFile(grammar: string): string {
  const copy = packageFile('dist', 'grammars', `tree-sitter-${grammar}.wasm`);
  return existsSync(copy) ? copy : installedGrammar(grammar);
}
