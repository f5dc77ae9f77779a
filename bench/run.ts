import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { GROUPS } from './jobs.js';
import { measure, type Job, type Timing } from './measure.js';

const named = process.argv.slice(2).filter((word) => word !== '--quick');
const chosen = named.length > 0 ? named : Object.keys(GROUPS);
const timings = new Map<Job, Timing>();

function row(name: string, ...cells: string[]): void {
  console.log(name.padEnd(32) + cells.map((cell) => cell.padStart(10)).join(''));
}

function report(job: Job): void {
  const timing = measure(job);
  timings.set(job, timing);
  const multiple = timing.milliseconds / timing.empty;
  const growth = job.scales && timing.milliseconds / (timings.get(job.scales.from)?.milliseconds ?? NaN);
  const missed =
    multiple > (job.budget ?? Infinity) ||
    (growth ?? 0) > (job.scales?.atMost ?? Infinity) ||
    timing.megabytes > (job.megabytes ?? Infinity);
  if (missed) process.exitCode = 1;
  const figures = [
    timing.milliseconds.toFixed(0),
    timing.empty.toFixed(0),
    multiple.toFixed(1),
    String(job.budget ?? ''),
  ];
  row(job.name, ...figures, growth?.toFixed(1) ?? '', timing.megabytes.toFixed(0), missed ? 'MISSED' : '');
}

const scratch = mkdtempSync(join(tmpdir(), 'spec-matrix-bench-'));
try {
  row(`Node ${process.versions.node}`, 'ms', 'empty ms', 'multiple', 'budget', 'growth', 'peak MB');
  for (const name of chosen) {
    const group = GROUPS[name];
    if (!group) throw new Error(`There is no group "${name}". The groups are ${Object.keys(GROUPS).join(', ')}.`);
    for (const job of group(scratch)) report(job);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
