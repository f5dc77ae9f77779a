import { parentPort, workerData } from 'node:worker_threads';
import { renderPages, type Batch } from './render-pages.js';

// JSON crosses between threads quicker than many small objects do.
void renderPages(workerData as Batch).then((rendered) => parentPort?.postMessage(JSON.stringify(rendered)));
