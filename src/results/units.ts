import { join, posix } from 'node:path';
import { readTextIfExists } from '../files/read.js';
import type { Test } from '../model/test.js';
import type { Unit } from './names/naming.js';

const MANIFESTS: Record<string, [file: string, name: RegExp] | undefined> = {
  go: ['go.mod', /^module\s+"?([^\s"]+)/m],
  rust: ['Cargo.toml', /^\[package\]$(?:\n(?!\[).*)*?\nname\s*=\s*["']([^"']+)/m],
};

/** The module or crate of each Go and Rust test file. Runners name that, and not the file. */
export function readUnits(root: string, tests: Test[]): Map<string, Unit> {
  const names = new Map<string, string | undefined>();
  const units = new Map<string, Unit>();
  for (const [file, language] of new Map(tests.map((test) => [test.file, test.language]))) {
    const [manifest, pattern] = MANIFESTS[language] ?? [];
    if (!manifest || !pattern) continue;
    for (let folder = file; folder !== '.' && !units.has(file);) {
      folder = posix.dirname(folder);
      const path = posix.join(folder, manifest);
      if (!names.has(path))
        names.set(path, pattern.exec(readTextIfExists(join(root, path), path)?.replaceAll('\r', '') ?? '')?.[1]);
      const name = names.get(path);
      if (name) units.set(file, { name, path: posix.relative(folder, file) });
    }
  }
  return units;
}
