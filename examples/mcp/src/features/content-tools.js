import { audio, embedded, image, text } from './content.js';

const note = embedded('test://embedded-resource');

const TOOLS = [
  ['test_simple_text', 'Returns two lines of text.', [text('One line,\nand another.')]],
  ['test_image_content', 'Returns an image.', [image]],
  ['test_audio_content', 'Returns a sound.', [audio]],
  ['test_embedded_resource', 'Returns a resource.', [note]],
  ['test_multiple_content_types', 'Returns text, an image and a resource.', [text('A pixel and a note:'), image, note]],
];

/** A tool for each kind of content, and one that fails. */
export function addContentTools(server) {
  for (const [name, description, content] of TOOLS) server.registerTool(name, { description }, () => ({ content }));

  server.registerTool('test_error_handling', { description: 'Always fails.' }, () => {
    throw new Error('Failed on purpose.');
  });
}
