// The negative control: it refuses every request, so a test that passes against it proves nothing.
// Like main.js it serves stdio, or HTTP with `--http`.
import process from 'node:process';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { listen } from './listen.js';

function idOf(message) {
  try {
    return JSON.parse(message).id;
  } catch {
    return undefined;
  }
}

const refusal = (id) => JSON.stringify({ jsonrpc: '2.0', id, error: { code: -32602, message: 'Refused' } });

const { values } = parseArgs({ options: { http: { type: 'boolean' } } });

if (values.http) {
  await listen(async (request, response) => {
    const body = await text(request).catch(() => '');
    response.writeHead(400, { 'content-type': 'application/json' }).end(refusal(idOf(body)));
  });
} else {
  for await (const line of createInterface({ input: process.stdin })) {
    const id = idOf(line);
    if (id !== undefined) process.stdout.write(`${refusal(id)}\n`);
  }
}
