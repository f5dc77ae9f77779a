import { existsSync, lstatSync, readdirSync, realpathSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as v from 'valibot';
import { fields, parseDataFile } from '../../files/data-file.js';
import { sha256 } from '../../files/hash.js';
import { normaliseLineEnds, readBytes, readTextIfExists } from '../../files/read.js';
import { explainSystemError } from '../../files/system-error.js';
import { formatJson, writeAtomically } from '../../files/write.js';
import { InputError } from '../../model/input-error.js';
import { SITE_MANIFEST_FILE } from '../../project/layout.js';

const manifestSchema = fields({
  version: v.literal(1),
  files: v.array(
    fields({
      file: v.pipe(
        v.string(),
        v.check((file) => !/^\/|[\\:]|(^|\/)\.{0,2}(\/|$)/.test(file), 'Name a file inside the folder of the site.'),
      ),
      sha256: v.string(),
    }),
  ),
});

type OwnFile = v.InferOutput<typeof manifestSchema>['files'][number];

/** A site that is kept in git may be checked out with other line ends. */
const fingerprint = (bytes: Buffer): string =>
  sha256(bytes.includes('\r') ? normaliseLineEnds(bytes.toString()) : bytes);

function readManifest(path: string): OwnFile[] {
  try {
    const text = readTextIfExists(path);
    return text === undefined ? [] : parseDataFile(text, path, manifestSchema).files;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const remedy = 'Restore it, or delete it together with the pages of the old site.';
    throw new InputError(`The list of the site's files is unreadable. ${error.message}`, { ...error, remedy });
  }
}

/** Whether the file is exactly as a build wrote it. One that was edited, or is behind a link, is someone else's. */
function isOwn(root: string, file: string, known: OwnFile[]): boolean {
  const path = join(root, file);
  if (!existsSync(path) || realpathSync(path) !== join(realpathSync(root), file) || !statSync(path).isFile()) {
    return false;
  }
  const hash = fingerprint(readBytes(path));
  return known.some((own) => own.file === file && own.sha256 === hash);
}

function removeWithEmptyFolders(root: string, file: string): void {
  try {
    rmSync(join(root, file));
    for (let up = dirname(file); up !== '.' && readdirSync(join(root, up)).length === 0; up = dirname(up)) {
      rmdirSync(join(root, up));
    }
  } catch (error) {
    throw explainSystemError(error, 'write', join(root, file));
  }
}

/** Makes `files` the site in `folder`. If another's file is in the way, it throws before it changes anything. */
export function replaceOwnFiles(folder: string, files: Map<string, string>): void {
  const root = resolve(folder);
  if (existsSync(root) && !statSync(root).isDirectory()) {
    throw new InputError('The site needs a folder, and this is a file.', { file: root, remedy: 'Choose a folder.' });
  }
  const manifest = join(root, SITE_MANIFEST_FILE);
  const before = readManifest(manifest);
  const after: OwnFile[] = [];
  const changed = new Map<string, Buffer>();
  for (const [file, text] of files) {
    const [path, bytes] = [join(root, file), Buffer.from(text)];
    after.push({ file, sha256: fingerprint(bytes) });
    if (!lstatSync(path, { throwIfNoEntry: false })?.isFile() || !readBytes(path).equals(bytes))
      changed.set(file, bytes);
  }
  const known = [...before, ...after];
  for (const file of changed.keys()) {
    if (!lstatSync(join(root, file), { throwIfNoEntry: false }) || isOwn(root, file, known)) continue;
    throw new InputError('The site would overwrite this file, which spec-matrix did not write or was changed since.', {
      file: join(root, file),
      remedy: 'Move or delete the file, or choose another folder with --out.',
    });
  }
  // While both sets are listed, a build that is cut short leaves no file that the next would take for another's.
  writeAtomically(manifest, formatJson({ version: 1, files: known }));
  for (const [file, bytes] of changed) writeAtomically(join(root, file), bytes);
  for (const { file } of before) if (!files.has(file) && isOwn(root, file, before)) removeWithEmptyFolders(root, file);
  writeAtomically(manifest, formatJson({ version: 1, files: after }));
}
