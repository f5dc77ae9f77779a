import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { expect, it, vi } from 'vitest';
import { builtFile, packageFile } from '../../src/files/package.js';
import { sharePages } from '../../src/report/site/prose/share-pages.js';
import { sandbox } from '../helpers/sandbox.js';

vi.mock('../../src/files/package.js', { spy: true });
vi.mock('node:os', async (original) => ({ ...(await original()), availableParallelism: () => 2 }));

const THREAD = packageFile('dist/bin/prose-thread.cjs');
const FILLER = `\`\`\`\n${'x'.repeat(700_000)}\n\`\`\`\n`;
const pages = ['a', 'b', 'c'].map((page) => ({ page, file: `${page}.md`, text: `Hub ${page} MUST hum.\n\n${FILLER}` }));

it('renders in a thread the pages that no other has taken, as the command itself does', async () => {
  const next = new Int32Array(new SharedArrayBuffer(4)).fill(1);
  const [json] = await once(new Worker(THREAD, { workerData: { pages, options: {}, next } }), 'message');
  const [, b, c] = await sharePages(pages, {});
  expect(b.lines).toEqual([1]);
  expect(JSON.parse(json)).toEqual([
    [1, b],
    [2, c],
  ]);
});

it('renders a page itself that a thread took and then failed on', async () => {
  const alone = await sharePages(pages, {});
  const box = sandbox({ 'thread.cjs': "throw new Error('no');" });
  vi.mocked(builtFile).mockReturnValueOnce(box.path('thread.cjs'));
  // The first page goes missing, as if the thread had taken it.
  vi.spyOn(Atomics, 'add').mockImplementationOnce((next) => Atomics.add(next, 0, 2) + 1);
  expect(await sharePages(pages, {})).toEqual(alone);
  expect(builtFile).toHaveLastReturnedWith(box.path('thread.cjs'));
});
