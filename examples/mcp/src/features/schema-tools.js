import { fromJsonSchema } from '@modelcontextprotocol/server';
import { textResult } from './content.js';

const regionSchema = (more) =>
  fromJsonSchema({ type: 'object', properties: { region: { type: 'string', ...more } }, required: ['region'] });

const echoRegion = {
  description: 'Returns its argument, which travels in an HTTP header too, as structured output.',
  inputSchema: regionSchema({ 'x-mcp-header': 'Region' }),
  outputSchema: regionSchema(),
  annotations: { readOnlyHint: true },
};

const takeParcel = {
  description: 'Takes a parcel: an express one to an address, any other to a locker.',
  inputSchema: fromJsonSchema({
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    $defs: { address: { $anchor: 'address', type: 'string', minLength: 1 } },
    type: 'object',
    properties: { to: { $ref: '#address' }, locker: { type: 'integer' }, express: { type: 'boolean' } },
    additionalProperties: false,
    allOf: [{ anyOf: [{ required: ['to'] }, { required: ['locker'] }] }],
    if: { properties: { express: { const: true } }, required: ['express'] },
    then: { required: ['to'] },
    else: { required: ['locker'] },
  }),
};

/** Tools whose schemas use more than plain properties. */
export function addSchemaTools(server) {
  server.registerTool('echo_region', echoRegion, ({ region }) => ({
    ...textResult(JSON.stringify({ region })),
    structuredContent: { region },
  }));
  server.registerTool('json_schema_2020_12_tool', takeParcel, () => textResult('Taken.'));
}
