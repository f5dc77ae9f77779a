import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/model/input-error.js';
import { readReport } from '../../src/results/read-report.js';
import { sandbox } from '../helpers/sandbox.js';
import { runs, soup, TIMEOUT } from './runs.js';

const folder = join(import.meta.dirname, '../fixtures/results');
const SAMPLES = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  .filter((file) => /\.(?:xml|trx|tap|txt|json|ndjson)$/.test(file))
  .sort()
  .map((file) => readFileSync(join(folder, file), 'utf8'));
const PIECES = [
  '<',
  '>',
  '/>',
  '"',
  '{',
  '}',
  '[',
  ']',
  ',',
  '\n',
  '  ',
  'null',
  '<![CDATA[',
  '&#0;',
  '\nok 1',
  '\x1b[',
];
const OUTCOMES = ['passed', 'failed', 'skipped', 'flaky', 'expected-failure', 'not-run'];
const damage = fc.tuple(fc.noBias(fc.nat()), fc.constantFrom(0, 1, 5, 80, Infinity), soup(PIECES, 3));

test('a damaged report is read or refused by name', { timeout: TIMEOUT }, async () => {
  const box = sandbox();
  const damages = fc.array(damage, { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(fc.nat(SAMPLES.length - 1), damages, async (sample, edits) => {
    const report = edits.reduce((text, [place, length, added]) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + added + text.slice(at + length);
    }, SAMPLES[sample]);
    const read = await readReport(box.write({ report }).path('report'), 'report').catch((error) => {
      if (error instanceof InputError) return error;
      throw error;
    });
    if (read instanceof InputError) expect(read.file).toBe('report');
    else
      expect(
        read.results.filter(({ name, outcome }) => typeof name !== 'string' || !OUTCOMES.includes(outcome)),
      ).toEqual([]);
  });
  await fc.assert(property, runs(400));
});
