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

function copyOfPackage() {
  const copy = sandbox();
  for (const name of ['dist', 'package.json']) cpSync(packageFile(name), copy.path(name), { recursive: true });
  return copy;
}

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

it('gives the same site where the compiled code is damaged, is that of another file, or is missing', async () => {
  const [box, copy] = [await wireProject(), copyOfPackage()];
  const run = () => coldRun(box, copy.path('dist/bin/spec-matrix.cjs'), 'site');
  const { result } = run();
  expect(result.site.map(([file]) => file)).toContain('matrix-site/spec/wire/frames.html');

  const files = globSync(`**/*${COMPILED_SUFFIX}`, { cwd: copy.root, absolute: true });
  const other = readFileSync(copy.path(`dist/bin/main.cjs${COMPILED_SUFFIX}`));
  const sound = new Map(files.map((file) => [file, readFileSync(file)]));
  const harms = [
    (file) => writeFileSync(file, Buffer.from(sound.get(file)).fill(0, sound.get(file).length >> 1)),
    (file) => writeFileSync(file, sound.get(file).subarray(0, 100)),
    (file) => writeFileSync(file, other),
    (file) => rmSync(file),
  ];
  for (const harm of harms) {
    files.forEach(harm);
    const harmed = run();
    expect(harmed.scripts).toContain('none site/renderer.cjs');
    expect(harmed.result).toEqual(result);
  }
});

it('runs a patched file as it is now, also when its length is the same', async () => {
  const [box, copy] = [await wireProject(), copyOfPackage()];
  for (const file of globSync('dist/bin/**/*.cjs', { cwd: copy.root, absolute: true }))
    writeFileSync(file, readFileSync(file, 'utf8').replace('The check passed', 'The CHECK passed'));
  expect(coldRun(box, copy.path('dist/bin/spec-matrix.cjs'), 'check').result.stdout).toContain('The CHECK passed');
});

const TURNED_OFF = ['--no-experimental-fetch', '--no-experimental-global-webcrypto'];

// Later versions of Node have dropped these options.
it.each(TURNED_OFF.filter((option) => process.allowedNodeEnvironmentFlags.has(option)))(
  'site under %s is refused with a remedy',
  async (option) => {
    const command = [option, packageFile('dist/bin/spec-matrix.cjs'), 'site'];
    const cwd = (await wireProject()).root;
    const { status, stderr } = spawnSync(process.execPath, command, { cwd, encoding: 'utf8' });
    expect([status, stderr]).toEqual([2, expect.stringContaining(option)]);
  },
);
