import { readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { findTests } from '../../src/tests/find.js';
import { LANGUAGES } from '../../src/tests/languages/index.js';
import { indexTests, resolveReference } from '../../src/tests/resolve.js';
import { sandbox } from '../helpers/sandbox.js';
import { projectAt } from './project.js';

// A fixture says what it declares: the first line of each test ends in the comment
// `=> group > name [mark] [parameterised]`. Whatever has no such comment must not be found.
const EXPECTATION = / (?:\/\/|#) => /;

function fixturesOf(language) {
  const folder = join(import.meta.dirname, '../fixtures/languages', language.name);
  return Object.fromEntries(readdirSync(folder).map((file) => [file, readFileSync(join(folder, file), 'utf8')]));
}

function expectedIn(file, text) {
  return text.split('\n').flatMap((line, index) => {
    const [, ...titles] = line.split(EXPECTATION);
    return titles.map((title) => `${index + 1}: ${file} > ${title}`);
  });
}

function described({ line, ref, mark, parameterised }) {
  return `${line}: ${ref}${mark ? ` [${mark}]` : ''}${parameterised ? ' [parameterised]' : ''}`;
}

const find = (files) => findTests(projectAt(sandbox(files).root, { wrappers: ['verifies', 'harness.scenario'] }));

describe.each(LANGUAGES)('$name', (language) => {
  const fixtures = fixturesOf(language);
  const changed = (change) => Object.fromEntries(Object.entries(fixtures).map(([file, text]) => [file, change(text)]));

  it.each(Object.keys(fixtures))('finds exactly the tests and marks of %s', async (file) => {
    const { tests, findings } = await find({ [file]: fixtures[file] });
    expect(tests).not.toEqual([]);
    expect(tests.map(described)).toEqual(expectedIn(file, fixtures[file]));
    expect(findings).toEqual([]);
  });

  it('has a fixture for each grammar', () => {
    const used = Object.keys(fixtures).map((file) => language.grammars[extname(file)]);
    expect(new Set(used)).toEqual(new Set(Object.values(language.grammars)));
  });

  it('gives references that resolve to their own test', async () => {
    const { tests } = await find(fixtures);
    const index = indexTests(tests);
    expect(tests.map(({ ref }) => resolveReference(index, ref))).toEqual(
      tests.map((test) => ({ kind: 'found', test })),
    );
  });

  it('reads Windows line ends and UTF-16 alike', async () => {
    const windows = changed((text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'));
    expect(await find(windows)).toEqual(await find(fixtures));
  });

  it('survives files that are cut off anywhere', async () => {
    for (const share of [0, 0.13, 0.37, 0.5, 0.71, 0.94]) {
      const { findings } = await find(changed((text) => text.slice(0, text.length * share)));
      expect(findings).toEqual([]);
    }
  });
});
