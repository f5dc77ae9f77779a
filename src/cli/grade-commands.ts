import { PROFILES } from '../grade/grade.js';
import { JSON_OPTION, type CommandDefinition, type OptionDefinition } from './command.js';
import { RESULT_OPTIONS } from './pipeline-commands.js';

const PROFILE_OPTION: OptionDefinition = {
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
    name: 'probe',
    arguments: '[command...]',
    summary: 'Check any MCP server on the wire, and grade what was observed',
    options: [
      { flags: '--url <address>', help: 'probe the server at this address, in place of a command' },
      { flags: '--header <header>', help: "send 'Name: value' with each request", repeatable: true },
      { flags: '--call <tool>', help: 'allow real calls of a tool, as NAME or NAME=JSON', repeatable: true },
      { flags: '--revision <date>', help: 'speak only this revision', choices: ['2026-07-28', '2025-11-25'] },
      { flags: '--timeout <seconds>', help: 'how long to wait for one answer, by default 10' },
      PROFILE_OPTION,
      { flags: '--out <file>', help: 'save the results, for check and site' },
      { flags: '--list', help: 'list the checks, and run none' },
      JSON_OPTION,
    ],
    examples: [
      ['-- node server.js', 'a server that speaks stdio'],
      ['--url http://127.0.0.1:3000/mcp', 'a server that speaks HTTP'],
      [`--call 'add={"a":1,"b":2}' --profile strict -- node server.js`, 'also call one tool, and be a gate'],
    ],
    load: () => import('./commands/probe.js'),
  },
  {
    name: 'mcp',
    summary: 'Serve the matrix to a coding agent, as an MCP server over stdio',
    options: [
      { flags: '--dir <dir>', help: 'the project, for a host that starts it in another folder' },
      { flags: '--allow-probe', help: 'add the tools of the probe, which start programs' },
    ],
    examples: [['', 'as the command in the configuration of an MCP host']],
    load: () => import('./commands/mcp.js'),
  },
];
