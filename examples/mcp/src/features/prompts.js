import { fromJsonSchema } from '@modelcontextprotocol/server';
import { embedded, image, text } from './content.js';
import { answersTo, ask, askUser } from './questions.js';

const fromUser = (...contents) => ({ messages: contents.map((content) => ({ role: 'user', content })) });

function strings(...names) {
  const properties = Object.fromEntries(names.map((name) => [name, { type: 'string' }]));
  return fromJsonSchema({ type: 'object', properties, required: names });
}

const twoWords = strings('arg1', 'arg2');
const oneUri = strings('resourceUri');
const questions = { user_context: askUser('What is the prompt about?', 'context') };

export function addPrompts(server) {
  server.registerPrompt('test_simple_prompt', { description: 'A fixed prompt.' }, () => fromUser(text('Say hello.')));

  server.registerPrompt(
    'test_prompt_with_arguments',
    { description: 'Compares two words.', argsSchema: twoWords },
    ({ arg1, arg2 }) => fromUser(text(`Compare ${arg1} with ${arg2}.`)),
  );

  server.registerPrompt(
    'test_prompt_with_embedded_resource',
    { description: 'Sums up a resource.', argsSchema: oneUri },
    ({ resourceUri }) => fromUser(embedded(resourceUri), text('Sum this up.')),
  );

  server.registerPrompt('test_prompt_with_image', { description: 'Describes an image.' }, () =>
    fromUser(image, text('Describe this.')),
  );

  server.registerPrompt('test_input_required_result_prompt', { description: 'Asks for its topic.' }, (context) => {
    const answers = answersTo(questions, context);
    return answers ? fromUser(text(`Write about ${answers.user_context}.`)) : ask(questions);
  });
}
