import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { expect, it } from 'vitest';
import { COMPILED_SUFFIX } from '../../src/files/built-code.js';
import { packageFile } from '../../src/files/package.js';
import { sandbox } from '../helpers/sandbox.js';
import { wireProject } from '../report/wire-project.js';

/** Starts the command, and writes to descriptor 3 what V8 did with the compiled code of each script. */
const WATCH = `const vm = require('vm');
vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    const fate = { false: 'used', true: 'refused', undefined: 'none' }[this.cachedDataRejected];
    require('fs').writeSync(3, fate + ' ' + options.filename + '\\n');
  }
};
require(process.argv[1]);`;

function coldRun(box, command, name) {
  for (const folder of ['.spec-matrix', 'matrix-site']) rmSync(box.path(folder), { recursive: true, force: true });
  const { status, output } = spawnSync(process.execPath, ['-e', WATCH, '--', command, name], {
    cwd: box.root,
    env: { ...process.env, NODE_OPTIONS: '' },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    encoding: 'utf8',
  });
  const files = globSync('matrix-site/**', { cwd: box.root }).sort();
  const result = { status, stdout: output[1], stderr: output[2], site: files.map((file) => [file, box.read(file)]) };
  return { result, scripts: output[3].trim().split('\n') };
}

it.each(['check', 'site'])('a cold %s runs from compiled code on the Node that made the build', async (name) => {
  const { result, scripts } = coldRun(await wireProject(), packageFile('dist/bin/spec-matrix.cjs'), name);
  expect([result.status, result.stderr]).toEqual([0, '']);
  expect(scripts).toEqual(expect.arrayContaining(['used bin/main.cjs', 'used grammars/tree-sitter.cjs']));
  expect(scripts.includes('used site/renderer.cjs')).toBe(name === 'site');
  expect(scripts.filter((line) => !line.startsWith('used '))).toEqual([]);
});

it('gives the same site where the compiled code is cut short, is that of another file, or is missing', async () => {
  const [box, copy] = [await wireProject(), sandbox()];
  for (const name of ['dist', 'package.json']) cpSync(packageFile(name), copy.path(name), { recursive: true });
  const run = () => coldRun(box, copy.path('dist/bin/spec-matrix.cjs'), 'site');
  const { result } = run();
  expect(result.site.map(([file]) => file)).toContain('matrix-site/spec/wire/frames.html');

  const files = globSync(`**/*${COMPILED_SUFFIX}`, { cwd: copy.root, absolute: true });
  const other = readFileSync(copy.path(`dist/bin/main.cjs${COMPILED_SUFFIX}`));
  const harms = [
    ['refused', (file) => writeFileSync(file, readFileSync(file).subarray(0, 100))],
    ['refused', (file) => writeFileSync(file, other)],
    ['none', (file) => rmSync(file)],
  ] as const;
  for (const [fate, harm] of harms) {
    for (const file of files) harm(file);
    const harmed = run();
    expect(harmed.scripts).toContain(`${fate} site/renderer.cjs`);
    expect(harmed.result).toEqual(result);
  }
});
