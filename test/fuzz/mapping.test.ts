import fc from 'fast-check';
import JSON5 from 'json5';
import { expect, test } from 'vitest';
import { openDocument } from '../../src/mapping/edit/document.js';
import { addEntries, editEntries, replaceReferences } from '../../src/mapping/edit/edit-entries.js';
import { parseMapping } from '../../src/mapping/parse-mapping.js';
import { InputError } from '../../src/model/input-error.js';
import { runs, soup, TIMEOUT } from './runs.js';

const FILE = 'wire.mapping.json5';
const TOKENS = `{ version : 1 , requirements : { 'a' : { tests : [ 'x' , "y" ] , note : 'old' } , b : { } } }`.split(
  ' ',
);
const gap = fc.constantFrom('', ' ', '\n', '\r\n\t', '/* kept, } */', ' // kept, {\n');
const layout = fc
  .array(gap, { minLength: TOKENS.length, maxLength: TOKENS.length })
  .map((gaps) => TOKENS.map((token, at) => token + gaps[at]).join(''));
const text = soup(['a', "'", '"', '\\', '\n', '\u2028', '*/', '//', '$&', '}', ',', '😀'], 6).map(
  (inner) => `<${inner}>`,
);

test('the editor writes any text into any layout, and keeps the comments', { timeout: TIMEOUT }, () => {
  const property = fc.property(layout, text, text, (source, note, ref) => {
    const document = openDocument(FILE, source);
    const fields = { note, tests: ['x', 'y', ref] };
    const edited = editEntries(document, new Map([[document.entries[0], { fields }]]), () => undefined);
    const result = addEntries(openDocument(FILE, edited), [{ id: 'c', fields, comment: '// new' }]);
    expect(JSON5.parse(result)).toEqual({ version: 1, requirements: { a: fields, b: {}, c: fields } });
    expect(result.split('kept').length).toBe(source.split('kept').length);
  });
  fc.assert(property, runs(300));
});

/** Each edit of the text, beside the same edit of the plain value. */
const EDITS = {
  set: (id, fields) => [{ fields }, (all) => ({ ...all, [id]: { ...all[id], ...fields } })],
  rename: (id) => [{ id: `${id}'` }, ({ [id]: entry, ...rest }) => ({ ...rest, [`${id}'`]: entry })],
  remove: (id) => [{ remove: true }, (all) => ({ ...all, [id]: undefined })],
};

test('any series of edits gives the value that it means, and keeps the comments', { timeout: TIMEOUT }, () => {
  const tests = fc.option(fc.shuffledSubarray(['x', 'y', 'z'], { minLength: 1 }), { nil: undefined, freq: 3 });
  const fields = fc.record({ note: fc.option(text, { nil: undefined, freq: 3 }), tests }, { requiredKeys: [] });
  const step = fc.tuple(fc.constantFrom(...Object.keys(EDITS), 'before', 'after', 'move'), fc.nat(3), fields);
  const sorted = (all) =>
    JSON.parse(JSON.stringify(all, (_, value) => (Array.isArray(value) ? value.toSorted() : value)));
  const property = fc.property(layout, fc.array(step, { minLength: 1, maxLength: 6 }), (first, steps) => {
    let [source, expected] = [first, JSON5.parse(first).requirements];
    for (const [count, [kind, at, fields]] of steps.entries()) {
      const document = openDocument(FILE, source);
      const entry = document.entries[at % document.entries.length];
      if (kind === 'move') {
        source = replaceReferences(document, new Map([['x', `x${count}`]]));
        expected = JSON.parse(JSON.stringify(expected).replaceAll('"x"', `"x${count}"`));
      } else if (entry && kind in EDITS) {
        const [edit, onValue] = EDITS[kind](entry.id, fields);
        source = editEntries(document, new Map([[entry, edit]]), () => -1);
        expected = onValue(expected);
      } else {
        source = addEntries(document, [{ id: `n${count}`, fields, comment: '// new', [kind]: entry }]);
        expected = { ...expected, [`n${count}`]: fields };
      }
      expect(sorted(JSON5.parse(source).requirements)).toEqual(sorted(expected));
      expect(source.match(/kept.*?[{}]/g)?.sort()).toEqual(first.match(/kept.*?[{}]/g)?.sort());
    }
  });
  fc.assert(property, runs(300));
});

test('a mapping with any value in any field is read or refused by name', { timeout: TIMEOUT }, () => {
  const field = fc.constantFrom('tests', 'status', 'note', 'reason', 'page', 'level', 'match', '__proto__');
  const claim = fc.oneof(fc.dictionary(field, fc.jsonValue()), fc.jsonValue());
  const property = fc.property(claim, claim, (entry, rules) => {
    const source = JSON.stringify({ version: 1, rules: [rules], requirements: { a: entry } });
    for (const written of [source, source.slice(0, -3)]) {
      try {
        expect(parseMapping([{ file: FILE, text: written }]).entries.map(({ id }) => id)).toEqual(['a']);
      } catch (error) {
        if (!(error instanceof InputError) || written === source) throw error;
        expect(error.file).toBe(FILE);
      }
    }
  });
  fc.assert(property, runs(300));
});
