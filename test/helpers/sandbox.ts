import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { runProgram } from '../../src/cli/program.js';

/** Runs a command line in this process. */
export async function runIn(cwd, argv, { executable = 'spec-matrix', ...io } = {}) {
  const output = { stdout: '', stderr: '' };
  const status = await runProgram(executable, argv, {
    cwd,
    env: {},
    colour: false,
    stdout: (text) => (output.stdout += text),
    stderr: (text) => (output.stderr += text),
    ...io,
  });
  return {
    status,
    ...output,
    output: output.stdout + output.stderr,
    get json() {
      return JSON.parse(output.stdout);
    },
  };
}

/** A temporary folder with these files, removed when the test ends. An object is written as JSON. */
export function sandbox(files = {}) {
  // As git and child processes spell it: with no link, as macOS has, and no short name, as Windows has.
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'spec-matrix-')));
  // Windows holds a folder for a moment after a process in it has ended.
  onTestFinished(() => rm(root, { recursive: true, force: true, maxRetries: 10 }));
  const box = {
    root,
    path: (file) => join(root, file),
    exists: (file) => existsSync(join(root, file)),
    read: (file) => readFileSync(join(root, file), 'utf8'),
    readJson: (file) => JSON.parse(box.read(file)),
    remove: (file) => rmSync(join(root, file), { recursive: true }),
    write(more) {
      for (const [file, content] of Object.entries(more)) {
        mkdirSync(dirname(join(root, file)), { recursive: true });
        const raw = typeof content === 'string' || Buffer.isBuffer(content);
        writeFileSync(join(root, file), raw ? content : JSON.stringify(content, null, 2));
      }
      return box;
    },
    run: (...argv) => runIn(root, argv),
  };
  return box.write(files);
}
