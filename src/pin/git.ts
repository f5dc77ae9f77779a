import { spawn } from 'node:child_process';
import { errorCode } from '../files/system-error.js';
import { InputError } from '../model/input-error.js';
import { withoutCredentials } from './source.js';

export interface GitOptions {
  /** Added to the environment of this process. */
  env?: Record<string, string | undefined>;
  /** Whether a person is there to type a password. */
  interactive?: boolean;
  onProgress?: (step: string) => void;
}

/** Runs git in one repository, and gives its standard output. */
export type Git = (args: string[], input?: string) => Promise<Buffer>;

/** Git ran and failed. The message is its own, without credentials. */
export class GitFailure extends Error {}

/** A git hook sets these, and they would point our commands at the user's own repository. */
const REPOSITORY_VARIABLE =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|NAMESPACE|QUARANTINE_PATH|(SHALLOW|GRAFT)_FILE|(ALTERNATE_)?OBJECT_DIRECTOR(Y|IES))$/;

const SETTINGS = ['protocol.ext.allow=never', 'gc.auto=0', 'maintenance.auto=false', 'fetch.recurseSubmodules=no'];

function environment({ env, interactive }: GitOptions): NodeJS.ProcessEnv {
  const given = Object.entries({ ...process.env, ...env }).filter(([name]) => !REPOSITORY_VARIABLE.test(name));
  const stall = { GIT_HTTP_LOW_SPEED_LIMIT: '1', GIT_HTTP_LOW_SPEED_TIME: '60' };
  const result: NodeJS.ProcessEnv = { ...stall, ...Object.fromEntries(given) };
  if (interactive) return result;
  // SSH would open the terminal by itself. An askpass that fails stops it, whatever command the user set for SSH.
  const ssh = result.SSH_ASKPASS_REQUIRE === 'force' ? {} : { SSH_ASKPASS_REQUIRE: 'force', SSH_ASKPASS: 'false' };
  return { ...result, ...ssh, GIT_TERMINAL_PROMPT: '0', GCM_INTERACTIVE: 'never' };
}

function summary(stderr: string): string {
  const lines = stderr
    .split(/[\r\n]+/)
    .filter(
      (line) => line.trim() !== '' && !/^(warning|hint):|askpass|^Please make sure|^and the repository/.test(line),
    );
  return withoutCredentials(lines.slice(0, 3).join(' ')).replace(/\b(fatal|error): /g, '');
}

export function gitIn(gitDir: string, options: GitOptions): Git {
  const env = environment(options);
  const common = [`--git-dir=${gitDir}`, ...SETTINGS.flatMap((setting) => ['-c', setting])];
  return (args, input) =>
    new Promise((resolve, reject) => {
      const child = spawn('git', [...common, ...args], { env, windowsHide: true });
      const stdout: Buffer[] = [];
      const stderr: Buffer[] = [];
      child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
      child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
      // When git stops reading early, its exit status says why.
      child.stdin.on('error', () => undefined).end(input);
      child.on('error', (error) => {
        const cause = errorCode(error) === 'ENOENT' ? 'it is not installed, or not on the PATH' : error.message;
        const remedy = 'Install git. `spec-matrix pin --from DIR` works without it.';
        reject(new InputError(`Cannot run git: ${cause}.`, { remedy }));
      });
      child.on('close', (status) => {
        if (status === 0) resolve(Buffer.concat(stdout));
        else reject(new GitFailure(summary(Buffer.concat(stderr).toString())));
      });
    });
}
