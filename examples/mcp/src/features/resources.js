import { ResourceTemplate } from '@modelcontextprotocol/server';
import { image } from './content.js';

const RESOURCES = [
  ['static-text', 'A fixed text.', { mimeType: 'text/plain', text: 'This text never changes.' }],
  ['static-binary', 'A fixed image.', { mimeType: image.mimeType, blob: image.data }],
];

const SUGGESTED_IDS = ['123', '124', '200'];

export function addResources(server) {
  for (const [name, description, body] of RESOURCES) {
    server.registerResource(name, `test://${name}`, { description, mimeType: body.mimeType }, (uri) => ({
      contents: [{ uri: uri.href, ...body }],
    }));
  }

  const template = new ResourceTemplate('test://template/{id}/data', {
    list: undefined,
    complete: { id: (start) => SUGGESTED_IDS.filter((id) => id.startsWith(start)) },
  });
  const mimeType = 'application/json';
  server.registerResource('record', template, { description: 'The record of an id.', mimeType }, (uri, { id }) => ({
    contents: [{ uri: uri.href, mimeType, text: JSON.stringify({ id }) }],
  }));
}
