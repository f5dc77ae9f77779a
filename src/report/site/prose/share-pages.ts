import { availableParallelism } from 'node:os';
import { builtFile } from '../../../files/package.js';
import type { SpecConfig } from '../../../project/config.js';
import { renderPages, type Batch, type NamedText, type Rendered } from './render-pages.js';
import type { Prose } from './render-prose.js';

/** A thread takes as long to warm up as a good part of this takes to render, and needs some 60 MB. */
const CHARACTERS_PER_THREAD = 2_000_000;
const MAX_THREADS = 3;

const batchOf = (pages: NamedText[], options: SpecConfig): Batch => ({
  pages,
  options,
  next: new Int32Array(new SharedArrayBuffer(4)),
});

/** What further threads render of a large batch. One that fails, or cannot start, gives nothing. */
async function startThreads(batch: Batch): Promise<Promise<Rendered[]>[]> {
  const size = batch.pages.reduce((sum, { text }) => sum + text.length, 0);
  const wanted = Math.min(Math.floor(size / CHARACTERS_PER_THREAD), batch.pages.length - 1, MAX_THREADS);
  const script = wanted > 0 ? builtFile('bin/prose-thread.cjs') : undefined;
  if (!script) return [];
  const { Worker } = await import('node:worker_threads');
  const options = { workerData: batch, resourceLimits: { maxYoungGenerationSizeMb: 16 } };
  return Array.from({ length: Math.min(wanted, availableParallelism() - 1) }, () =>
    new Promise<string>((resolve, reject) => {
      new Worker(script, options).on('message', resolve).on('error', reject).on('exit', reject);
    }).then(
      (json) => JSON.parse(json) as Rendered[],
      () => [],
    ),
  );
}

/** Each page rendered, in order. */
export async function sharePages(pages: NamedText[], options: SpecConfig): Promise<Prose[]> {
  const batch = batchOf(pages, options);
  const threads = await startThreads(batch);
  const done = new Map((await Promise.all([renderPages(batch), ...threads])).flat());
  const all: Prose[] = [];
  for (const [at, page] of pages.entries()) {
    // What a thread left is rendered here, where an error reaches the user.
    const prose = done.get(at) ?? (await renderPages(batchOf([page], options)))[0]?.[1];
    if (prose) all.push(prose);
  }
  return all;
}
