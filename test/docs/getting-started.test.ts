import { spawnSync } from 'node:child_process';
import { toString } from 'mdast-util-to-string';
import { expect, it } from 'vitest';
import { sandbox } from '../helpers/sandbox.js';
import { parse, read } from './manual.js';

/** The page may use only what every shell reads alike: plain words, double quotes and a comment. */
function wordsOf(command) {
  expect(command).toMatch(/^(?:[\w ./=-]|"[\w ./>-]*")+$/);
  return [...command.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
}

async function run(box, [program, ...words]) {
  if (program === 'npx' && words[0] === 'spec-matrix') return box.run(...words.slice(1));
  expect(program).toBe('node');
  const { status, stdout, stderr } = spawnSync(process.execPath, words, { cwd: box.root, encoding: 'utf8' });
  return { status, output: stdout + stderr };
}

it('runs getting-started.md as it is written, and prints what the page shows', async () => {
  const box = sandbox();
  const blocks = parse(read('docs/getting-started.md')).children;
  let output = '';
  for (const [at, { type, lang, value }] of blocks.entries()) {
    if (type !== 'code') continue;
    if (lang === 'text') {
      expect(output).toContain(`${value}\n`);
    } else if (lang === 'sh') {
      for (const line of value.split('\n')) {
        const [command, comment = ''] = line.split(/ +# /);
        const result = await run(box, wordsOf(command));
        output = result.output;
        expect(result.status, `${line}\n${output}`).toBe(Number(/^exits with (\d)/.exec(comment)?.[1] ?? 0));
      }
    } else {
      const [, file] = /Save this as (\S+):$/.exec(toString(blocks[at - 1]));
      box.write({ [file]: `${value}\n` });
    }
  }

  expect(box.exists('matrix-site/index.html')).toBe(true);
  const { json } = await box.run('check', '--results', 'report.tap', '--json');
  expect(json.requirements.map(({ id, status, met }) => [id, status, met])).toEqual([
    ['wire-673e854b', 'tested', true],
    ['wire-ebd093d2', 'n/a', false],
    ['wire-ba1aa00f', 'app', false],
  ]);
  expect([json.findings, json.baselined]).toEqual([[], []]);
});
