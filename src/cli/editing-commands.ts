import { JSON_OPTION, type CommandDefinition } from './command.js';

export const EDITING_COMMANDS: CommandDefinition[] = [
  {
    name: 'sync',
    summary: 'Tidy the mapping: sentences as comments, stubs, moved ids and moved tests',
    options: [
      { flags: '--prune', help: 'also delete the entries of removed sentences' },
      { flags: '--dry-run', help: 'write nothing, and show what would change' },
      { flags: '--check', help: 'write nothing, and fail if anything would change' },
      { flags: '--all', help: 'list every item, however many are of one kind' },
      JSON_OPTION,
    ],
    examples: [
      ['', 'after `extract`, or after moving tests'],
      ['--prune --dry-run', 'see which entries would be deleted'],
      ['--check', 'in CI: fail if the mapping needs a sync'],
    ],
    load: () => import('./commands/sync.js'),
  },
  {
    name: 'accept',
    arguments: '[ids...]',
    summary: 'Move entries to their reworded sentences',
    options: [JSON_OPTION],
    examples: [
      ['', 'step through the rewordings, with word diffs'],
      ['mcp-3cb045a1 9e01', 'by the old id or the new, or a unique start'],
    ],
    load: () => import('./commands/accept.js'),
  },
  {
    name: 'map',
    arguments: '<ids...>',
    summary: 'Write the entry of a requirement, or the same for several',
    options: [
      { flags: '--test <ref>', help: 'a test that checks it, as "file > group > name"', repeatable: true },
      { flags: '--status <status>', help: 'tested, partial, n/a, app, deviation or gap' },
      { flags: '--reason <text>', help: 'why; every status but tested needs one' },
      { flags: '--same-as <id>', help: 'take on the status and tests of another requirement' },
      { flags: '--note <text>', help: 'anything that the next reader should know' },
      { flags: '--issue <text>', help: 'where the open work is tracked' },
      { flags: '--replace', help: 'replace the tests or the note, rather than add to them' },
      JSON_OPTION,
    ],
    examples: [
      ['mcp-3cb045a1 --test "tools.test.ts > declares tools"', 'cite a test'],
      ['9e01 --status app --reason "The application decides."', 'a unique start of the id is enough'],
      ['9e01 77f2 --status n/a --reason "A server only."', 'several at once'],
      ['mcp-51aa0b3e --same-as mcp-3cb045a1', 'the spec says it twice'],
    ],
    load: () => import('./commands/map.js'),
  },
];
