import { onlyListing, type Reader } from './format.js';

export interface Format {
  name: string;
  /** Text that gives the format away. The sign that comes first in a file decides. */
  sign: RegExp;
  load: () => Promise<Reader>;
}

const listing: Reader = {
  read(source) {
    throw onlyListing(source);
  },
};

export const FORMATS: Format[] = [
  { name: 'junit', sign: /<test(?:suites?|run)[\s/>]/, load: () => import('./junit.js') },
  { name: 'trx', sign: /<(?:\w+:)?TestRun[\s>]/, load: () => import('./trx.js') },
  { name: 'jest', sign: /"(?:num(?:Total|Failed)Test(?:Suite)?s|testResults)"\s*:/, load: () => import('./jest.js') },
  {
    name: 'ctrf',
    sign: /"reportFormat"\s*:\s*"CTRF"|"results"\s*:\s*\{\s*"(?:tool|summary|tests)"/,
    load: () => import('./ctrf.js'),
  },
  { name: 'go', sign: /^\{.{0,999}"Action":\s*"/m, load: () => import('./go.js') },
  {
    name: 'mtest',
    sign: /^\{.{0,999}"e":\s*"(?:program|case|begin|end)"/m,
    load: () => import('./mtest/events.js'),
  },
  {
    name: 'mtest',
    sign: /^\{(?:(?=.*"program":)(?=.*"status":)|(?=.*"name":)(?=.*"exit":))/m,
    load: () => import('./mtest/records.js'),
  },
  {
    name: 'cargo',
    sign: /^(?:running \d+ tests?\r?$|error: could not compile `)/m,
    load: () => import('./cargo.js'),
  },
  { name: 'tap', sign: /^(?:TAP version \d+|1\.\.\d+\s*(?:$|#)|(?:not )?ok \d+\b)/m, load: () => import('./tap.js') },
  {
    name: 'listing',
    // Vitest, cargo, pytest, Go and GoogleTest.
    sign: /(?<![^])\[\s*\{\s*"name":.*\s*"file":|^\d+ tests?, \d+ benchmarks?|^[\d/]+ tests? collected|^Test\w*\r?\nok\s|^[\w/]+\.\r?\n {2}\w+\r?$/m,
    load: () => Promise.resolve(listing),
  },
];
