import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { SURVEYS } from './survey.js';

// What users may rely on, with spaces between the names. Add to it at each release, and never take from it.
const RELEASED = JSON.parse(readFileSync(new URL('released.json', import.meta.url), 'utf8'));

it.each(Object.keys(SURVEYS))('keeps all that was released of the %s', async (part) => {
  const present = await SURVEYS[part]();
  const lost = Object.entries(RELEASED[part]).flatMap(([key, names]) => {
    if (!present[key]) return key;
    return names.split(' ').flatMap((name) => (name === '' || present[key].includes(name) ? [] : `${key}: ${name}`));
  });
  expect(lost).toEqual([]);
});
