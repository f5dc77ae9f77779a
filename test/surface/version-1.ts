import { cpSync, readdirSync, statSync, utimesSync } from 'node:fs';
import { packageFile } from '../../src/files/package.js';
import { sandbox } from '../helpers/sandbox.js';

/** A copy of a stored project. Its reports are the newest files, in whatever order they were copied. */
function copyOf(fixture: string): ReturnType<typeof sandbox> {
  const box = sandbox();
  cpSync(packageFile('test/fixtures', fixture), box.root, { recursive: true });
  for (const name of readdirSync(box.path('runs'))) utimesSync(box.path(`runs/${name}`), new Date(), new Date());
  return box;
}

/** The project whose files the first release wrote. */
export const versionOne = () => copyOf('version-1');

/** The project of the second release, with each stored field that the first did not have. */
export const withRevisions = () => copyOf('version-1-revisions');

/** The first, as if its tests had had a body when they ran. Empty ones fail the check. */
export function withBodies(): ReturnType<typeof versionOne> {
  const box = versionOne();
  const file = 'checks/wire.js';
  const { atime, mtime } = statSync(box.path(file));
  box.write({ [file]: box.read(file).replaceAll('() => {}', '() => check()') });
  utimesSync(box.path(file), atime, mtime);
  return box;
}
