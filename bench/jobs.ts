import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE_FOLDER } from '../src/files/cache.js';
import { corpus, longPage } from './inputs.js';
import type { Job } from './measure.js';
import { mappedProject } from './project.js';

/** Each is made only when its group is chosen, since some take long to set up. */
export const GROUPS: Record<string, (scratch: string) => Job[]> = {
  help: (cwd) => [{ name: '--help', args: ['--help'], cwd, budget: 1.5, rounds: 25 }],
  extract(cwd) {
    const extract = (path: string): string[] => ['extract', '--spec', path, '--json'];
    const exclude = ['--exclude', 'schema.mdx', '--exclude', 'changelog.mdx'];
    const page: Job = { name: 'extract, one page of 368 kB', args: extract(longPage(cwd, 1)), cwd };
    return [
      {
        name: 'extract, MCP, cold',
        args: [...extract(corpus('mcp-2026-07-28')), ...exclude],
        cwd,
        budget: 6,
        rounds: 15,
      },
      page,
      {
        name: 'extract, ten times that page',
        args: extract(longPage(cwd, 10)),
        cwd,
        rounds: 3,
        scales: { from: page, atMost: 10 },
      },
    ];
  },
  check(scratch) {
    const [small, large] = [mappedProject(scratch, 1), mappedProject(scratch, 10)];
    const forget = (): void => rmSync(join(small, CACHE_FOLDER), { recursive: true, force: true });
    return [
      {
        name: 'check, cold, 733 against 4,000 tests',
        args: ['check'],
        cwd: small,
        prepare: forget,
        budget: 25,
        rounds: 3,
      },
      { name: 'check, warm, 733', args: ['check'], cwd: small, budget: 3 },
      { name: 'check, warm, 7,330', args: ['check'], cwd: large, budget: 6 },
      { name: 'check, warm, 733 with 4,000 results', args: ['check', '--results', 'junit.xml'], cwd: small },
    ];
  },
  site: (scratch) =>
    [1, 10].flatMap((copies): Job[] => {
      const cwd = mappedProject(scratch, copies);
      const [size, budget] = copies === 1 ? ['733', 9] : ['7,330', 36];
      const remove = (...paths: string[]): void =>
        paths.forEach((path) => rmSync(join(cwd, path), { recursive: true, force: true }));
      return [
        {
          name: `site, ${size}, pages not yet cached`,
          args: ['site'],
          cwd,
          rounds: 5,
          prepare: () => remove('matrix-site', `${CACHE_FOLDER}/prose-mcp.cache`),
        },
        { name: `site, ${size}, warm`, args: ['site'], cwd, budget, rounds: 5, prepare: () => remove('matrix-site') },
      ];
    }),
};
