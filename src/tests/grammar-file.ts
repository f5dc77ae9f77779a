// Where tree-sitter and its grammars come from: the build ships its own copies, and unbuilt source uses node_modules.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import { requireBuilt } from '../files/built-code.js';
import { builtFile } from '../files/package.js';

const PACKAGE = '@vscode/tree-sitter-wasm';
const WITH_OWN_PACKAGE = ['kotlin', 'zig'];

/** The script finds `tree-sitter.wasm` beside itself, so it is a bundle of its own. */
export const BUILT_RUNTIME = 'grammars/tree-sitter.cjs';
export const builtGrammar = (grammar: string): string => `grammars/${grammar}.wasm.br`;

const modules = createRequire(import.meta.url);

export const installedRuntime = (): string => modules.resolve(PACKAGE);

export function installedGrammar(grammar: string): string {
  const folder = WITH_OWN_PACKAGE.includes(grammar)
    ? `@tree-sitter-grammars/tree-sitter-${grammar}`
    : `${PACKAGE}/wasm`;
  return modules.resolve(`${folder}/tree-sitter-${grammar}.wasm`);
}

export function loadRuntime(): typeof TreeSitter {
  const dist = builtFile('');
  return (dist ? requireBuilt(dist, BUILT_RUNTIME) : modules(installedRuntime())) as typeof TreeSitter;
}

export async function readGrammar(grammar: string): Promise<Uint8Array> {
  const compressed = builtFile(builtGrammar(grammar));
  if (compressed === undefined) return readFileSync(installedGrammar(grammar));
  const { brotliDecompress } = await import('node:zlib');
  return promisify(brotliDecompress)(readFileSync(compressed), { chunkSize: 1 << 22 });
}
