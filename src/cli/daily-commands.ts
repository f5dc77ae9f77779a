import { JSON_OPTION, type CommandDefinition, type OptionDefinition } from './command.js';

const FILTER_OPTIONS: OptionDefinition[] = [
  { flags: '--status <status>', help: 'tested, partial, n/a, app, deviation, gap or unmapped', repeatable: true },
  { flags: '--level <level>', help: 'must, must-not, should, should-not or may', repeatable: true },
  { flags: '--party <party>', help: 'who must act, or none', repeatable: true },
  { flags: '--page <page>', help: 'a page, a folder of pages, or a glob', repeatable: true },
  { flags: '--spec <name>', help: 'one of several specs', repeatable: true },
  { flags: '--text <words>', help: 'words of the sentence, its context or its headings' },
];

const RESULTS_OPTION: OptionDefinition = {
  flags: '--results <[label=]glob>',
  help: 'test reports, to show what passed',
  repeatable: true,
};

const PAGING_OPTIONS: OptionDefinition[] = [
  { flags: '--limit <n>', help: 'at most this many' },
  { flags: '--offset <n>', help: 'pass over this many first' },
];

export const DAILY_COMMANDS: CommandDefinition[] = [
  {
    name: 'list',
    arguments: '[words...]',
    summary: 'List requirements, by status, level, party, page or text',
    options: [...FILTER_OPTIONS, ...PAGING_OPTIONS, RESULTS_OPTION, JSON_OPTION],
    examples: [
      ['--status unmapped --level must,must-not', 'what to map first'],
      ['--party server --page server/tools', 'the duties of one party on one page'],
      ['cursor', 'the sentences with a word'],
    ],
    load: () => import('./commands/list.js'),
  },
  {
    name: 'show',
    arguments: '<id>',
    summary: 'Show a requirement in its context, with its entry, tests and history',
    options: [RESULTS_OPTION, JSON_OPTION],
    examples: [
      ['mcp-3cb045a1', 'a current id, or what became of a retired one'],
      ['mcp-3cb', 'a unique start is enough'],
    ],
    load: () => import('./commands/show.js'),
  },
  {
    name: 'tests',
    arguments: '[query...]',
    summary: 'List test references, ready to paste',
    options: [{ flags: '--quoted', help: 'print each as a string for a mapping file' }, ...PAGING_OPTIONS, JSON_OPTION],
    examples: [
      ['', 'every test that was found'],
      ['tools cursor', 'those with both words in their reference'],
    ],
    load: () => import('./commands/tests.js'),
  },
  {
    name: 'suggest',
    arguments: '<id>',
    summary: 'Search for tests that may check a requirement; maps nothing',
    options: [
      { flags: '--query <words>', help: 'search for these words, in place of the sentence' },
      ...PAGING_OPTIONS,
      JSON_OPTION,
    ],
    examples: [
      ['mcp-3cb045a1', 'ten likely tests, each with an excerpt'],
      ['mcp-3cb045a1 --query "listChanged" --limit 3', 'search names and bodies for your own words'],
    ],
    load: () => import('./commands/suggest.js'),
  },
  {
    name: 'review',
    arguments: '[words...]',
    summary: 'Walk through the unmapped requirements by keyboard, MUSTs first',
    options: [...FILTER_OPTIONS, ...PAGING_OPTIONS, JSON_OPTION],
    examples: [
      ['', 'all that is unmapped'],
      ['--page server/tools', 'one page'],
      ['--status gap', 'look again at the gaps'],
      ['--json', 'print the queue'],
    ],
    load: () => import('./commands/review.js'),
  },
];
