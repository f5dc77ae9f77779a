import { SELF_ASSESSMENT } from '../model/identity.js';
import { DEFAULT_LABEL } from '../model/result.js';
import { fromBase64, signatureHolds, type Envelope } from './envelope.js';
import { resultOf } from './result.js';
import type { AttestedResult, Predicate, ReportDigest } from './statement-schema.js';
import { contradictionsIn, parseStatement } from './statement.js';
import { judgeSigner, type TrustPolicy } from './trust-policy.js';

type GivenReport = ReportDigest & { file: string };

export interface Expectations {
  policy?: TrustPolicy;
  /** The id of the one key that may have signed. */
  keyid?: string;
  reports: GivenReport[];
  now: number;
}

/** Four answers that stand apart. */
export interface Verification {
  version: 1;
  /** Intact, not rejected, and `PASS`. */
  ok: boolean;
  integrity: { intact: boolean; problems: string[]; reportsCompared: number };
  /** `claimedName` is the signer's own word. */
  signer: { signature: 'none' | 'valid' | 'invalid'; keyid: string | null; claimedName: string | null };
  trust: { status: 'accepted' | 'rejected' | 'not-checked'; knownAs: string | null; problems: string[] };
  /** Null, like `predicate`, when it is not intact. */
  result: AttestedResult | null;
  reasons: string[];
  predicate: Predicate | null;
  notice: string;
}

/** Once a report of one role is given, all of that role must be. One without a label may stand for any label. */
function reportProblems(attested: ReportDigest[], given: GivenReport[]): string[] {
  const left = attested.filter(({ role }) => given.some((report) => report.role === role));
  const unlabelled = ({ label }: GivenReport): number => Number(label === DEFAULT_LABEL);
  const problems: string[] = [];
  for (const { role, label, sha256, file } of given.toSorted((a, b) => unlabelled(a) - unlabelled(b))) {
    const at = left.findIndex(
      (report) => report.sha256 === sha256 && report.role === role && [report.label, DEFAULT_LABEL].includes(label),
    );
    if (at !== -1) left.splice(at, 1);
    else problems.push(`${file} is not an attested report${label === DEFAULT_LABEL ? '' : ` of ${label}`}.`);
  }
  if (problems.length > 0) return problems;
  return left.map(({ label, sha256 }) => `The attested report ${sha256} of ${label} was not given.`);
}

function trustIn(signer: Verification['signer'], { policy, keyid, now }: Expectations): Verification['trust'] {
  if (!policy && !keyid) return { status: 'not-checked', knownAs: null, problems: [] };
  if (signer.keyid === null) return { status: 'rejected', knownAs: null, problems: ['It has no valid signature.'] };
  const judged = policy && judgeSigner(policy, { keyid: signer.keyid, name: signer.claimedName }, now);
  const problems = [
    ...(keyid && keyid !== signer.keyid ? ['Another key than the given one signed it.'] : []),
    ...(judged?.objections ?? []),
  ];
  return { status: problems.length > 0 ? 'rejected' : 'accepted', knownAs: judged?.knownAs ?? null, problems };
}

export function verifyEnvelope(envelope: Envelope, expected: Expectations): Verification {
  const payload = fromBase64(envelope.payload);
  const statement = parseStatement(payload);
  const [signature] = envelope.signatures;
  const keyid = signature && signatureHolds(payload, signature) ? signature.keyid : null;
  const named = statement?.predicate.signer;
  const signer: Verification['signer'] = {
    signature: keyid ? 'valid' : signature ? 'invalid' : 'none',
    keyid,
    claimedName: named?.keyid === keyid ? named.name : null,
  };

  const problems = signer.signature === 'invalid' ? ['The signature does not fit the payload.'] : [];
  if (!statement) problems.push('The payload is no statement that this version of spec-matrix writes.');
  else {
    if (named?.keyid !== signature?.keyid)
      problems.push(signature ? 'The statement does not name the key that signed.' : 'Its signature was removed.');
    problems.push(
      ...contradictionsIn(statement),
      ...reportProblems(statement.predicate.execution?.reports ?? [], expected.reports),
    );
  }
  const predicate = problems.length === 0 ? (statement?.predicate ?? null) : null;
  const outcome = predicate && resultOf(predicate.counts, predicate.scenario, predicate.execution !== null);
  const trust = trustIn(signer, expected);
  return {
    version: 1,
    ok: outcome?.result === 'PASS' && trust.status !== 'rejected',
    integrity: { intact: predicate !== null, problems, reportsCompared: expected.reports.length },
    signer,
    trust,
    result: outcome?.result ?? null,
    reasons: outcome?.reasons ?? [],
    predicate,
    notice: SELF_ASSESSMENT,
  };
}
