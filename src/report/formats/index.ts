import { toCsv } from '../csv.js';
import type { CheckFormat } from './format.js';
import { githubAnnotations } from './github.js';
import { junit } from './junit.js';
import { sarif } from './sarif.js';

export const CHECK_FORMATS = {
  github: githubAnnotations,
  sarif,
  junit,
  csv: ({ requirements, runs }) =>
    toCsv(
      requirements,
      runs.map(({ label }) => label),
    ),
} satisfies Record<string, CheckFormat>;
