import { extname } from 'node:path';
import { blank } from '../masked-text.js';

const STYLES: [extensions: string, comment: RegExp][] = [
  [
    'c h cc cpp hpp m mm cs d dart go groovy java js jsx kt rs scala sol swift ts tsx v zig gleam odin php',
    /\/\/.*|\/\*[^]*?\*\//,
  ],
  ['py rb sh bash zsh bats ex exs pl t r nim cr tcl feature yaml yml toml cmake robot gd', /(?<!\S)#.*/],
  ['jl', /#=[^]*?=#|#.*/],
  ['ps1', /<#[^]*?#>|#.*/],
  ['lua', /--\[\[[^]*?\]\]|--.*/],
  ['hs elm purs', /\{-[^]*?-\}|--.*/],
  ['sql adb ads vhd', /\/\*[^]*?\*\/|--.*/],
  ['erl hrl', /%.*/],
  ['clj cljs cljc el lisp scm rkt', /;.*/],
  ['ml mli', /\(\*[^]*?\*\)/],
  ['fs fsx', /\(\*[^]*?\*\)|\/\/.*/],
  ['xml html md', /<!--[^]*?-->/],
];
const STRING = /"(?:\\.|[^"\\\n])*"|(?<!\w)'(?:\\.|[^'\\\n])*'/;

/** The text with its comments blank, where the file's extension tells how they are written. */
export function withoutComments(file: string, text: string): string {
  const extension = extname(file).slice(1).toLowerCase();
  const comment = STYLES.find(([extensions]) => extensions.split(' ').includes(extension))?.[1];
  if (!comment) return text;
  const either = new RegExp(`(${STRING.source})|${comment.source}`, 'g');
  return text.replace(either, (found, literal?: string) => literal ?? blank(found));
}
