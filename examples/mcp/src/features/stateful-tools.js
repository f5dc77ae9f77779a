import { randomBytes } from 'node:crypto';
import { createRequestStateCodec } from '@modelcontextprotocol/server';
import { textResult } from './content.js';
import { answersTo, ask, askModel, askRoots, askUser } from './questions.js';

/** Signs the state that the client carries between rounds. One process serves them all, so the key can be its own. */
export const stateCodec = createRequestStateCodec({ key: randomBytes(32) });

const name = askUser('Who are you?', 'name');
const confirm = askUser('Go ahead?', 'ok', 'boolean');

const TOOLS = [
  ['test_input_required_result_request_state', 'Keeps state over one round.', [{ confirm }]],
  ['test_input_required_result_tampered_state', 'Refuses state that was altered.', [{ confirm }]],
  [
    'test_input_required_result_multiple_inputs',
    'Asks three things at once.',
    [{ user_name: name, greeting: askModel('Say hello.'), client_roots: askRoots }],
  ],
  [
    'test_input_required_result_multi_round',
    'Asks two things in turn.',
    [{ step1: name }, { step2: askUser('Which color do you like?', 'color') }],
  ],
];

async function askInRounds(tool, rounds, context) {
  const carried = context.mcpReq.requestState();
  // State that another tool signed is genuine, but says nothing about this one.
  const resumed = carried?.tool === tool;
  let { round, answers } = resumed ? carried : { round: 0, answers: {} };
  const given = resumed && answersTo(rounds[round], context);
  if (given) {
    round += 1;
    answers = { ...answers, ...given };
  }
  if (round === rounds.length) return textResult(`state-ok: ${JSON.stringify(answers)}`);
  return ask(rounds[round], await stateCodec.mint({ tool, round, answers }));
}

/** Tools that remember earlier rounds of input, in state that the client carries. */
export function addStatefulTools(server) {
  for (const [tool, description, rounds] of TOOLS) {
    server.registerTool(tool, { description }, (context) => askInRounds(tool, rounds, context));
  }
}
