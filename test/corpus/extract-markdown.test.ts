import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { balance } from '../extract/count-keywords.js';
import { read } from '../extract/read-page.js';
import { corpus } from './shared.js';

const SPECS = [
  ['mcp-2026-07-28', 'mintlify'],
  ['mcp-2025-11-25', 'mintlify'],
  ['opentelemetry', 'github'],
  ['oci-image', 'github'],
  ['openapi', 'github'],
  ['cloudevents', 'github'],
  ['bolts', 'github'],
  ['quic-markdown', 'github'],
];

/** Links that name no heading: a section that the page lacks, and an entry of the generated bibliography. */
const NO_HEADING = { bolts: ['07-routing-gossip.md#references'], 'quic-markdown': ['rfc9000.md#QUIC-TLS'] };

async function readSpec(spec, anchors) {
  const dir = corpus(`specs/${spec}`);
  const pages = [];
  for (const file of readdirSync(dir, { recursive: true }).filter((name) => /\.mdx?$/.test(name))) {
    const source = readFileSync(join(dir, file), 'utf8');
    pages.push({ ...(await read(file, source, { anchors })), source });
  }
  expect(pages).not.toEqual([]);
  return pages;
}

const targetsIn = ({ properties, children = [] }) => [properties?.id, properties?.name, ...children.flatMap(targetsIn)];

describe.each(SPECS)('%s', { timeout: 120_000 }, (spec, anchors) => {
  let reading;
  const pages = () => (reading ??= readSpec(spec, anchors));

  it('has each key word in a requirement or set aside, on its line', async () => {
    for (const page of await pages()) {
      expect({ file: page.file, ...balance(page.source, page) }).toEqual({ file: page.file, lost: [], invented: [] });
    }
  });

  it('sets aside as markup only a word that emphasis parts from its suffix', async () => {
    const lines = (await pages()).flatMap(({ setAside, source }) =>
      setAside.filter(({ why }) => why === 'markup').map(({ line }) => source.split('\n')[line - 1]),
    );
    expect(lines.filter((line) => !/[A-Z]\*\*-[a-z]/.test(line))).toEqual([]);
  });

  it('has no markup left in its sentences', async () => {
    const sentences = (await pages()).flatMap(({ statements }) => statements.map(({ sentence }) => sentence));
    const leftover = /\*\*|\]\(|<\/|&#?\w+;|\{\{|\{[:#]/;
    expect(sentences.filter(({ marked }) => leftover.test(marked)).map(({ text }) => text)).toEqual([]);
  });

  it('has the anchors that its pages link to', async () => {
    const unknown = (await pages()).flatMap(({ file, source, tree }) => {
      const targets = new Set(targetsIn(tree));
      const links = Array.from(source.matchAll(/\]\(#([^)\s]+)\)/g), (match) => match[1]);
      return [...new Set(links)].filter((link) => !targets.has(link)).map((link) => `${file}#${link}`);
    });
    expect(unknown).toEqual(NO_HEADING[spec] ?? []);
  });
});
