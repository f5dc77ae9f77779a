import { PROFILES } from '../grade/grade.js';
import { JSON_OPTION, type CommandDefinition, type OptionDefinition } from './command.js';
import { RESULT_OPTIONS } from './pipeline-commands.js';

export const PROFILE_OPTION: OptionDefinition = {
  flags: '--profile <name>',
  help: 'fail unless compliant, with a maturity of 50, 70, 85 or 95',
  choices: Object.keys(PROFILES),
};

export const GRADE_COMMANDS: CommandDefinition[] = [
  {
    name: 'grade',
    summary: 'Give the compliance, maturity and badge, and the work that would raise them',
    options: [
      PROFILE_OPTION,
      ...RESULT_OPTIONS,
      { flags: '--format <format>', help: 'how to print it', choices: ['text', 'markdown', 'json'] },
      { flags: '--markdown', help: 'the same as --format markdown' },
      { flags: '--pack <number>', help: 'print one fix pack, as Markdown for an issue' },
      { flags: '--all', help: 'list every fix pack' },
      JSON_OPTION,
    ],
    examples: [
      ['', 'the grade that the mapping claims'],
      ['--results junit.xml --profile standard', 'as a gate'],
      ['--pack 1', 'the best piece of work'],
    ],
    load: () => import('./commands/grade.js'),
  },
  {
    name: 'mcp',
    summary: 'Serve the matrix to a coding agent, as an MCP server over stdio',
    options: [{ flags: '--dir <dir>', help: 'the project, for a host that starts it in another folder' }],
    examples: [['', 'as the command in the configuration of an MCP host']],
    load: () => import('./commands/mcp.js'),
  },
];
