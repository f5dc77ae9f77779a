import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../helpers/sandbox.js';
import { builtSite, faultsOf, marksOf } from '../site/read-site.js';
import { corpus } from './shared.js';

const SPECS = 'bolts cloudevents mcp-2025-11-25 mcp-2026-07-28 oci-image openapi opentelemetry quic-markdown rfc-text';
const letters = (text) => text.replace(/[^\p{L}\p{N}]/gu, '');
/** The text of a list item starts with its lead-ins, which stand elsewhere on the page. */
const isEndOf = (text, mark) =>
  text.split(/(?<=:) /).some((_, at, parts) => letters(parts.slice(at).join()) === letters(mark));

test.each(SPECS.split(' '))('the site of %s marks every requirement, and has no broken link', async (name) => {
  const box = sandbox({ 'spec-matrix.json5': { version: 1, specs: { real: { dir: 'spec' } } } });
  cpSync(corpus(`specs/${name}`), box.path('spec'), { recursive: true });
  await box.run('extract');
  const site = await builtSite(box);
  const marks = marksOf(site);
  const marked = new Map(marks);
  const { requirements } = site.matrix;
  expect(requirements.length).toBeGreaterThan(50);
  expect(marks.map(([id]) => id).sort()).toEqual(requirements.map(({ id }) => id).sort());
  const misplaced = requirements.filter(({ id, text }) => !isEndOf(text, marked.get(id)));
  expect(misplaced.slice(0, 5).map(({ id, text }) => [text, marked.get(id)])).toEqual([]);
  expect(faultsOf(site)).toEqual([]);
});
