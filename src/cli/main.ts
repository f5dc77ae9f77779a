import { fstatSync, writeSync } from 'node:fs';
import { pause } from '../files/write.js';
import type { Io } from '../report/terminal/io.js';
import { runProgram, type Executable } from './program.js';

// Node's standard streams take a tenth of a start-up to load, so they are touched only for a terminal.
const STREAMS = ['stdin', 'stdout', 'stderr'] as const;
type Descriptor = 0 | 1 | 2;

function isTerminal(descriptor: Descriptor): boolean {
  try {
    return fstatSync(descriptor).isCharacterDevice() && process[STREAMS[descriptor]].isTTY === true;
  } catch {
    return false;
  }
}

/** A reader such as `head` may close the pipe early. The command still finishes, and keeps its exit status. */
function writeAll(descriptor: 1 | 2, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length;) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EPIPE' || code === 'EOF') return;
      if (code !== 'EAGAIN') {
        const cause = code === 'ENOSPC' || code === 'EDQUOT' ? 'the disk is full' : `the system reports ${code}`;
        if (descriptor === 1) writeAll(2, `error: Cannot write the output: ${cause}.\n`);
        process.exit(2);
      }
      pause(1);
    }
  }
}

function writerTo(descriptor: 1 | 2): (text: string) => void {
  if (!isTerminal(descriptor)) return (text) => writeAll(descriptor, text);
  return (text) => void process[STREAMS[descriptor]].write(text);
}

export function main(executable: Executable): void {
  const { env } = process;
  const capable = isTerminal(1) && env.TERM !== 'dumb';
  const io: Io = {
    cwd: process.cwd(),
    env,
    stdout: writerTo(1),
    stderr: writerTo(2),
    colour: env.FORCE_COLOR ? env.FORCE_COLOR !== '0' : capable && !env.NO_COLOR,
    terminal: capable && isTerminal(0) && isTerminal(2) ? { input: process.stdin, output: process.stderr } : undefined,
  };
  void runProgram(executable, process.argv.slice(2), io).then((status) => {
    process.exitCode = status;
  });
}
