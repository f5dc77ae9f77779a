import type { CommandDefinition, OptionDefinition } from '../../src/cli/command.js';
import { MATRIX_COMMAND } from '../../src/cli/pipeline-commands.js';
import { COMMANDS } from '../../src/cli/program.js';
import { code, plain, table } from './markdown.js';

const INTRODUCTION = `Each command looks for \`spec-matrix.json5\` in the working folder and above it. A path on the command line starts at the
working folder. The exit status is 0 when clean, 1 on findings, and 2 on wrong use or unreadable input.

Every command takes \`--help\`. \`extract-requirements\` is another name for \`spec-matrix extract\`.`;

/** One long example does not push the comments of the others out of sight. */
const COMMENT_COLUMN = 48;

function optionRow({ flags, help, repeatable, choices }: OptionDefinition): string[] {
  const values = choices ? `: ${choices.map(code).join(', ')}` : '';
  return [code(flags), plain(help) + values + (repeatable ? ' (repeatable)' : '')];
}

function usage(words: string, { options, examples }: CommandDefinition): string[] {
  const rows = examples.map(([rest, effect]) => [`${words} ${rest}`.trim(), effect] as const);
  const width = Math.min(COMMENT_COLUMN, Math.max(...rows.map(([line]) => line.length)));
  return [
    ['```sh', ...rows.map(([line, effect]) => `${line.padEnd(width)}  # ${effect}`), '```'].join('\n'),
    ...(options.length > 0 ? [table(['Option', 'Meaning'], options.map(optionRow))] : []),
  ];
}

/** The blocks of the command reference. */
export function commandsPage(): string[] {
  const overview = COMMANDS.map(({ name, arguments: given = '', usage: operands = given, summary }) => [
    `[${code(`${name} ${operands}`.trim())}](#${name})`,
    plain(summary),
  ]);
  return [
    '# Commands',
    INTRODUCTION,
    table(['Command', 'Does'], [['[none](#spec-matrix)', 'Check, then write the Markdown matrix'], ...overview]),
    '## spec-matrix',
    ...usage('spec-matrix', MATRIX_COMMAND),
    ...COMMANDS.flatMap((command) => [`## ${command.name}`, ...usage(`spec-matrix ${command.name}`, command)]),
  ];
}
