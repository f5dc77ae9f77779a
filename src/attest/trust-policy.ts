import * as v from 'valibot';
import { fields, parseDataFile } from '../files/data-file.js';
import { keyOf, parseTree, repeatedKey } from '../files/json5-tree.js';
import { InputError } from '../model/input-error.js';
import { digestSchema } from './statement-schema.js';

const DAY_MILLISECONDS = 24 * 60 * 60 * 1000;
const TIME_REMEDY = 'Write a day such as "2027-06-30", or a time with its zone such as "2027-06-30T12:00:00Z".';

/** `Date.parse` takes 30 February for a day in March. */
const exists = (time: string): boolean =>
  !Number.isNaN(Date.parse(time)) && new Date(time.slice(0, 10)).toJSON()?.slice(0, 10) === time.slice(0, 10);

const time = v.optional(
  v.pipe(
    v.string(TIME_REMEDY),
    v.regex(/^\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d))?$/, TIME_REMEDY),
    v.check(exists, TIME_REMEDY),
  ),
);

export const trustPolicySchema = fields({
  $schema: v.optional(v.string()),
  version: v.literal(1, 'Write version: 1.'),
  validFrom: time,
  validUntil: time,
  signers: v.array(fields({ name: v.string(), keyid: digestSchema, validFrom: time, validUntil: time })),
  revokedKeys: v.optional(v.array(digestSchema), []),
});

export type TrustPolicy = v.InferOutput<typeof trustPolicySchema>;

export function parseTrustPolicy(text: string, file: string): TrustPolicy {
  const policy = parseDataFile(text, file, trustPolicySchema);
  // A second list of revoked keys would silently replace the first.
  const repeated = repeatedKey(parseTree(text, file));
  if (!repeated) return policy;
  const { line, column } = repeated.loc.start;
  throw new InputError(`"${keyOf(repeated)}" is given twice.`, { file, line, column, remedy: 'Merge the two.' });
}

/** A day without a time counts whole, in UTC. */
function outOfTime(
  what: string,
  { validFrom, validUntil }: Pick<TrustPolicy, 'validFrom' | 'validUntil'>,
  now: number,
): string[] {
  if (validFrom && now < Date.parse(validFrom)) return [`${what} is not valid before ${validFrom}.`];
  if (!validUntil) return [];
  const end = Date.parse(validUntil) + (validUntil.includes('T') ? 0 : DAY_MILLISECONDS);
  return now >= end ? [`${what} expired after ${validUntil}.`] : [];
}

/** Judged at the time of verifying, since a time of signing would be only the signer's word. */
export function judgeSigner(
  policy: TrustPolicy,
  { keyid, name }: { keyid: string; name: string | null },
  now: number,
): { knownAs?: string; objections: string[] } {
  const objections = outOfTime('The policy', policy, now);
  if (policy.revokedKeys.includes(keyid)) return { objections: [...objections, 'The key is revoked.'] };
  const listed = policy.signers.filter((signer) => signer.keyid === keyid);
  if (listed.length === 0) return { objections: [...objections, 'The policy does not list the key.'] };
  const named = listed.filter((signer) => name === null || signer.name === name);
  const signer = named.find((item) => outOfTime('', item, now).length === 0) ?? named[0];
  if (!signer) return { objections: [...objections, `The policy does not list the key under the name "${name}".`] };
  return { knownAs: signer.name, objections: [...objections, ...outOfTime('The key', signer, now)] };
}
