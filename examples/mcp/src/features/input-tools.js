import { CLIENT_CAPABILITIES_META_KEY } from '@modelcontextprotocol/server';
import { textResult } from './content.js';
import { answersTo, ask, askModel, askRoots, askUser } from './questions.js';

const name = askUser('Who are you?', 'name');
const capital = askModel('Name the capital of France.');

const TOOLS = [
  ['test_input_required_result_elicitation', 'Asks the user.', { user_name: name }],
  ['test_input_required_result_sampling', 'Asks the model.', { capital_question: capital }],
  ['test_input_required_result_list_roots', 'Asks for the roots.', { client_roots: askRoots }],
  ['test_streaming_elicitation', 'Asks the user in its result, not by a request.', { user_name: name }],
  // The SDK refuses the call if the client has not declared what the question needs.
  ['test_missing_capability', 'Needs the sampling capability.', { capital_question: capital }],
];

const BY_CAPABILITY = { elicitation: name, sampling: capital, roots: askRoots };

function askOnce(questions, context) {
  const answers = answersTo(questions, context);
  return answers ? textResult(`Answers: ${JSON.stringify(answers)}`) : ask(questions);
}

/** Tools that need one round of input from the client, and keep no state. */
export function addInputTools(server) {
  for (const [tool, description, questions] of TOOLS) {
    server.registerTool(tool, { description }, (context) => askOnce(questions, context));
  }

  const description = 'Asks only what the client can answer.';
  server.registerTool('test_input_required_result_capabilities', { description }, (context) => {
    const declared = context.mcpReq.envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? {};
    const answerable = Object.entries(BY_CAPABILITY).filter(([capability]) => declared[capability]);
    return askOnce(Object.fromEntries(answerable), context);
  });
}
