import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { extract } from './extract.js';

const cases = JSON.parse(readFileSync(new URL('../fixtures/extraction/cases.json', import.meta.url), 'utf8'));

it.each(cases)('extracts the case $name', async ({ file, input, expect: expected }) => {
  const { requirements } = await extract({ [file]: input });
  expect(requirements.map(({ level, text }) => ({ level, text }))).toEqual(expected);
});
