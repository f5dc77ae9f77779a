import { fromJsonSchema } from '@modelcontextprotocol/server';
import { textResult } from './content.js';

const region = { type: 'object', properties: { region: { type: 'string' } }, required: ['region'] };

/** A tool with an argument that travels in an HTTP header too, and with structured output. */
export function addSchemaTools(server) {
  server.registerTool(
    'echo_region',
    {
      description: 'Returns the region that it is given.',
      inputSchema: fromJsonSchema({ ...region, properties: { region: { type: 'string', 'x-mcp-header': 'Region' } } }),
      outputSchema: fromJsonSchema(region),
      annotations: { readOnlyHint: true },
    },
    ({ region }) => ({ ...textResult(JSON.stringify({ region })), structuredContent: { region } }),
  );
}
