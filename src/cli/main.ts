import { isatty } from 'node:tty';
import type { Io } from './io.js';
import { runProgram, type Executable } from './program.js';

/** A reader such as `head` may close the pipe early. The command still finishes, and keeps its exit status. */
function writerTo(name: 'stdout' | 'stderr'): (text: string) => void {
  let guarded = false;
  return (text) => {
    const stream = process[name];
    if (!guarded) {
      guarded = true;
      stream.on('error', (error: NodeJS.ErrnoException) => {
        if (error.code !== 'EPIPE') process.exit(2);
      });
    }
    stream.write(text);
  };
}

export function main(executable: Executable): void {
  const { env } = process;
  const capable = isatty(1) && env.TERM !== 'dumb';
  const io: Io = {
    cwd: process.cwd(),
    env,
    stdout: writerTo('stdout'),
    stderr: writerTo('stderr'),
    colour: env.FORCE_COLOR ? env.FORCE_COLOR !== '0' : capable && !env.NO_COLOR,
    terminal: capable && isatty(0) && isatty(2) ? { input: process.stdin, output: process.stderr } : undefined,
  };
  void runProgram(executable, process.argv.slice(2), io).then((status) => {
    process.exitCode = status;
  });
}
