import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { errorCode } from '../../../files/system-error.js';
import { InputError } from '../../../model/input-error.js';

const HOST = '127.0.0.1';
const DEFAULT_PORT = 4119;
const ANY_FREE_PORT = 0;

/** Starts the server on loopback and returns its address. Only a port that nobody chose gives way to a free one. */
export async function listen(server: Server, chosen?: number): Promise<string> {
  try {
    await once(server.listen(chosen ?? DEFAULT_PORT, HOST), 'listening');
    return `http://${HOST}:${(server.address() as AddressInfo).port}/`;
  } catch (error) {
    if (chosen === undefined) return listen(server, ANY_FREE_PORT);
    const why = errorCode(error) === 'EADDRINUSE' ? 'it is in use' : `the system reports ${errorCode(error)}`;
    throw new InputError(`Cannot listen on port ${chosen}: ${why}.`, {
      remedy: 'Choose another with --port, or leave that out to get a free one.',
    });
  }
}
