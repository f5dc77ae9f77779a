import process from 'node:process';
import { createInterface } from 'node:readline';

const failure = (id, code, message) => ({ jsonrpc: '2.0', ...(id !== undefined && { id }), error: { code, message } });

/** The response to one line of input; none for a notification. */
async function answer(line, methods, log) {
  let message;
  try {
    message = JSON.parse(line);
  } catch {
    return failure(undefined, -32700, 'Parse error');
  }
  if (typeof message?.method !== 'string') return failure(undefined, -32600, 'Invalid request');
  const { id, method, params } = message;
  if (id === undefined) return undefined;
  if (!Object.hasOwn(methods, method)) return failure(id, -32601, 'Method not found');
  try {
    return { jsonrpc: '2.0', id, result: { resultType: 'complete', ...(await methods[method](params)) } };
  } catch (error) {
    log(`${method} failed: ${error.message}`);
    return failure(id, -32603, 'Internal error');
  }
}

/** Answers requests, one to a line, until the input ends. It is only the framing of a server. */
export async function serve(methods, { stdin, stdout, stderr } = process) {
  for await (const line of createInterface({ input: stdin })) {
    const response = await answer(line, methods, (text) => stderr.write(`${text}\n`));
    if (response) stdout.write(`${JSON.stringify(response)}\n`);
  }
}
