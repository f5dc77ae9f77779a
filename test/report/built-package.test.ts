import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import { Ajv } from 'ajv';
import JSON5 from 'json5';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/files/package.js';
import { builtGrammar, installedGrammar } from '../../src/tests/grammar-file.js';
import { LANGUAGES } from '../../src/tests/languages/index.js';
import { commitAll } from '../helpers/git.js';
import { sandbox } from '../helpers/sandbox.js';
import { MATRIX, wireProject } from './wire-project.js';

const built = (file) => readFileSync(packageFile('dist', file), 'utf8');

test('the built command writes the same matrix as the source', async () => {
  const box = await wireProject();
  execFileSync(process.execPath, [packageFile('dist/bin/spec-matrix.cjs')], { cwd: box.root });
  expect(box.read(MATRIX)).toContain('| tested |');
  expect((await box.run('--check')).status).toBe(0);
});

test('no built file holds the path of the build', () => {
  const files = globSync('**/*.{cjs,js,ts,json,txt,bin}', { cwd: packageFile('dist') });
  const root = `${packageFile().replaceAll('\\', '/')}/`;
  const path = new RegExp(`(?<![\\w.-])${root.replace(/\W/g, '\\$&')}`);
  expect(files).toContain('site/renderer.cjs');
  expect(files.filter((file) => path.test(built(file)))).toEqual([]);
});

test('the licences of inlined packages ship with them', () => {
  const names = built('THIRD-PARTY-LICENCES.txt').match(/(?<=-{80}\n\n)\S+/g);
  expect(names).toEqual(expect.arrayContaining(['astro', 'commander', 'handlebars', 'micromark', 'html-escaper']));
  const [, ...entries] = built('THIRD-PARTY-LICENCES.txt').split(/\n-{80}\n\n(?=\S+ \d)/);
  const grant = /Permission (is hereby granted|to use, copy)|Redistribution and use|Copyright License|licenses you to/;
  const without = entries.filter((entry) => !grant.test(entry.replace(/\s+/g, ' ')));
  expect([entries.length, without.map((entry) => entry.split('\n')[0])]).toEqual([names.length, []]);
  expect(entries.find((entry) => entry.startsWith('piccolore '))).not.toContain('Internet Systems Consortium');
});

test('each JSON Schema accepts the file that init writes, and refuses a wrong one', async () => {
  const upstream = sandbox({ 'spec/frames.md': '# Frames\n\nA server MUST close. The word `MAY` is code.\n' });
  commitAll(upstream.root);
  const box = sandbox();
  const init = await box.run('init', '--repo', upstream.root, '--ref', 'main', '--path', 'spec', '--name', 'wire');
  expect(init.status, init.output).toBe(0);
  const files = {
    config: 'spec-matrix.json5',
    lock: 'spec-sources/wire.lock.json',
    requirements: 'requirements/wire.json',
    mapping: 'requirements/wire.mapping.json5',
    baseline: 'requirements/baseline.json',
  };
  for (const [name, file] of Object.entries(files)) {
    const validate = new Ajv({ allowUnionTypes: true }).compile(JSON.parse(built(`schemas/${name}.schema.json`)));
    const value = JSON5.parse(box.read(file));
    expect([name, validate(value), validate.errors]).toEqual([name, true, null]);
    expect([name, validate({ ...value, version: 2 })]).toEqual([name, false]);
  }
});

test('the build holds each grammar that a language names, whole, and no other', () => {
  const names = [...new Set(LANGUAGES.flatMap(({ grammars }) => Object.values(grammars).filter(Boolean)))];
  expect(globSync('grammars/*.br', { cwd: packageFile('dist') }).sort()).toEqual(names.map(builtGrammar).sort());
  const isWhole = (name) =>
    brotliDecompressSync(readFileSync(packageFile('dist', builtGrammar(name)))).equals(
      readFileSync(installedGrammar(name)),
    );
  expect(names.filter((name) => !isWhole(name))).toEqual([]);
  expect(built('THIRD-PARTY-LICENCES.txt')).toMatch(
    /tree-sitter-kotlin \d[^]*tree-sitter-zig \d[^]*tree-sitter-wasm \d/,
  );
});
