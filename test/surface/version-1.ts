import { cpSync } from 'node:fs';
import { packageFile } from '../../src/files/package.js';
import { sandbox } from '../helpers/sandbox.js';

/** A copy of the project whose files the first release wrote. */
export function versionOne() {
  const box = sandbox();
  cpSync(packageFile('test/fixtures/version-1'), box.root, { recursive: true });
  return box;
}
