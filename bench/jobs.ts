import { corpus, longPage } from './inputs.js';
import type { Job } from './measure.js';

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
};
