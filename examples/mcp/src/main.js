// `node src/main.js` serves stdio. With `--http` it serves Streamable HTTP, and prints the URL.
import process from 'node:process';
import { parseArgs } from 'node:util';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { serveHttp } from './http.js';
import { createServer } from './server.js';
import { VersionedTransport } from './stdio.js';

const { values } = parseArgs({ options: { http: { type: 'boolean' } } });
const onerror = (error) => process.stderr.write(`${error.message}\n`);

if (values.http) await serveHttp(onerror);
else serveStdio(() => createServer(), { onerror, transport: new VersionedTransport() });
