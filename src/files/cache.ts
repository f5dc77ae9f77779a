import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from './hash.js';
import { buildId } from './package.js';
import { writeAtomically } from './write.js';

export const CACHE_FOLDER = '.spec-matrix';

/** Named slots of JSON. `key` must cover every input of the value: under any other key a slot reads as empty. */
export interface Cache {
  read<Value>(slot: string, key: string): Value | undefined;
  write(slot: string, key: string, value: unknown): void;
}

const SEAL_LENGTH = 64;

/** A slot starts with a hash of the build, the key and the content, so a stale or damaged one is only a miss. */
function seal(key: string, content: Buffer): string {
  return sha256(`${buildId()}\n${key}\n${sha256(content)}`);
}

export function openCache(root: string): Cache {
  const folder = join(root, CACHE_FOLDER);
  return {
    read<Value>(slot: string, key: string): Value | undefined {
      try {
        const bytes = readFileSync(join(folder, `${slot}.cache`));
        const content = bytes.subarray(SEAL_LENGTH);
        if (bytes.toString('latin1', 0, SEAL_LENGTH) !== seal(key, content)) return undefined;
        return JSON.parse(content.toString()) as Value;
      } catch {
        return undefined;
      }
    },
    write(slot, key, value) {
      const content = Buffer.from(JSON.stringify(value));
      try {
        writeAtomically(join(folder, '.gitignore'), '*\n');
        writeAtomically(join(folder, `${slot}.cache`), Buffer.concat([Buffer.from(seal(key, content)), content]));
      } catch {
        // A read-only checkout works without a cache.
      }
    },
  };
}

/** The slot's value, made and stored first if it is missing. */
export async function cached<Value>(
  cache: Cache,
  slot: string,
  key: string,
  make: () => Value | Promise<Value>,
): Promise<Value> {
  const known = cache.read<Value>(slot, key);
  if (known !== undefined) return known;
  const value = await make();
  cache.write(slot, key, value);
  return value;
}
