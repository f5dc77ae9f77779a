// Generates a runner's project with one fault in it, runs the real runner, and asks `check` what passed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { runIn } from '../helpers/sandbox.js';

export interface Fault {
  /** The place in the project's source, and the one line that goes there. */
  at: string;
  code: string;
  /** The tests that must not pass, as keys of `Runner.tests`. */
  scope: string[];
  /** The tests that the fault keeps from running. Only another run may pass them. */
  unreached?: string[];
  /** The bystanders that must still pass. By default, all that are outside the scope. */
  spares?: string[];
}

export interface Format {
  /** The report's file name, in `reports/`. */
  file: string;
  /** Matches whatever this format writes about a failure. */
  failure: RegExp;
  /** Blind spots: faults after which the report is that of a clean run. */
  blind?: string[];
  /** Faults after which the report only skips or omits tests, as a shard's does. Another run may pass them. */
  silent?: string[];
  /** Faults after which the report does not clear the bystanders, since it does not say where the fault was. */
  vague?: string[];
}

export interface Command {
  /** A line for `sh`, as a user would type it. */
  line: string;
  formats: Record<string, Format>;
}

export interface Runner {
  name: string;
  /** Fails unless the runner is installed. */
  version: string;
  /** `at(place)` is the fault's code where it belongs, and empty elsewhere, so that no line moves. */
  files: (at: (place: string) => string) => Record<string, string>;
  /** Test references, by a short key. */
  tests: Record<string, string>;
  /** The tests in other files or packages than the faulty one. */
  bystanders: string[];
  /** The first format of the first command is the one that the manual recommends. */
  commands: Command[];
  /** That format again, with the flags or set-up that fix its blind spots. It runs only with those faults. */
  strict?: Command;
  faults: Record<string, Fault>;
}

export const CLEAN = 'clean';

/** A test that creates this file waits until it is gone. The whole run is killed meanwhile, as CI kills a job. */
export const STALLED = 'stalled';

export const JUNIT_FAILURE = /<(failure|error)\b|\b(failures|errors)="[1-9]/;
export const TAP_FAILURE = /^\s*not ok\b|^Bail out!|^# Error/m;

const TOOLS = join(import.meta.dirname, 'tools/node_modules');
const RUN_TIMEOUT = 180_000;

const kept = process.env.SPEC_MATRIX_KEEP_RUNS;
if (kept) fs.mkdirSync(kept, { recursive: true });
const root = fs.realpathSync(kept ? resolve(kept) : fs.mkdtempSync(join(tmpdir(), 'spec-matrix-runners-')));

// The runners must not see that they run within Vitest, npm or CI.
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^(HOME|TMPDIR|(CARGO|RUSTUP)_HOME|GOCACHE|GOROOT)$/.test(name)),
  ),
  PATH: process.env.PATH,
  JS: join(TOOLS, '.bin'),
  CARGO_NET_OFFLINE: 'true',
  CGO_ENABLED: '0',
  GOPROXY: 'off',
  GOTOOLCHAIN: 'local',
};

function write(dir, files) {
  for (const [file, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(dir, file)), { recursive: true });
    fs.writeFileSync(join(dir, file), text);
  }
}

