import { JSON_OPTION, type CommandDefinition, type OptionDefinition } from './command.js';

const REPORT_OPTIONS: OptionDefinition[] = [
  { flags: '--format <format>', help: 'how to print the report', choices: ['text', 'markdown', 'json'] },
  { flags: '--markdown', help: 'print Markdown that fits a pull request' },
  { flags: '--all', help: 'list every change, however long the report' },
  JSON_OPTION,
];

export const UPGRADE_COMMANDS: CommandDefinition[] = [
  {
    name: 'upgrade',
    arguments: '[spec] [ref]',
    usage: '[spec] <ref>',
    summary: 'Move a spec to another ref: pin, extract and sync in one step, and report what changed',
    options: [
      { flags: '--path <dir>', help: 'the folder or page of the spec at that ref' },
      { flags: '--dry-run', help: 'report, and write nothing' },
      ...REPORT_OPTIONS,
    ],
    examples: [
      ['2026-07-28 --dry-run', 'see what it would mean'],
      ['2026-07-28', 'move the pin, and keep the mapping'],
      ['mcp main --path docs/specification/draft', 'one of several specs, with its pages in another folder'],
    ],
    load: () => import('./commands/upgrade.js'),
  },
  {
    name: 'diff',
    arguments: '[spec]',
    summary: 'Report the sentences that are new, reworded, removed or moved',
    options: [{ flags: '--base <git-ref-or-file>', help: 'what to compare with; by default, HEAD' }, ...REPORT_OPTIONS],
    examples: [
      ['', 'since the last commit'],
      ['--base origin/main --markdown', 'for a pull request'],
      ['--base old/mcp.json --json', 'against a requirements file'],
    ],
    load: () => import('./commands/diff.js'),
  },
];
