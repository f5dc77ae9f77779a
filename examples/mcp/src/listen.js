import { once } from 'node:events';
import { createServer } from 'node:http';
import process from 'node:process';

/** Listens on a free port of the loopback interface, and prints the endpoint's URL as one line. */
export async function listen(onRequest) {
  const server = createServer(onRequest).listen(0, '127.0.0.1');
  await once(server, 'listening');
  process.stdout.write(`http://127.0.0.1:${server.address().port}/mcp\n`);
}
