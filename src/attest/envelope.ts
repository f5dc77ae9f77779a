import { createPublicKey, sign, verify, type KeyObject } from 'node:crypto';
import * as v from 'valibot';
import { fields } from '../files/data-file.js';
import { canonicalJson } from './digest.js';
import { keyIdOf, spkiOf } from './keys.js';
import { PREDICATE_TYPE, type Statement } from './statement-schema.js';

const PAYLOAD_TYPE = 'application/vnd.in-toto+json';

/** DSSE, with the public key beside the signature, as SPKI DER in base64. */
export const envelopeSchema = fields({
  payloadType: v.literal(PAYLOAD_TYPE, 'Give a file that `spec-matrix attest` wrote.'),
  payload: v.string(),
  signatures: v.pipe(
    v.array(fields({ keyid: v.string(), sig: v.string(), publicKey: v.string() })),
    v.maxLength(1, 'An attestation has one signature at most.'),
  ),
});

export type Envelope = v.InferOutput<typeof envelopeSchema>;

/** DSSE's pre-authentication encoding: the bytes that are signed. */
const signedBytes = (payload: Buffer): Buffer =>
  Buffer.concat([Buffer.from(`DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${payload.length} `), payload]);

/** Either alphabet, as DSSE asks. Node skips stray characters, which here make the value empty. */
export function fromBase64(text: string): Buffer {
  const bytes = Buffer.from(text, 'base64');
  const urlSafe = text
    .replaceAll('+', '-')
    .replaceAll('/', '_')
    .replace(/={1,2}$/, '');
  return bytes.toString('base64url') === urlSafe ? bytes : Buffer.alloc(0);
}

export function envelopeOf(statement: Statement, key?: KeyObject): Envelope {
  const payload = Buffer.from(canonicalJson(statement));
  const signatures = (key ? [key] : []).map((own) => ({
    keyid: keyIdOf(own),
    sig: sign(null, signedBytes(payload), own).toString('base64'),
    publicKey: spkiOf(own).toString('base64'),
  }));
  return { payloadType: PAYLOAD_TYPE, payload: payload.toString('base64'), signatures };
}

/** Whether the key in the envelope has this id and made this signature. That says nothing about whose key it is. */
export function signatureHolds(payload: Buffer, { keyid, sig, publicKey }: Envelope['signatures'][number]): boolean {
  try {
    const key = createPublicKey({ key: fromBase64(publicKey), format: 'der', type: 'spki' });
    if (key.asymmetricKeyType !== 'ed25519' || keyIdOf(key) !== keyid) return false;
    return verify(null, signedBytes(payload), key, fromBase64(sig));
  } catch {
    return false;
  }
}

/** Whether `attest` wrote this text, valid or not. */
export function isAttestation(text: string): boolean {
  try {
    return Buffer.from(v.parse(envelopeSchema, JSON.parse(text)).payload, 'base64').includes(PREDICATE_TYPE);
  } catch {
    return false;
  }
}
