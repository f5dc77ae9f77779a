import { localhostHostValidation, localhostOriginValidation, toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { listen } from './listen.js';
import { createServer } from './server.js';

/** Serves Streamable HTTP at /mcp, with a new server for each request. */
export function serveHttp(onerror) {
  const handler = createMcpHandler(() => createServer(handler.notify), { onerror });
  const answer = toNodeHandler(handler);
  // Against DNS rebinding. A guard that refuses a request has answered it.
  const guards = [localhostHostValidation(), localhostOriginValidation()];

  return listen((request, response) => {
    if (!guards.every((admits) => admits(request, response))) return;
    if (request.url.split('?')[0] === '/mcp') answer(request, response).catch(onerror);
    else response.writeHead(404).end();
  });
}
