import type { Node } from '@vscode/tree-sitter-wasm';
import type { Declaration } from '../../model/test.js';

export interface TestSource {
  file: string;
  /** With `\n` line ends. */
  text: string;
  /** The project's own functions that declare a test. */
  wrappers: string[];
}

export interface Language {
  /** Also the name of its fixture folder. */
  name: string;
  /** The tree-sitter grammar for each file extension. */
  grammars: Record<string, string>;
  /** Matches the paths that are read when the configuration names none. */
  usualPlaces: RegExp;
  /** Blanks out syntax that the grammar misreads. Every character keeps its place. */
  prepare?(text: string): string;
  /** In the order of the source. The tree may hold errors. */
  declarations(root: Node, source: TestSource): Declaration[];
}
