import { groupBy } from '../../model/collections.js';
import { isStub, type Entry, type Mapping } from '../../model/entry.js';
import type { Matrix, MatrixRequirement } from '../../model/matrix.js';
import type { Retired } from '../../model/requirement.js';
import type { Mapped } from './change-report.js';

function fromEntry({ id, status, tests = [], sameAs, reason, note, place }: Entry): Mapped {
  return { id, status, tests: tests.map(({ ref }) => ref), sameAs, reason, note, place };
}

/** What counts for a present sentence, from its entry, a test that names it or a rule. */
export function mappedOf(row: MatrixRequirement | undefined): Mapped | undefined {
  if (!row || row.status === 'unmapped') return undefined;
  const { id, status, tests, sameAs, reason, note, mappedAt } = row;
  return { id, status, tests: tests.map(({ ref }) => ref), sameAs, reason, note, place: mappedAt };
}

export interface EntryFinder {
  /** What waits for `accept` before it counts for this present id. */
  waitingFor: (id: string) => Mapped | undefined;
  /** What still names this removed sentence, under its last id or an earlier one. */
  orphanOf: (id: string) => Mapped | undefined;
}

export function entryFinder(mapping: Mapping, matrix: Matrix, retired: Retired[]): EntryFinder {
  const entries = new Map(mapping.entries.filter((entry) => !isStub(entry)).map((entry) => [entry.id, entry]));
  const findings = [...matrix.findings, ...matrix.baselined];
  const left = findings.filter(
    ({ code, severity }) => severity === 'error' && (code === 'needs-review' || code === 'stale-id'),
  );
  const naming = groupBy(left, ({ id }) => id);
  const inReview = new Map(left.map(({ successor, id }) => [successor, id]));

  /** The entry under an id, with the tests that name it by `@covers`. */
  const under = (id: string | undefined): Mapped | undefined => {
    if (id === undefined) return undefined;
    const entry = entries.get(id);
    const covering = (naming.get(id) ?? []).flatMap(({ test }) => test ?? []);
    if (!entry) return covering.length > 0 ? { id, status: 'tested', tests: covering } : undefined;
    const mapped = fromEntry(entry);
    return { ...mapped, tests: [...new Set([...mapped.tests, ...covering])] };
  };

  // Read from the newest, each successor already knows the id that its chain ends in.
  const lastIds = new Map<string, string>();
  for (const { id, successor } of retired.toReversed()) {
    if (!lastIds.has(id)) lastIds.set(id, successor === undefined ? id : (lastIds.get(successor) ?? successor));
  }
  const orphans = new Map([...naming.keys()].filter(under).map((id = '') => [lastIds.get(id) ?? id, id]));
  return {
    waitingFor(id) {
      const old = inReview.get(id);
      return old === undefined ? undefined : (under(old) ?? { id: old, tests: [] });
    },
    orphanOf: (id) => under(id) ?? under(orphans.get(lastIds.get(id) ?? id)),
  };
}
