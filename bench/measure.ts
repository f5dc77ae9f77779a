import { spawnSync } from 'node:child_process';

export interface Usage {
  /** By the clock. */
  milliseconds: number;
  /** User and system time of all threads. */
  cpuMilliseconds: number;
  megabytes: number;
}

/** Starts the command that is its first argument, and writes what the process used to descriptor 3. */
const REPORT_USAGE = `process.on('exit', () => require('fs').writeSync(3, JSON.stringify(process.resourceUsage())));
require(process.argv[1]);`;

/** Runs a built `spec-matrix` in a process of its own. It must succeed. */
export function runCommand(command: string, args: string[], cwd: string): Usage {
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, ['-e', REPORT_USAGE, '--', command, ...args], {
    cwd,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    encoding: 'utf8',
  });
  const milliseconds = performance.now() - start;
  const [, stdout, stderr, usage] = output;
  if (status !== 0) throw new Error(`${args.join(' ')} ended with ${status} in ${cwd}:\n${stdout}${stderr}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(usage ?? '') as NodeJS.ResourceUsage;
  return { milliseconds, cpuMilliseconds: (userCPUTime + systemCPUTime) / 1000, megabytes: maxRSS / 1024 };
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

/** A run of the release, and the run of this build just after it. */
export interface Round {
  before: Usage;
  now: Usage;
}

export interface Summary {
  beforeMilliseconds: number;
  milliseconds: number;
  ratio: number;
  cpuRatio: number;
  megabytes: number;
}

/** Ratios are taken within each round, since a shared machine's speed changes by a third from one minute to the next. */
export function summarise(rounds: Round[]): Summary {
  return {
    beforeMilliseconds: median(rounds.map(({ before }) => before.milliseconds)),
    milliseconds: median(rounds.map(({ now }) => now.milliseconds)),
    ratio: median(rounds.map(({ before, now }) => now.milliseconds / before.milliseconds)),
    cpuRatio: median(rounds.map(({ before, now }) => now.cpuMilliseconds / before.cpuMilliseconds)),
    megabytes: Math.max(...rounds.map(({ now }) => now.megabytes)),
  };
}
