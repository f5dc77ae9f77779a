import { execFileSync } from 'node:child_process';

const SETTINGS = ['user.name=Test', 'user.email=test@example.com', 'core.autocrlf=false', 'commit.gpgsign=false'];

/** Runs git with an identity and settings of its own, so that the developer's do not matter. */
export function git(cwd, args, input?) {
  const settings = SETTINGS.flatMap((setting) => ['-c', setting]);
  return execFileSync('git', [...settings, ...args], { cwd, input, encoding: 'utf8', stdio: 'pipe' }).trim();
}

/** Makes the folder a repository whose branch `main` holds all that is in it. Returns the commit. */
export function commitAll(cwd) {
  git(cwd, ['init', '-q', '-b', 'main']);
  git(cwd, ['add', '-A']);
  git(cwd, ['commit', '-q', '-m', 'All']);
  return git(cwd, ['rev-parse', 'HEAD']);
}
