import { createHash, createPrivateKey, createPublicKey, type KeyObject } from 'node:crypto';
import { resolve } from 'node:path';
import { readText } from '../files/read.js';
import { InputError } from '../model/input-error.js';

const REMEDIES = {
  private: 'Make one with `openssl genpkey -algorithm ed25519 -out key.pem`.',
  public: 'The signer makes it with `openssl pkey -in key.pem -pubout -out key.pub.pem`.',
};

export const spkiOf = (key: KeyObject): Buffer =>
  (key.type === 'private' ? createPublicKey(key) : key).export({ type: 'spki', format: 'der' });

/** The SHA-256 of the public key in SPKI DER. */
export const keyIdOf = (key: KeyObject): string => createHash('sha256').update(spkiOf(key)).digest('hex');

/** Reads an Ed25519 key from a PEM file. No message quotes the file, or a key that was given in place of its path. */
export function readKey(kind: 'private' | 'public', cwd: string, file: string): KeyObject {
  if (/-----|\n|^MC4CAQAw/.test(file) || file === '')
    throw new InputError('--key takes the path of a PEM file.', {
      remedy: 'Save the key to a file outside the repository, and give its path.',
    });
  const text = readText(resolve(cwd, file), file);
  const refuse = (problem: string): InputError => new InputError(problem, { file, remedy: REMEDIES[kind] });
  if (kind === 'public' && text.includes('PRIVATE KEY')) throw refuse('This is a private key. Give the public one.');
  if (text.includes('ENCRYPTED')) throw refuse('This key has a passphrase, and spec-matrix asks for none.');
  let key: KeyObject;
  try {
    key = kind === 'private' ? createPrivateKey(text) : createPublicKey(text);
  } catch {
    throw refuse(`This is no ${kind} key in ${kind === 'private' ? 'PKCS #8' : 'SPKI'} PEM.`);
  }
  if (key.asymmetricKeyType !== 'ed25519') throw refuse(`This key is ${key.asymmetricKeyType}, not Ed25519.`);
  return key;
}
