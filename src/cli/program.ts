import { Command, CommanderError, Option } from 'commander';
import { packageVersion } from '../files/package.js';
import { InputError } from '../model/input-error.js';
import { EXIT, forLog, printJson, type ExitStatus, type Io } from '../report/terminal/io.js';
import type { CommandDefinition } from './command.js';
import { COMMAND_TABLE, COMMANDS, type CommandName, type Options } from './commands/index.js';

type Handler<Name extends CommandName> = (
  io: Io,
  options: Options<Name>,
  args: string[],
) => ExitStatus | Promise<ExitStatus>;

/** Compiles only while the module of each row takes the options that the row declares. */
const TABLE: { [Name in CommandName]: CommandDefinition & { load: () => Promise<{ run: Handler<Name> }> } } =
  COMMAND_TABLE;

export type Executable = 'spec-matrix' | 'extract-requirements';

interface FormatFlags {
  format?: string;
  markdown?: boolean;
  json?: boolean;
}

/** `--json` and `--markdown` are short for a `--format`. Commands see both `format` and `json`. */
function settleFormat({ format, markdown, json }: FormatFlags): { format: string; json: boolean } {
  const asked = [...new Set([format, markdown && 'markdown', json && 'json'])].filter(
    (name) => typeof name === 'string',
  );
  if (asked.length > 1)
    throw new InputError(`Two formats were asked for: ${asked.join(' and ')}.`, { remedy: 'Choose one.' });
  return { format: asked[0] ?? 'text', json: asked[0] === 'json' };
}

/** For a command line that may not parse. What follows `--` belongs to another program. */
function asksForJson(argv: string[]): boolean {
  const own = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
  return own.some(
    (word, at) => word === '--json' || word === '--format=json' || (word === 'json' && own[at - 1] === '--format'),
  );
}

function examplesOf(words: string, { examples }: CommandDefinition): string {
  const rows = examples.map(([rest, effect]) => [`${words} ${rest}`.trim(), effect] as const);
  const width = Math.max(...rows.map(([example]) => example.length));
  const lines = rows.map(([example, effect]) =>
    width > 44 ? `  # ${effect}\n  ${example}` : `  ${example.padEnd(width)}  # ${effect}`,
  );
  return `\nExamples:\n${lines.join('\n')}\n\nExit status: 0 clean, 1 findings, 2 wrong use or unreadable input.`;
}

function declare(command: Command, definition: CommandDefinition, action: () => Promise<void>): void {
  const words = [command.parent?.name(), command.name()].filter(Boolean).join(' ');
  command
    .description(definition.summary)
    .addHelpText('after', () => examplesOf(words, definition))
    .action(action);
  command.showHelpAfterError(`Run \`${words} --help\` for its options and examples.`);
  if (definition.arguments) command.arguments(definition.arguments);
  if (definition.usage) command.usage(`[options] ${definition.usage}`);
  for (const { flags, help, repeatable, choices } of definition.options) {
    const option = new Option(flags, repeatable ? `${help} (repeatable)` : help);
    const checked = (choices && option.choices(choices).parseArg) ?? ((value: string): string => value);
    if (repeatable)
      option.argParser((value: string, earlier: string[] | false | undefined) => [
        ...(earlier || []),
        checked(value, value),
      ]);
    command.addOption(option);
  }
}

async function unknownCommand(word: string): Promise<InputError> {
  const { didYouMean } = await import('../model/phrases.js');
  const names = COMMANDS.map(({ name }) => name);
  return new InputError(`There is no command "${word}".`, {
    remedy: `${didYouMean(word, names)}The commands are ${names.join(', ')}.`,
  });
}

/** An option before the command's name is passed on. One that it would ignore, such as `--check`, must not let it write. */
function refuseOthersOptions(command: Command): void {
  const given = command.parent?.options.filter((option) => command.parent?.getOptionValue(option.attributeName()));
  const other = given?.find(({ long }) => !command.options.some((own) => own.long === long));
  if (!other) return;
  throw new InputError(`\`${command.name()}\` takes no ${other.long}.`, {
    remedy: `Run \`spec-matrix ${command.name()} --help\` for its options and examples.`,
  });
}

/** Runs one command line, and never throws. */
export async function runProgram(executable: Executable, argv: string[], io: Io): Promise<ExitStatus> {
  let status: ExitStatus = EXIT.clean;
  const helpWidth = (): number => io.terminal?.output.columns || 100;
  const program = new Command(executable)
    .exitOverride()
    .configureOutput({
      writeOut: io.stdout,
      writeErr: io.stderr,
      getOutHelpWidth: helpWidth,
      getErrHelpWidth: helpWidth,
      getOutHasColors: () => false,
      getErrHasColors: () => false,
    })
    .configureHelp({ subcommandTerm: (command) => `${command.name()} ${command.usage()}`.trim() })
    .enablePositionalOptions()
    .version(packageVersion());
  const start = async <Name extends CommandName>(command: Command, name: Name): Promise<void> => {
    refuseOthersOptions(command);
    const given = command.optsWithGlobals<Options<Name> & FormatFlags>();
    const { format, json } = settleFormat(given);
    const { run } = await TABLE[name].load();
    const isProse = format === 'text' || format === 'markdown';
    const options = { ...given, format, json };
    status = await run(io.env.GITHUB_ACTIONS && isProse ? forLog(io) : io, options, command.args);
  };

  if (executable === 'extract-requirements') {
    declare(program, TABLE.extract, () => start(program, 'extract'));
  } else {
    for (const definition of COMMANDS) {
      const command = program.command(definition.name);
      declare(command, definition, () => start(command, definition.name));
    }
    declare(program.helpCommand(true).allowExcessArguments(), TABLE['spec-matrix'], async () => {
      if (program.args[0] !== undefined) throw await unknownCommand(program.args[0]);
      await start(program, 'spec-matrix');
    });
  }

  try {
    await program.parseAsync(argv, { from: 'user' });
    return status;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return EXIT.clean;
    if (error instanceof CommanderError) {
      // Commander has told people itself.
      const told = { message: error.message.replace(/^error: /, ''), remedy: 'Run the command with --help.' };
      if (asksForJson(argv)) printJson(io, { version: 1, error: told });
      return EXIT.badInput;
    }
    const { printError } = await import('../report/terminal/findings.js');
    printError(io.env.GITHUB_ACTIONS ? { ...forLog(io), stdout: io.stdout } : io, error, asksForJson(argv));
    return EXIT.badInput;
  }
}
