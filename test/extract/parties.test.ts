import { describe, expect, it } from 'vitest';
import { pluck } from './extract.js';

const partiesOf = async (text, options) => (await pluck('parties')(text, options)).at(-1).join(' ');

describe('parties', () => {
  it.each([
    ['When a client sends a tag, the server MUST answer.', 'server'],
    ['If a tag is set the server MUST answer.', 'server'],
    ['If a server has no slot for a client, it MUST refuse.', 'server'],
    ['A client that talks to old and new servers SHOULD ask first.', 'client'],
    ['Once it ends, the lease is void and the client MUST renew it.', 'client'],
    ['Clients and authorization servers MUST use tags.', 'client authorization-server'],
    ['Clients MAY ask twice, but servers MUST answer once.', 'client server'],
    ['Servers MUST greet clients and MAY then rest.', 'server'],
    ['Server implementations (unlike clients) MUST hum.', 'server'],
    ['A tag MUST be checked by the client.', 'client'],
    ['It is RECOMMENDED that servers rest.', 'server'],
    ['The server:\n- if the client is slow:\n  - MUST wait', 'server'],
  ])('are the subjects of the key words: %j', async (text, parties) => {
    expect(await partiesOf(text)).toBe(parties);
  });

  it.each([
    'The client ID MUST be short.',
    "The server's name MUST be short.",
    'Frames from the client MUST be short.',
    'The client MUST be told.',
    'A server hums. It MUST rest.',
    'If a client is slow, frames MAY wait.',
  ])('are empty when the sentence does not say who acts: %j', async (text) => {
    expect(await partiesOf(text)).toBe('');
  });

  it('come from the configured vocabulary alone', async () => {
    const parties = { hub: ['hub', 'base station'], proxy: ['proxy'] };
    expect(await partiesOf('Base stations and proxies MUST hum, and clients MAY rest.', { parties })).toBe('hub proxy');
  });
});
