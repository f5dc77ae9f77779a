import { UnsupportedProtocolVersionError } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';

const REVISION = '2026-07-28';

/** Over stdio the SDK checks the version of the first request alone. This checks that of each. */
export class VersionedTransport extends StdioServerTransport {
  start() {
    const deliver = this.onmessage;
    this.onmessage = (incoming) => {
      const requested = incoming.params?._meta?.['io.modelcontextprotocol/protocolVersion'] ?? REVISION;
      if (requested === REVISION || incoming.id === undefined) return deliver(incoming);
      const { code, message, data } = new UnsupportedProtocolVersionError({ supported: [REVISION], requested });
      this.send({ jsonrpc: '2.0', id: incoming.id, error: { code, message, data } }).catch(this.onerror);
    };
    return super.start();
  }
}
