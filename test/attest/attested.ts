import { generateKeyPairSync } from 'node:crypto';
import { git } from '../helpers/git.js';
import { musts, project, tested } from '../helpers/project.js';
import { sandbox } from '../helpers/sandbox.js';
import { junit } from '../results/junit.js';

export const RESULTS = ['--results', 'junit.xml'];
export const PASSING = junit({ opens: 'passed', closes: 'passed' });
export const FAILING = junit({ opens: 'passed', closes: 'failed' });

export function commit(box) {
  git(box.root, ['init', '-q']);
  git(box.root, ['add', '--', '.', ':!junit.xml']);
  git(box.root, ['commit', '-q', '--allow-empty', '-m', 'Work']);
  return git(box.root, ['rev-parse', 'HEAD']);
}

/** A project whose two MUSTs are tested, with a report. */
export async function wire(report = PASSING, config = {}) {
  const box = await project(musts('open', 'close'), { config, files: { 'junit.xml': report } });
  box.map({ open: tested('opens'), close: tested('closes') });
  return box;
}

/** The files of a new key, outside any project. */
export function keyPair(type = 'ed25519') {
  const { privateKey, publicKey } = generateKeyPairSync(type, {
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
    publicKeyEncoding: { type: 'spki', format: 'pem' },
  });
  const box = sandbox({ private: privateKey, public: publicKey });
  return { private: box.path('private'), public: box.path('public'), secret: privateKey.split('\n')[1] };
}

export async function signed(report = PASSING) {
  const [box, key] = [await wire(report), keyPair()];
  const attested = await box.run('attest', ...RESULTS, '--key', key.private, '--signer', 'Release CI');
  return { box, key, attested, keyid: box.readJson('attestation.json').signatures[0].keyid };
}
