import { fail, skip, type Check } from '../../check.js';
import { META } from '../../session.js';
import { field } from '../../wire/wire.js';
import { expectStatus, HEADER_MISMATCH, plainMethod, provenMessage, takesHandshake, withHeaders } from './requests.js';

const HTTP = { group: 'transport', transport: 'http' } as const;
const HEADER = 'mcp-protocol-version';
const NO_SUCH_VERSION = '2999-01-01';
const UNSUPPORTED_VERSION = -32022;

export const VERSION_HEADER_CHECKS: Check[] = [
  {
    ...HTTP,
    name: 'version-header-invalid',
    revision: '2025-11-25',
    title: 'An unknown version in the header gets 400',
    remedy: 'Hold MCP-Protocol-Version against the versions that you speak.',
    run: async (subject) =>
      expectStatus(await withHeaders(subject, { [HEADER]: NO_SUCH_VERSION }), 'An unknown version in the header', 400),
  },
  {
    ...HTTP,
    name: 'version-header-mismatch',
    revision: '2026-07-28',
    title: 'A version that differs between header and body gets 400 and the error -32020',
    remedy: 'Compare MCP-Protocol-Version with the version in _meta before you act.',
    async run(subject) {
      const reply = await withHeaders(subject, { [HEADER]: NO_SUCH_VERSION });
      if (reply.error?.code === UNSUPPORTED_VERSION)
        skip('The server refused the version of the header as unknown, which is as true as the mismatch.');
      expectStatus(reply, 'A request with two different versions', 400, HEADER_MISMATCH);
    },
  },
  {
    ...HTTP,
    name: 'version-header-missing',
    revision: '2026-07-28',
    title: 'A request without the version header gets 400 and the error -32020',
    remedy: 'Refuse a request that has no MCP-Protocol-Version.',
    async run(subject) {
      const reply = await withHeaders(subject, { [HEADER]: undefined });
      if (reply.error?.code !== HEADER_MISMATCH && (await takesHandshake(subject, '2025-03-26')))
        skip('The server also serves early clients, which send no such header.');
      expectStatus(reply, 'A request without the version header', 400, HEADER_MISMATCH);
    },
  },
  {
    ...HTTP,
    name: 'unknown-version-status',
    revision: '2026-07-28',
    title: 'An unknown version gets 400 and the versions on offer',
    remedy: 'Send the error -32022 with the status 400, and list your versions in data.supported.',
    async run(subject) {
      await provenMessage(subject);
      const reply = await subject.session.request(
        plainMethod(subject),
        { _meta: { [META.version]: NO_SUCH_VERSION } },
        { headers: { [HEADER]: NO_SUCH_VERSION } },
      );
      expectStatus(reply, 'An unknown version', 400, UNSUPPORTED_VERSION);
      const supported = field(reply.error, 'data', 'supported');
      if (!Array.isArray(supported) || supported.length === 0) fail('The error lists no supported versions.', reply);
    },
  },
];
