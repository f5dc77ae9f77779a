import { join, posix } from 'node:path';
import { parse } from 'smol-toml';
import { globSync } from 'tinyglobby';
import { readTextIfExists } from '../files/read.js';
import { addTo } from '../model/collections.js';
import { InputError } from '../model/input-error.js';
import type { Test } from '../model/test.js';
import { fieldsOf, listOf, textOf, type Fields } from './formats/json.js';
import type { RustTarget, Unit } from './names/naming.js';

type Manifest = Omit<Unit, 'path'>;

const USUAL_FOLDERS = { bin: 'src/bin', test: 'tests', bench: 'benches', example: 'examples' } as const;
const MOUNT = /\bpath\s*=\s*"([^"\n]+\.rs)"[^;{]{0,400}?\bmod\s+(?:r#)?(\w+)\s*;/g;

function goModule(text: string): Manifest | undefined {
  const name = /^module\s+"?([^\s"]+)/m.exec(text)?.[1];
  return name === undefined ? undefined : { name };
}

function readToml(text: string, file: string): Fields {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    const remedy = 'Fix it, so that the results of its crate can be matched to their tests.';
    throw new InputError('This manifest is not valid TOML.', { file, line: (error as { line?: number }).line, remedy });
  }
}

function mountsIn(root: string, folder: string): Unit['mounts'] {
  const mounts: Unit['mounts'] = new Map();
  for (const from of globSync('**/*.rs', { cwd: join(root, folder), ignore: ['**/target/**', '**/node_modules/**'] })) {
    const file = posix.join(folder, from);
    for (const [, path = '', name = ''] of readTextIfExists(join(root, file), file)?.matchAll(MOUNT) ?? [])
      addTo(mounts, posix.join(posix.dirname(from), path), { from, name });
  }
  return mounts;
}

function rustCrate(text: string, file: string, root: string): Manifest | undefined {
  const manifest = readToml(text, file);
  const name = textOf(fieldsOf(manifest.package).name);
  if (name === undefined) return undefined;
  const lib = fieldsOf(manifest.lib);
  const targets: RustTarget[] = [
    { kind: 'lib', name: textOf(lib.name) ?? name, path: posix.normalize(textOf(lib.path) ?? 'src/lib.rs') },
  ];
  for (const kind of ['bin', 'test', 'bench', 'example'] as const) {
    for (const target of listOf(manifest[kind]).map(fieldsOf)) {
      const own = textOf(target.name) ?? name;
      const path = textOf(target.path) ?? `${USUAL_FOLDERS[kind]}/${own}.rs`;
      targets.push({ kind, name: own, path: posix.normalize(path) });
    }
  }
  return { name, targets, mounts: mountsIn(root, posix.dirname(file)) };
}

const MANIFESTS: Record<string, [file: string, read: typeof rustCrate] | undefined> = {
  go: ['go.mod', goModule],
  rust: ['Cargo.toml', rustCrate],
};

/** The module or crate of each Go and Rust test file. Runners name that, and not the file. */
export function readUnits(root: string, tests: Test[]): Map<string, Unit> {
  const manifests = new Map<string, Manifest | undefined>();
  const units = new Map<string, Unit>();
  for (const [file, language] of new Map(tests.map((test) => [test.file, test.language]))) {
    const [name, read] = MANIFESTS[language] ?? [];
    if (!name || !read) continue;
    for (let folder = file; folder !== '.' && !units.has(file);) {
      folder = posix.dirname(folder);
      const path = posix.join(folder, name);
      if (!manifests.has(path)) manifests.set(path, read(readTextIfExists(join(root, path), path) ?? '', path, root));
      const manifest = manifests.get(path);
      if (manifest) units.set(file, { ...manifest, path: posix.relative(folder, file) });
    }
  }
  return units;
}
