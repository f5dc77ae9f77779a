import { spawnSync } from 'node:child_process';

interface GitInput {
  env?: Record<string, string>;
  input?: string;
}

/** The output of git in `cwd`. There is none when git is missing or fails. */
export function gitBytes(cwd: string, args: string[], { env, input }: GitInput = {}): Buffer | undefined {
  const options = { cwd, env: { ...process.env, ...env }, input, maxBuffer: Infinity, windowsHide: true };
  const { status, stdout } = spawnSync('git', args, options);
  return status === 0 ? stdout : undefined;
}

/** The same as text, without its last line end. */
export function gitText(cwd: string, args: string[], given?: GitInput): string | undefined {
  return gitBytes(cwd, args, given)?.toString().trimEnd();
}

export function commitOf(cwd: string, ref: string): string | undefined {
  return /^-|\0/.test(ref) ? undefined : gitText(cwd, ['rev-parse', '--verify', '--quiet', `${ref}^{commit}`]);
}
