import { expect, it } from 'vitest';
import { checkFolder, extractPages, gradeMatrix, InputError } from '../../src/index.js';
import { musts, project } from '../helpers/project.js';

const PAGES = [{ file: 'a.md', text: 'A client MAY wait. It never stalls.' }];

it('extracts any pages, with the options of a spec', async () => {
  const extraction = await extractPages(PAGES, { name: 'a', extra: [{ quote: 'never stalls', level: 'MUST NOT' }] });
  expect(Object.keys(extraction)).toEqual(['requirements', 'setAside', 'pages', 'warnings']);
  expect(extraction.requirements.map(({ level }) => level)).toEqual(['MAY', 'MUST NOT']);
});

it.each([
  [{ name: 'a', extra: [{ quote: 'always runs', level: 'MUST' }] }, 'always runs'],
  [{ name: 'a b' }, 'cannot start an id'],
  [{}, 'cannot start an id'],
])('refuses to extract with %j', async (options, message) => {
  const error = await extractPages(PAGES, options).catch((thrown) => thrown);
  expect([error instanceof InputError, error.message]).toEqual([true, expect.stringContaining(message)]);
});

it('refuses a profile that does not exist', async () => {
  const matrix = await checkFolder((await project(musts('open'))).root);
  expect(() => gradeMatrix(matrix, { profile: 'strikt' })).toThrow(InputError);
});
