import { McpServer } from '@modelcontextprotocol/server';
import { addContentTools } from './features/content-tools.js';
import { addInputTools } from './features/input-tools.js';
import { addListChanges } from './features/list-changes.js';
import { addPrompts } from './features/prompts.js';
import { addReportingTools } from './features/reporting-tools.js';
import { addResources } from './features/resources.js';
import { addSchemaTools } from './features/schema-tools.js';
import { addStatefulTools, stateCodec } from './features/stateful-tools.js';

/**
 * The server, whatever the transport. Its tools, prompts and resources have the names that the conformance suite asks for.
 * Over HTTP an instance lives for one request, and reaches the subscribers through `notifier`.
 */
export function createServer(notifier) {
  const server = new McpServer(
    { name: 'spec-matrix-example', version: '1.0.0' },
    { capabilities: { logging: {} }, requestState: { verify: stateCodec.verify } },
  );
  addContentTools(server);
  addReportingTools(server);
  addSchemaTools(server);
  addInputTools(server);
  addStatefulTools(server);
  addResources(server);
  addPrompts(server);
  addListChanges(server, notifier);
  return server;
}
