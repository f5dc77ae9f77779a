import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { RESULTS, wire } from '../attest/attested.js';

it('signs with a key of OpenSSL, which verifies the signature', async () => {
  const box = await wire();
  const openssl = (line) => spawnSync('openssl', line.split(' '), { cwd: box.root });
  expect(openssl('genpkey -algorithm ed25519 -out key.pem').status, 'This test needs OpenSSL 3.').toBe(0);
  openssl('pkey -in key.pem -pubout -out key.pub.pem');
  await box.run('attest', ...RESULTS, '--key', 'key.pem');
  const { payloadType, payload, signatures } = box.readJson('attestation.json');
  const body = Buffer.from(payload, 'base64');
  const verify = (text) => {
    box.write({
      signed: `DSSEv1 ${payloadType.length} ${payloadType} ${body.length} ${text}`,
      signature: Buffer.from(signatures[0].sig, 'base64'),
    });
    return openssl('pkeyutl -verify -pubin -inkey key.pub.pem -rawin -in signed -sigfile signature').status;
  };
  expect([verify(body.toString()), verify(body.toString().replace('PASS', 'FAIL'))]).toEqual([0, 1]);
  const der = openssl('pkey -pubin -in key.pub.pem -outform DER').stdout;
  expect(signatures[0].keyid).toBe(createHash('sha256').update(der).digest('hex'));
});