/** Runs a line in a process group of its own, and returns it with its output and exit status. */
async function shell(cwd, line) {
  const child = spawn('sh', ['-c', line], { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const deadline = Date.now() + RUN_TIMEOUT;
  let hung = false;
  const watch = setInterval(() => {
    hung = Date.now() > deadline;
    if (!hung && !fs.existsSync(join(cwd, STALLED))) return;
    clearInterval(watch);
    process.kill(-child.pid, 'SIGKILL');
    fs.rmSync(join(cwd, STALLED), { force: true });
  }, 50);
  const [code, signal] = await once(child, 'close').finally(() => clearInterval(watch));
  const log = `$ ${line}\n${output}\nexit: ${signal ?? code}\n`;
  if (hung) throw new Error(`The runner did not end.\n${log}`);
  return { ok: code === 0, log };
}

export async function requireInstalled({ name, version }: Runner) {
  const { ok, log } = await shell(root, version);
  if (!ok) throw new Error(`${name} is not installed. See "Test suites" in CONTRIBUTING.md.\n${log}`);
}

/** The command whose first format must show this fault. */
export function recommendedFor({ commands: [first], strict }: Runner, fault: string) {
  const [{ blind }] = Object.values(first.formats);
  return strict && (fault === CLEAN || blind?.includes(fault)) ? strict : first;
}

export const commandsFor = (runner: Runner, fault: string) => [
  ...new Set([...runner.commands, recommendedFor(runner, fault)]),
];

/** Gives each test one requirement, and returns their ids by the tests' keys. */
async function citeTests(dir, tests) {
  const keys = Object.keys(tests);
  write(dir, {
    'toy/rules.md': keys.map((key) => `A hub MUST do task ${key}.\n\n`).join(''),
    'spec-matrix.json5': JSON.stringify({ version: 1, specs: { toy: { dir: 'toy' } } }),
  });
  const { requirements } = (await runIn(dir, ['extract', '--json'])).json;
  const ids = Object.fromEntries(keys.map((key, at) => [key, requirements[at].id]));
  const entries = Object.fromEntries(keys.map((key) => [ids[key], { tests: [tests[key]] }]));
  write(dir, { 'requirements/toy.mapping.json5': JSON.stringify({ version: 1, requirements: entries }, null, 2) });
  return ids;
}

/** Runs the project with this fault. The reports of `clean`, an earlier run, are copied to `reports/clean/`. */
export async function runProject(runner: Runner, name: string, clean?) {
  const fault = runner.faults[name];
  const dir = join(root, runner.name, name);
  // A kept run is replaced, and nothing else is.
  if (fs.existsSync(join(dir, 'toy/rules.md'))) fs.rmSync(dir, { recursive: true });
  fs.mkdirSync(dirname(dir), { recursive: true });
  fs.mkdirSync(dir);
  fs.mkdirSync(join(dir, 'reports'));

  const files = runner.files((place) => (place === fault?.at ? fault.code : ''));
  if (fault && !Object.values(files).some((text) => text.includes(fault.code)))
    throw new Error(`The project of ${runner.name} has no place "${fault.at}".`);
  write(dir, files);
  const ids = await citeTests(dir, runner.tests);

  if ('package.json' in files) fs.symlinkSync(TOOLS, join(dir, 'node_modules'));
  const runs = [];
  for (const { line } of commandsFor(runner, name)) runs.push(await shell(dir, line));
  for (const built of ['node_modules', 'target']) fs.rmSync(join(dir, built), { recursive: true, force: true });
  const log = runs.map((run) => run.log).join('\n');
  write(dir, { 'run.log': log });

  for (const file of clean ? fs.readdirSync(join(clean.dir, 'reports')) : [])
    write(dir, { [`reports/clean/${file}`]: clean.report(file).replaceAll(clean.dir, dir) });

  return {
    dir,
    log,
    ok: runs.every((run) => run.ok),
    /** The text of a report, or nothing if the runner wrote none. */
    report: (file) =>
      fs.existsSync(join(dir, 'reports', file)) ? fs.readFileSync(join(dir, 'reports', file), 'utf8') : undefined,
    /** The keys of the tests that pass by these `--results`. None does if they are refused. */
    async check(...results) {
      const { json } = await runIn(dir, ['check', '--json', ...results.flatMap((glob) => ['--results', glob])]);
      if (json.error) {
        // Only a refusal of the report counts: any other error would make every fault look caught.
        if (!JSON.stringify(json.error).includes('reports/')) throw new Error(JSON.stringify(json.error));
        return { passed: [], refusal: json.error.message };
      }
      const passed = Object.keys(ids).filter((key) => {
        const { verdict, tests } = json.requirements.find(({ id }) => id === ids[key]);
        if (!tests[0]?.file) throw new Error(`The test was not found in the source: ${runner.tests[key]}`);
        return verdict === 'passed' || verdict === 'flaky';
      });
      return { passed, findings: json.findings };
    },
  };
}

export function removeProjects() {
  if (!kept) fs.rmSync(root, { recursive: true, force: true });
}
