import { execFileSync, execSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { CACHE_FOLDER } from '../src/files/cache.js';
import { packageFile } from '../src/files/package.js';
import { runCommand, summarise, type Summary, type Usage } from './measure.js';
import { writeProject } from './project.js';

/** The release that this build is compared with. */
const RELEASE = '2ae6da7';
const COMMAND = 'dist/bin/spec-matrix.cjs';
const SITE_FOLDER = 'matrix-site';
const MAX_MEGABYTES = 300;

interface Job {
  command: 'check' | 'site';
  /** Cold is without the cache, as in CI. */
  cache: 'cold' | 'warm';
  size: number;
  /** The most that it may take, as a share of the release's time. */
  bound: number;
  rounds: number;
}

const JOBS: Job[] = [
  { command: 'check', cache: 'cold', size: 733, bound: 0.7, rounds: 15 },
  { command: 'check', cache: 'cold', size: 7330, bound: 0.55, rounds: 12 },
  { command: 'site', cache: 'cold', size: 733, bound: 0.85, rounds: 15 },
  { command: 'site', cache: 'cold', size: 7330, bound: 0.85, rounds: 6 },
  { command: 'check', cache: 'warm', size: 733, bound: 1, rounds: 21 },
  { command: 'check', cache: 'warm', size: 7330, bound: 1, rounds: 15 },
  { command: 'site', cache: 'warm', size: 733, bound: 1, rounds: 30 },
  { command: 'site', cache: 'warm', size: 7330, bound: 1, rounds: 12 },
];

interface Options {
  release?: string;
  keep?: string;
  quick?: boolean;
}

const program = new Command('npm run bench --')
  .description(`Times this build beside the release ${RELEASE}, and exits with 1 if a bound is missed.`)
  .argument('[commands...]', 'time only these: check, site')
  .option('--release <folder>', 'a checkout of the release that is already built')
  .option('--keep <folder>', 'write the projects to this new folder, and leave them there')
  .option('--quick', 'run a third of the rounds')
  .parse();
const options = program.opts<Options>();

function buildRelease(folder: string): string {
  console.error(`Building ${RELEASE}. To skip this, name a built checkout with --release.`);
  mkdirSync(folder);
  execFileSync('git', ['archive', '--output', join(folder, 'release.tar'), RELEASE], { cwd: packageFile() });
  execFileSync('tar', ['-xf', 'release.tar'], { cwd: folder });
  // Its `prepare` script builds it.
  execSync('npm ci --no-audit --no-fund --prefer-offline', { cwd: folder, stdio: ['ignore', 'ignore', 'inherit'] });
  return folder;
}

/** Runs the builds in turn, so that a machine whose speed drifts slows both alike. */
function measure({ command, cache, size, rounds }: Job, folder: string, release: string): Summary {
  const runner = (name: string, build: string): (() => Usage) => {
    const [root, executable] = [join(folder, `${name}-${size}`), resolve(build, COMMAND)];
    if (!existsSync(root)) writeProject(root, size, executable);
    if (cache === 'warm') runCommand(executable, [command], root);
    return () => {
      for (const stale of cache === 'cold' ? [SITE_FOLDER, CACHE_FOLDER] : [SITE_FOLDER])
        rmSync(join(root, stale), { recursive: true, force: true });
      return runCommand(executable, [command], root);
    };
  };
  const [runOld, runNew] = [runner('old', release), runner('new', packageFile())];
  const length = options.quick ? Math.ceil(rounds / 3) : rounds;
  return summarise(Array.from({ length }, () => ({ before: runOld(), now: runNew() })));
}

function printRow(...cells: string[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

function printResult({ command, cache, size, bound }: Job, summary: Summary): void {
  const { beforeMilliseconds, milliseconds, ratio, cpuRatio, megabytes } = summary;
  const mark = (text: string, holds: boolean): string => {
    if (!holds) process.exitCode = 1;
    return holds ? text : `**${text}, missed**`;
  };
  printRow(
    `\`${command}\`, ${cache}`,
    size.toLocaleString('en'),
    beforeMilliseconds.toFixed(0),
    milliseconds.toFixed(0),
    mark(ratio.toFixed(2), ratio <= bound),
    bound.toFixed(2),
    cpuRatio.toFixed(2),
    mark(megabytes.toFixed(0), megabytes <= MAX_MEGABYTES),
  );
}

const unknown = program.args.find((name) => !JOBS.some(({ command }) => command === name));
if (unknown) program.error(`error: "${unknown}" is not timed. Name check or site.`);
if (options.release && !existsSync(join(options.release, COMMAND)))
  program.error(`error: ${options.release} has no ${COMMAND}. Run \`npm ci\` there.`);
if (options.keep && existsSync(options.keep)) program.error(`error: ${options.keep} exists. Name a new folder.`);

const scratch = mkdtempSync(join(tmpdir(), 'spec-matrix-bench-'));
try {
  const release = options.release ?? buildRelease(join(scratch, 'release'));
  const headings = ['Job', 'Requirements', 'Release, ms', 'Now, ms', 'Ratio', 'Bound', 'Ratio of CPU time', 'Peak MB'];
  printRow(...headings);
  printRow(...headings.map((_, at) => (at === 0 ? '---' : '--:')));
  for (const job of JOBS.filter(({ command }) => program.args.length === 0 || program.args.includes(command)))
    printResult(job, measure(job, options.keep ?? scratch, release));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
