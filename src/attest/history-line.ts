// A line of `site --history`, which records what one commit's check found.
import * as v from 'valibot';

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const idList = v.optional(v.string());
export const historyLineSchema = v.looseObject({
  version: v.literal(1),
  commit: v.pipe(v.string(), v.regex(/^[0-9a-f]{40,64}$/)),
  /** When it was committed, in UTC. `depth` counts its ancestors, and orders the commits of one second. */
  date: v.pipe(v.string(), v.isoTimestamp()),
  depth: count,
  dirty: v.optional(v.literal(true)),
  /** By spec, or by `spec@revision`. */
  pins: v.record(v.string(), v.string()),
  runs: v.array(v.string()),
  total: count,
  applicable: count,
  tested: count,
  passed: v.nullable(count),
  errors: count,
  /**
   * Only the ids that differ from an earlier line, so that a line stays small. That line is named by the `digest` of
   * all its ids, which holds however the lines are merged or sorted. Without `from`, the lists are whole.
   */
  ids: v.object({ digest: v.string(), from: v.optional(v.string()), passed: idList, tested: idList, lost: idList }),
});
