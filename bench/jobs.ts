import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE_FOLDER } from '../src/files/cache.js';
import { corpus, longPage } from './inputs.js';
import type { Job } from './measure.js';
import { mappedProject, requirementsIn } from './project.js';

/** Ten times the input may take this many times as long. */
const GROWTH = 12;

const SIZES = [
  { copies: 1, label: '733', rounds: 9 },
  { copies: 10, label: '7,330', rounds: 3, megabytes: 300 },
  { copies: 100, label: '73,300', rounds: 1 },
];

type Task = Pick<Job, 'args' | 'prepare' | 'status'> & { cwd?: string };

const remove = (cwd: string, ...paths: string[]): void =>
  paths.forEach((path) => rmSync(join(cwd, path), { recursive: true, force: true }));

/** One job at each size, with the budgets of the first sizes. A project is set up only when its turn comes. */
function* atEachSize(scratch: string, name: string, budgets: number[], task: (cwd: string) => Task): Generator<Job> {
  let smaller: Job | undefined;
  for (const [at, { copies, label, ...limits }] of SIZES.entries()) {
    if (process.argv.includes('--quick') && copies > 10) return;
    const cwd = mappedProject(scratch, copies);
    const scales = smaller && { from: smaller, atMost: GROWTH };
    yield (smaller = { name: `${name}, ${label}`, cwd, budget: budgets[at], scales, ...limits, ...task(cwd) });
  }
}

/** An upgrade changes its project, so each round has a new copy. The bench's tests cover none of what it brings. */
function upgrade(project: string): Task {
  const cwd = `${project}-upgraded`;
  const prepare = (): void => {
    remove(cwd, '.');
    cpSync(project, cwd, { recursive: true, filter: (path) => !path.endsWith('matrix-site') });
  };
  return { cwd, prepare, args: ['upgrade', 'mcp', '2025-11-25'], status: [0, 1] };
}

export const GROUPS: Record<string, (scratch: string) => Iterable<Job>> = {
  help: (cwd) => [{ name: '--help', args: ['--help'], cwd, budget: 1.5, rounds: 25 }],
  *extract(cwd) {
    const extract = (path: string): string[] => ['extract', '--spec', path, '--json'];
    const exclude = ['--exclude', 'schema.mdx', '--exclude', 'changelog.mdx'];
    const mcp = [...extract(corpus('mcp-2026-07-28')), ...exclude];
    yield { name: 'extract, MCP, cold', args: mcp, cwd, budget: 6, rounds: 15 };
    const page: Job = { name: 'extract, one page of 368 kB', args: extract(longPage(cwd, 1)), cwd, rounds: 5 };
    yield page;
    const scales = { from: page, atMost: 10 };
    yield { name: 'extract, ten times that page', args: extract(longPage(cwd, 10)), cwd, rounds: 3, scales };
    yield* atEachSize(cwd, 'extract, cold', [], (root) => ({
      args: ['extract', '--check'],
      prepare: () => remove(root, CACHE_FOLDER),
    }));
  },
  *check(scratch) {
    yield* atEachSize(scratch, 'check, cold', [25], (cwd) => ({
      args: ['check'],
      prepare: () => remove(cwd, CACHE_FOLDER),
    }));
    yield* atEachSize(scratch, 'check, warm', [3, 6], () => ({ args: ['check'] }));
    yield* atEachSize(scratch, 'check with results', [], () => ({ args: ['check', '--results', 'junit.xml'] }));
  },
  *site(scratch) {
    const site = (cwd: string, ...stale: string[]): Task => ({
      args: ['site'],
      prepare: () => remove(cwd, 'matrix-site', ...stale),
    });
    yield* atEachSize(scratch, 'site, first', [9, 36], (cwd) => site(cwd, `${CACHE_FOLDER}/prose-mcp.cache`));
    yield* atEachSize(scratch, 'site, again', [9, 36], site);
  },
  upgrade: (scratch) => atEachSize(scratch, 'upgrade', [], upgrade),
  suggest: (scratch) =>
    atEachSize(scratch, 'suggest', [], (cwd) => ({ args: ['suggest', requirementsIn(cwd)[0]?.id ?? ''] })),
};
