import { execFileSync } from 'node:child_process';
import { chmodSync, lstatSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeAtomically } from '../../src/files/write.js';
import { sandbox } from '../helpers/sandbox.js';

const onPosix = test.skipIf(process.platform === 'win32');

onPosix('a file is replaced behind its link, and keeps a mode that the umask would narrow', () => {
  const box = sandbox({ real: 'old' });
  chmodSync(box.path('real'), 0o666);
  symlinkSync('real', box.path('link'));
  writeAtomically(box.path('link'), 'new');
  expect([box.read('real'), statSync(box.path('real')).mode & 0o777]).toEqual(['new', 0o666]);
  expect(lstatSync(box.path('link')).isSymbolicLink()).toBe(true);
});

onPosix('a pipe is neither read nor replaced', () => {
  const box = sandbox();
  execFileSync('mkfifo', [box.path('pipe')]);
  expect(() => writeAtomically(box.path('pipe'), 'new')).toThrow('This is a pipe or a device.');
  expect(statSync(box.path('pipe')).isFIFO()).toBe(true);
});

test('a file with the longest name that a disk allows is written', () => {
  const [box, name] = [sandbox(), 'a'.repeat(255)];
  writeAtomically(box.path(name), 'new');
  expect(box.read(name)).toBe('new');
});
