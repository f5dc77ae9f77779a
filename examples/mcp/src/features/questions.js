// A question is a request for the client's input, with the means to read the answer.
import { acceptedContent, inputRequired, inputResponse } from '@modelcontextprotocol/server';
import { text } from './content.js';

/** Asks the user for one field, of type `string` or `boolean`. */
export function askUser(message, field, type = 'string') {
  const requestedSchema = { type: 'object', properties: { [field]: { type } }, required: [field] };
  return {
    request: inputRequired.elicit({ message, requestedSchema }),
    read(responses, key) {
      if (['decline', 'cancel'].includes(inputResponse(responses, key).action)) throw new Error('The user declined.');
      const value = acceptedContent(responses, key)?.[field];
      return typeof value === type ? value : undefined;
    },
  };
}

export const askModel = (prompt) => ({
  request: inputRequired.createMessage({ messages: [{ role: 'user', content: text(prompt) }], maxTokens: 100 }),
  read: (responses, key) => inputResponse(responses, key).result?.content?.text,
});

export const askRoots = {
  request: inputRequired.listRoots(),
  read: (responses, key) => inputResponse(responses, key).roots?.map((root) => root?.uri),
};

const mapValues = (object, map) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));

/** The answers by key; undefined while one is missing or malformed. */
export function answersTo(questions, { mcpReq }) {
  const answers = mapValues(questions, (question, key) => question.read(mcpReq.inputResponses, key));
  return Object.values(answers).includes(undefined) ? undefined : answers;
}

/** The result that has the client answer `questions` and try again. */
export const ask = (questions, requestState) =>
  inputRequired({ inputRequests: mapValues(questions, (question) => question.request), requestState });
