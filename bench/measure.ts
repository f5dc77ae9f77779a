import { spawnSync } from 'node:child_process';
import { packageFile } from '../src/files/package.js';

export interface Job {
  name: string;
  /** What follows `spec-matrix`. */
  args: string[];
  cwd: string;
  /** Runs before each timing, and is not timed. */
  prepare?: () => void;
  /** The most that it may take, as a multiple of an empty Node process. */
  budget?: number;
  /** Another job, and the multiple of its time that this one may take. */
  scales?: { from: Job; atMost: number };
  /** The most memory that it may take. */
  megabytes?: number;
  /** The exit statuses of a good run, where findings are one. */
  status?: number[];
  rounds: number;
}

export interface Timing {
  milliseconds: number;
  /** The empty process, timed in turn with the job. */
  empty: number;
  megabytes: number;
}

const COMMAND = packageFile('dist/bin/spec-matrix.cjs');

const REPORT_MEMORY = `process.on('exit', () => require('fs').writeSync(3, String(process.resourceUsage().maxRSS)));
process.argv.splice(1, 0, ${JSON.stringify(COMMAND)}); require(process.argv[1]);`;

function run(args: string[], cwd: string, good = [0]): { milliseconds: number; extra: string } {
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, args, { cwd, stdio: ['ignore', 'ignore', 'pipe', 'pipe'] });
  if (!good.includes(status ?? -1))
    throw new Error(`${args.join(' ')} ended with ${status} in ${cwd}:\n${String(output[2])}`);
  return { milliseconds: performance.now() - start, extra: String(output[3]) };
}

export function runCommand(cwd: string, ...args: string[]): void {
  run([COMMAND, ...args], cwd);
}

/** The least wall time of several rounds, since all that disturbs a timing makes it longer. */
export function measure({ args, cwd, prepare, rounds, status }: Job): Timing {
  prepare?.();
  const megabytes = Number(run(['-e', REPORT_MEMORY, '--', ...args], cwd, status).extra) / 1024;
  const timing = { milliseconds: Infinity, empty: Infinity, megabytes };
  for (let round = 0; round < rounds; round++) {
    prepare?.();
    for (let empty = 0; empty < 3; empty++) timing.empty = Math.min(timing.empty, run(['-e', '0'], cwd).milliseconds);
    timing.milliseconds = Math.min(timing.milliseconds, run([COMMAND, ...args], cwd, status).milliseconds);
  }
  return timing;
}
