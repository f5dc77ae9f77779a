import { posix } from 'node:path';
import type { Snapshot } from './snapshot.js';

/** Where a path of the repository leads once its links are followed; nowhere if they leave it or form a loop. */
export type FollowLinks = (path: string) => string | undefined;

const MOST_LINKS = 40;

export async function linkFollower({ entries, read }: Snapshot): Promise<FollowLinks> {
  const links = [...entries].filter(([, { kind }]) => kind === 'link');
  const blobs = await read(links.map(([, { id }]) => id));
  const targets = new Map(links.map(([path, { id }]) => [path, String(blobs.get(id))]));
  return (path) => {
    const rest = path.split('/');
    let reached = '.';
    let followed = 0;
    for (let part = rest.shift(); part !== undefined; part = rest.shift()) {
      const next = posix.join(reached, part);
      if (next === '..') return undefined;
      const target = targets.get(next);
      if (target === undefined) reached = next;
      else if (/^([/\\]|[a-z]:)/i.test(target) || ++followed > MOST_LINKS) return undefined;
      else rest.unshift(...target.split('/'));
    }
    return reached;
  };
}
