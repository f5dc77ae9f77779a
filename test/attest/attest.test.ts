import { createHash, createPublicKey, verify } from 'node:crypto';
import { readFileSync, utimesSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { gradeMatrix } from '../../src/grade/grade-matrix.js';
import { countsOf, resultOf } from '../../src/attest/result.js';
import { because, MAPPING, tested } from '../helpers/project.js';
import { junit } from '../results/junit.js';
import { commit, FAILING, keyPair, PASSING, RESULTS, signed, wire } from './attested.js';
import { contents } from '../pin/upstream.js';

const UNSEEN = junit({ opens: 'passed' });
const BASELINED = '1 finding accepted in the baseline';

/** Sets the time of files to some seconds from now. */
function touch(box, seconds, ...files) {
  for (const file of files) utimesSync(box.path(file), Date.now() / 1000 + seconds, Date.now() / 1000 + seconds);
}

describe('a stale report', () => {
  it('comes of any tracked source, also outside the tests, and gives no PASS', async () => {
    const box = await wire();
    box.write({ 'src/server.ts': 'old', 'src/client.ts': 'old' });
    commit(box);
    touch(box, 10, 'junit.xml');
    box.write({ 'src/server.ts': 'new', 'notes.txt': 'untracked' });
    expect((await box.run('attest', ...RESULTS)).status).toBe(0);
    touch(box, 20, 'src/server.ts', 'src/client.ts', 'notes.txt');
    const message = 'src/server.ts changed after junit.xml was written.';
    const outcome = { result: 'INCOMPLETE', reasons: [expect.stringContaining('stale-report')] };
    expect(await box.run('attest', ...RESULTS, '--json')).toMatchObject({
      status: 1,
      json: { ...outcome, stale: [{ code: 'stale-report', message }] },
    });
    expect((await box.run('attest', ...RESULTS)).stdout).toContain(message);
    const verified = await box.run('verify', 'attestation.json', '--allow-untrusted', '--json');
    expect(verified).toMatchObject({ status: 1, json: outcome });
  });

  it("does not come of another report, or of spec-matrix's own files", async () => {
    const box = await wire();
    box.write({ 'more.xml': PASSING });
    await box.run();
    await box.run('attest');
    commit(box);
    const own = ['more.xml', 'attestation.json', 'docs/conformance-matrix.md', 'requirements/wire.json'];
    for (const file of [...own, MAPPING, 'spec-matrix.json5']) {
      box.write({ [file]: `${box.read(file)}\n` });
      touch(box, 20, file);
    }
    expect((await box.run('attest', ...RESULTS, 'more.xml', '--json')).json).toMatchObject({
      result: 'PASS',
      stale: [],
    });
  });
});

it("the site's history neither dirties the tree nor makes a report stale, unless it holds or replaces more", async () => {
  const box = await wire();
  const attested = async () => (await box.run('attest', ...RESULTS, '--json')).json;
  box.write({ 'data.jsonl': '{"limit":1}\n' });
  for (const round of ['untracked', 'tracked']) {
    commit(box.write({ 'note.txt': round }));
    touch(box, 10, 'junit.xml');
    await box.run('site', ...RESULTS, '--history', 'ci/history.jsonl');
    touch(box, 20, 'ci/history.jsonl');
    expect(await attested()).toMatchObject({ result: 'PASS', changed: [], stale: [] });
  }
  const history = box.read('ci/history.jsonl');
  expect(history.trim().split('\n')).toHaveLength(2);
  box.write({ 'ci/history.jsonl': `${history}{"limit":2}\n`, 'data.jsonl': history });
  expect((await attested()).changed).toEqual(['ci/history.jsonl', 'data.jsonl']);
});

it.each(['stale-report', 'unplaced-failure'])('nothing complies beside %s, even in the baseline', async (code) => {
  const { matrix } = await (await wire()).check(...RESULTS);
  const found = [{ code, severity: 'error', message: 'So.', remedy: 'Fix it.' }];
  const judged = [
    matrix,
    { ...matrix, findings: found, summary: { ...matrix.summary, errors: 1 } },
    { ...matrix, baselined: found, summary: { ...matrix.summary, baselined: 1 } },
  ].map((one) => [gradeMatrix(one).compliance, resultOf(countsOf(one, []), matrix.identity.scenario, true).result]);
  expect(judged).toEqual([
    ['PASS', 'PASS'],
    ['FAIL', code === 'stale-report' ? 'INCOMPLETE' : 'FAIL'],
    ['FAIL', 'INCOMPLETE'],
  ]);
});

describe('attest', () => {
  it('writes an in-toto statement in a DSSE envelope, the same each time', async () => {
    const box = await wire();
    const head = commit(box);
    const { status, stdout } = await box.run('attest', ...RESULTS);
    const envelope = box.readJson('attestation.json');
    const { identity } = (await box.check(...RESULTS)).matrix;
    expect([status, envelope.payloadType, envelope.signatures]).toEqual([0, 'application/vnd.in-toto+json', []]);
    expect(JSON.parse(Buffer.from(envelope.payload, 'base64').toString())).toMatchObject({
      _type: 'https://in-toto.io/Statement/v1',
      subject: [
        { name: 'scenario', digest: { sha256: identity.scenarioFingerprint } },
        { name: 'execution', digest: { sha256: identity.executionDigest } },
        { name: 'Acme', digest: { gitCommit: head } },
      ],
      predicateType: 'urn:spec-matrix:attestation:v1',
      predicate: { ...identity, result: 'PASS', signer: null, notice: expect.stringContaining('self-assessment') },
    });
    expect(stdout).toContain('neither a certification nor a claim of MCP-RES conformance');
    expect(stdout).toContain('self-assessment');
    await box.run('attest', ...RESULTS);
    expect(box.readJson('attestation.json')).toEqual(envelope);
  });

  it.each([
    ['a failure', { report: FAILING }, 'FAIL', ['1 error in the check', '1 cited test failed']],
    ['a baselined failure', { report: FAILING, accept: true }, 'FAIL', ['1 cited test failed', BASELINED]],
    ['a MUST deviation', { close: because('deviation') }, 'FAIL', ['1 MUST knowingly not followed']],
    ['a gap', { close: because('gap') }, 'FAIL', ['1 error in the check', '1 MUST not fully tested']],
    ['a baselined gap', { close: because('gap'), accept: true }, 'INCOMPLETE', ['1 MUST not fully tested', BASELINED]],
    [
      'an unchecked level',
      { close: because('gap'), config: { check: { levels: [] } } },
      'INCOMPLETE',
      ['1 MUST not fully tested'],
    ],
    ['no results', { flags: [] }, 'INCOMPLETE', ['no test results']],
    [
      'an unobserved test',
      { report: UNSEEN },
      'INCOMPLETE',
      ['1 cited test not observed', '1 error about a test that did not run'],
    ],
    [
      'a baselined unobserved test',
      { report: UNSEEN, accept: true },
      'INCOMPLETE',
      ['1 cited test not observed', BASELINED],
    ],
    ['nothing tested', { open: because('n/a'), close: because('n/a') }, 'INCOMPLETE', ['no requirement passed a test']],
    ['a control left out', { config: { controls: { mutant: {} } } }, 'INCOMPLETE', ['1 configured control left out']],
  ])('gives no PASS for %s', async (_what, given, result, reasons) => {
    const { report = PASSING, open = tested('opens'), close = tested('closes'), flags = RESULTS } = given;
    const box = await wire(report, given.config);
    box.map({ open, close });
    if (given.accept) expect((await box.run('check', ...flags, '--update-baseline')).status).toBe(0);
    expect(await box.run('attest', ...flags, '--json')).toMatchObject({ status: 1, json: { result, reasons } });
    expect(await box.run('verify', 'attestation.json', '--json')).toMatchObject({
      status: 1,
      json: { result, reasons },
    });
  });

  it("signs DSSE's encoding of the payload, under the hash of the public key", async () => {
    const { box, key, keyid } = await signed();
    const { payloadType, payload, signatures } = box.readJson('attestation.json');
    const [body, publicKey] = [Buffer.from(payload, 'base64'), createPublicKey(readFileSync(key.public))];
    const encoded = Buffer.from(`DSSEv1 ${payloadType.length} ${payloadType} ${body.length} ${body}`);
    const signature = Buffer.from(signatures[0].sig, 'base64');
    expect([encoded, body].map((bytes) => verify(null, bytes, publicKey, signature))).toEqual([true, false]);
    const der = publicKey.export({ type: 'spki', format: 'der' });
    expect(keyid).toBe(createHash('sha256').update(der).digest('hex'));
  });

  it('never shows or stores the private key', async () => {
    const { box, key, attested } = await signed();
    const refused = [
      await box.run('attest', '--key', `-----BEGIN PRIVATE KEY-----\n${key.secret}\n-----END PRIVATE KEY-----`),
      await box.run('attest', '--key', key.public),
      await box.run('attest', '--key', keyPair('ed448').private),
      await box.run('verify', 'attestation.json', '--key', key.private),
      await box.run('verify', key.private),
    ];
    expect(refused.map(({ status }) => status)).toEqual([2, 2, 2, 2, 2]);
    const { payload } = box.readJson('attestation.json');
    const shown = [attested, ...refused].map(({ output }) => output);
    expect([...shown, ...Object.values(contents(box.root)), atob(payload)].join()).not.toContain(key.secret);
  });

  it('overwrites nothing but an attestation, and takes no name without a key', async () => {
    const box = await wire();
    expect((await box.run('attest', ...RESULTS, '--out', 'junit.xml')).status).toBe(2);
    expect((await box.run('attest', ...RESULTS, '--signer', 'Release CI')).status).toBe(2);
    expect([box.read('junit.xml'), box.exists('attestation.json')]).toEqual([PASSING, false]);
  });
});
