import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import process from 'node:process';
import { createInterface } from 'node:readline';
import { describe, test } from 'node:test';
import { fileURLToPath, URL } from 'node:url';

// With SUBJECT=control the same tests run against the negative control, where each should fail.
const main = fileURLToPath(new URL(`../src/${process.env.SUBJECT ?? 'main'}.js`, import.meta.url));
const envelope = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
};

const call = (id, name, meta) => ({ id, method: 'tools/call', params: { name, _meta: { ...envelope, ...meta } } });

/** Starts the server as a process, for the length of test `t`. Each line that it prints must be JSON. */
function start(t) {
  const child = spawn(process.execPath, [main], { stdio: ['pipe', 'pipe', 'ignore'], timeout: 30_000 });
  t.after(() => child.kill());
  const exit = once(child, 'exit');
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const next = async () => JSON.parse((await lines.next()).value);
  return {
    send,
    next,
    ask: (message) => (send(message), next()),
    /** Closes the input. Returns the exit code, and the lines that were not read. */
    async close() {
      child.stdin.end();
      const unread = [];
      for await (const line of lines) unread.push(line);
      return { code: (await exit)[0], unread };
    },
  };
}

describe('stdio', () => {
  test('a result is one line, with its type and the id of its request', async (t) => {
    const server = start(t);
    for (const id of [0, 'b']) {
      const response = await server.ask(call(id, 'test_simple_text'));
      assert.deepEqual([response.jsonrpc, response.id, response.result.resultType], ['2.0', id, 'complete']);
      assert.deepEqual(response.result.content, [{ type: 'text', text: 'One line,\nand another.' }]);
    }
  });

  test('an error has the id of its request, an integer code and a message', async (t) => {
    const response = await start(t).ask({ id: 7, method: 'unknown', params: { _meta: envelope } });
    assert.deepEqual(response, { jsonrpc: '2.0', id: 7, error: { code: -32601, message: 'Method not found' } });
  });

  test('a notification gets no response', async (t) => {
    const server = start(t);
    await server.ask(call(1, 'test_simple_text'));
    server.send({ method: 'notifications/unknown', params: { _meta: envelope } });
    const { id, error } = await server.ask(call(2, 'test_simple_text'));
    assert.deepEqual({ id, error }, { id: 2, error: undefined });
    assert.deepEqual((await server.close()).unread, []);
  });

  test('a cancelled request gets no response', async (t) => {
    const server = start(t);
    const first = await server.ask(call(1, 'test_tool_with_progress', { progressToken: 'p' }));
    assert.equal(first.method, 'notifications/progress');
    server.send({ method: 'notifications/cancelled', params: { requestId: 1, _meta: envelope } });
    // The same work, started later, ends later than the first would have.
    let message = await server.ask(call(2, 'test_tool_with_progress'));
    // The next step's report may have crossed the cancellation.
    if (message.params?.progress === 50) message = await server.next();
    assert.equal(message.id, 2);
    assert.deepEqual((await server.close()).unread, []);
  });

  test('the server exits when its input ends, though a subscription is open', async (t) => {
    const server = start(t);
    const params = { notifications: { toolsListChanged: true }, _meta: envelope };
    const first = await server.ask({ id: 1, method: 'subscriptions/listen', params });
    assert.equal(first.method, 'notifications/subscriptions/acknowledged');
    server.send(call(2, 'test_trigger_tool_change'));
    const methods = [(await server.next()).method, (await server.next()).method];
    assert.deepEqual(methods.filter(Boolean), ['notifications/tools/list_changed']);
    assert.equal((await server.close()).code, 0);
  });
});
