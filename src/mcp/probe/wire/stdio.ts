import { isUtf8 } from 'node:buffer';
import { endProcess, startProcess, within } from './process.js';
import {
  isObject,
  isResponse,
  MAX_BYTES,
  parseJson,
  replyOf,
  type Json,
  type Reply,
  type Target,
  type Wire,
} from './wire.js';

const STDERR_KEPT = 2000;
const STRAY_KEPT = 20;

interface Waiter {
  id: unknown;
  others: Json[];
  finish: (response?: Json, trouble?: string) => void;
}

export async function openStdio(target: Extract<Target, { transport: 'stdio' }>): Promise<Wire> {
  const child = await startProcess(target);
  const [received, stray]: [Json[], string[]] = [[], []];
  const waiters = new Set<Waiter>();
  let [pending, size, stderr]: [Buffer[], number, string] = [[], 0, ''];
  let ended: string | undefined;

  function end(why: string): void {
    ended ??= why;
    for (const waiter of waiters) waiter.finish(undefined, ended);
  }

  function take(line: Buffer): void {
    const message = parseJson(line.toString());
    if ((!isObject(message) || !isUtf8(line)) && stray.length < STRAY_KEPT) stray.push(line.toString('utf8', 0, 500));
    if (!isObject(message)) return;
    received.push(message);
    if (isResponse(message)) {
      // An id of the wrong type still finds its request, so that one fault does not fail every check.
      const spelt = (id: unknown): string => JSON.stringify(id ?? null).replaceAll('"', '');
      const all = [...waiters];
      (
        all.find(({ id }) => id !== undefined && spelt(id) === spelt(message.id)) ??
        all.find(({ id }) => id === undefined)
      )?.finish(message);
      return;
    }
    for (const { others } of waiters) others.push(message);
    if (!('id' in message)) return;
    const answer =
      message.method === 'ping'
        ? { result: {} }
        : { error: { code: -32601, message: 'The probe has no such method.' } };
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: message.id, ...answer })}\n`);
  }

  child.stdout.on('data', (chunk: Buffer) => {
    if ((size += chunk.length) > MAX_BYTES) {
      child.stdout.destroy();
      return end(`it wrote more than ${MAX_BYTES / 1e6} MB`);
    }
    let from = 0;
    for (let at; (at = chunk.indexOf(10, from)) !== -1; from = at + 1, pending = [])
      take(Buffer.concat([...pending, chunk.subarray(from, at)]));
    pending.push(chunk.subarray(from));
  });
  child.stderr.on('data', (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-STDERR_KEPT)));
  child.stdin.on('error', () => undefined);
  child.on('close', (status, signal) => end(`the process ended with ${signal ?? `status ${status}`}`));
  const exited = new Promise((resolve) => child.once('exit', resolve));

  return {
    received,
    stray,
    stderr: () => stderr,
    send: (text, { id, milliseconds, partial }) =>
      new Promise<Reply>((resolve) => {
        if (ended) return resolve(replyOf(text, undefined, [], ended));
        const finish: Waiter['finish'] = (response, trouble) => {
          clearTimeout(timer);
          waiters.delete(waiter);
          resolve(replyOf(text, response, waiter.others, trouble));
        };
        const waiter: Waiter = { id, others: [], finish };
        const timer = setTimeout(() => {
          const unended = pending.some(({ length }) => length > 0) ? ', and its last output has no line feed' : '';
          finish(undefined, `no answer came in ${milliseconds / 1000} s${unended}`);
        }, milliseconds);
        waiters.add(waiter);
        child.stdin.write(partial ? text : `${text}\n`);
      }),
    endInput(milliseconds) {
      child.stdin.end();
      return within(milliseconds, exited);
    },
    async close() {
      end('the probe ended the process');
      await endProcess(child, exited);
    },
  };
}
