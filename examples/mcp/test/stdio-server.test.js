import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import { describe, test } from 'node:test';
import { serve } from '../src/stdio-server.js';

const methods = {
  echo: (params) => params,
  fail: () => Promise.reject(new Error('café closed')),
};

async function exchange(...messages) {
  const written = { stdout: '', stderr: '' };
  await serve(methods, {
    stdin: Readable.from(messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)),
    stdout: { write: (text) => (written.stdout += text) },
    stderr: { write: (text) => (written.stderr += text) },
  });
  const lines = written.stdout.split('\n').slice(0, -1);
  return { ...written, responses: lines.map((line) => JSON.parse(line)) };
}

describe('framing', () => {
  test('keeps a message with line breaks on one line', async () => {
    const { responses } = await exchange({ id: 1, method: 'echo', params: { text: 'a\nb' } });
    assert.deepEqual(responses, [{ jsonrpc: '2.0', id: 1, result: { resultType: 'complete', text: 'a\nb' } }]);
  });

  test('logs to stderr, and keeps stdout for responses', async () => {
    const { stdout, stderr } = await exchange({ id: 1, method: 'fail' });
    assert.equal(stdout, '{"jsonrpc":"2.0","id":1,"error":{"code":-32603,"message":"Internal error"}}\n');
    assert.equal(stderr, 'fail failed: café closed\n');
  });
});

describe('responses', () => {
  test('a result has the id of its request', async () => {
    const { responses } = await exchange({ id: 0, method: 'echo' }, { id: 'b', method: 'echo' });
    assert.deepEqual(responses, [
      { jsonrpc: '2.0', id: 0, result: { resultType: 'complete' } },
      { jsonrpc: '2.0', id: 'b', result: { resultType: 'complete' } },
    ]);
  });

  test('an error has the id of its request, an integer code and a message', async () => {
    const { responses } = await exchange({ id: 7, method: 'unknown' });
    assert.deepEqual(responses, [{ jsonrpc: '2.0', id: 7, error: { code: -32601, message: 'Method not found' } }]);
  });

  test('a notification gets none', async () => {
    const { stdout } = await exchange({ method: 'echo' }, { method: 'unknown' });
    assert.equal(stdout, '');
  });
});
