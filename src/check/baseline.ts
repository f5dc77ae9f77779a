import { cellText } from '../model/cell.js';
import { compareText, groupBy } from '../model/collections.js';
import { needsResults, type BaselineItem, type Finding, type FindingCode } from '../model/finding.js';
import { InputError } from '../model/input-error.js';
import type { Matrix } from '../model/matrix.js';
import { BASELINE_FILE } from '../project/layout.js';

/** An accepted finding, with its line in the baseline. */
export type Listed = BaselineItem & { line?: number };

/** These mean that the check itself cannot be trusted. */
const NEVER_ACCEPTED: FindingCode[] = [
  'pin-mismatch',
  'out-of-date',
  'suite-version',
  'duplicate-id',
  'invalid-entry',
  'stale-report',
  'stale-baseline',
];

const canAccept = ({ code, severity }: Finding): boolean => severity === 'error' && !NEVER_ACCEPTED.includes(code);

function acceptedAs({ code, id, test, case: name, cell, label, rule, file, citation }: BaselineItem): BaselineItem {
  if (citation !== undefined) return { code, file, citation };
  return { code, id, test, case: name, cell, label, rule, ...(code === 'unread-page' && { file }) };
}

/** The case and label of a failure decide its cell, which the baseline only shows. */
function keyOf({
  code,
  id = '',
  test = '',
  case: name = '',
  cell = {},
  label = '',
  rule = '',
  file = '',
  citation,
}: BaselineItem): string {
  if (citation !== undefined) return `\0${code}\0${file}\0${citation}`;
  const where = code === 'unread-page' ? file : code === 'test-failed' ? '' : Object.entries(cell).sort().join();
  // Some formats of report join the groups of a case with a space.
  return `${id}\0${code}\0${test}\0${label}\0${rule}\0${name.replaceAll(' > ', ' ')}\0${where}`;
}

/** An item that names no case holds for every case of its test. */
const keyOfAllCases = (item: BaselineItem): string => keyOf({ ...item, case: undefined });

/** The items that would accept a finding. To admit a gap is no worse than to leave its sentence unmapped. */
function keysFor(finding: Finding): string[] {
  const keys = [keyOf(finding), keyOfAllCases(finding)];
  return finding.code === 'gap' ? [...keys, keyOf({ code: 'unmapped', id: finding.id })] : keys;
}

function staleFinding({ line, ...listed }: Listed): Finding {
  const { code, id, test, label, rule } = listed;
  const about = [
    id,
    rule,
    listed.file,
    listed.citation && `"${listed.citation}"`,
    test && `"${test}"`,
    listed.case && `in the case "${listed.case}"`,
    listed.cell && `at ${cellText(listed.cell)}`,
    label && `under ${label}`,
  ]
    .filter(Boolean)
    .join(' ');
  const why = NEVER_ACCEPTED.includes(code) ? 'which it cannot hold' : 'which no longer occurs';
  return {
    code: 'stale-baseline',
    severity: 'error',
    message: `The baseline lists ${code}${about && ` for ${about}`}, ${why}.`,
    remedy: needsResults(code)
      ? 'Remove it from the baseline. `spec-matrix check --update-baseline` with these results does, and also accepts any new finding.'
      : 'Run `spec-matrix sync` to take it out of the baseline.',
    id,
    listed,
    file: BASELINE_FILE,
    line: line ?? 1,
  };
}

/** Splits findings into those that the baseline accepts and the rest, and adds one for each stale item. */
export function applyBaseline(
  all: Finding[],
  baseline: Listed[],
  wasEvaluated: (item: BaselineItem) => boolean,
  presentId: (id: string) => string,
): Pick<Matrix, 'findings' | 'baselined'> {
  const today = (item: Listed): Listed => (item.id ? { ...item, id: presentId(item.id) } : item);
  const listed = new Map(baseline.map((item) => [keyOf(today(item)), item]));
  const unseen = new Map(listed);
  const findings: Finding[] = [];
  const baselined: Finding[] = [];
  for (const finding of all) {
    const keys = canAccept(finding) ? keysFor(finding) : [];
    for (const key of keys) unseen.delete(key);
    (keys.some((key) => listed.has(key)) ? baselined : findings).push(finding);
  }
  for (const item of unseen.values()) {
    if (NEVER_ACCEPTED.includes(item.code) || wasEvaluated(today(item))) findings.push(staleFinding(item));
  }
  return { findings, baselined };
}

export interface BaselineChange {
  accepted: BaselineItem[];
  added: number;
  removed: number;
}

/** The baseline that accepts all it can of a check. What the check found stale leaves it, and an item gains its cases. */
export function nextBaseline(
  old: BaselineItem[],
  { findings, baselined }: Pick<Matrix, 'findings' | 'baselined'>,
): BaselineChange {
  const items = new Map(old.map((item) => [keyOf(item), acceptedAs(item)]));
  const before = items.size;
  for (const { listed } of findings) if (listed) items.delete(keyOf(listed));
  const kept = items.size;
  for (const finding of findings) if (canAccept(finding)) items.set(keyOf(finding), acceptedAs(finding));
  const added = items.size - kept;
  const narrowed = baselined.filter((finding) => finding.case !== undefined && items.has(keyOfAllCases(finding)));
  for (const finding of narrowed) items.set(keyOf(finding), acceptedAs(finding)).delete(keyOfAllCases(finding));
  const accepted = [...items].sort(([a], [b]) => compareText(a, b)).map(([, item]) => item);
  return { accepted, added, removed: before - kept };
}

/** The names by which a finding can be chosen. */
function namesOf({ code, id, successor, test, rule, file }: Finding): string[] {
  const subjects = [id, successor, test, rule, id === undefined ? file : undefined].filter((one) => one !== undefined);
  return [...subjects, ...subjects.map((subject) => `${code}:${subject}`), ...(id && test ? [`${id}:${test}`] : [])];
}

/** The findings that `names` choose. A name must mean one finding, though that may fail in several cases or runs. */
export function chooseFindings(
  { findings, baselined }: Pick<Matrix, 'findings' | 'baselined'>,
  names: string[],
): Finding[] {
  return names.flatMap((name) => {
    const isNamed = (finding: Finding): boolean => namesOf(finding).includes(name);
    const named = findings.filter((finding) => canAccept(finding) && isNamed(finding));
    if (named.length === 0 && !baselined.some(isNamed)) {
      const other = findings.find((finding) => finding.severity === 'error' && isNamed(finding));
      throw other
        ? new InputError(`The baseline cannot hold ${other.code}.`, { remedy: other.remedy })
        : new InputError(`This check has no error for "${name}".`, {
            remedy: 'Give the whole id, test or file, as `spec-matrix check` prints it with the same --results.',
          });
    }
    const kinds = [...groupBy(named, ({ code, id, test }) => JSON.stringify([code, id, test])).values()];
    if (kinds.length < 2) return named;
    const exact = kinds.flatMap(([one]) => {
      const others = new Set(kinds.flatMap(([other]) => (other && other !== one ? namesOf(other) : [])));
      return (one && namesOf(one).findLast((own) => !others.has(own))) ?? [];
    });
    if (exact.length < kinds.length) return named;
    throw new InputError(`"${name}" has ${kinds.length} findings.`, {
      remedy: `Give one or more of: ${exact.map((one) => `"${one}"`).join(', ')}.`,
    });
  });
}

/**
 * What both sides of a merge accept, and what one side added. An item that one side lacks was fixed there, unless
 * `base` shows that it is new. So with no `base`, it is left out.
 */
export function mergeBaselines(ours: BaselineItem[], theirs: BaselineItem[], base?: BaselineItem[]): BaselineChange {
  const [left, right, old] = [ours, theirs, base].map((items) => items && new Set(items.map(keyOf)));
  const holds = (keys: Set<string> | undefined, item: BaselineItem): boolean =>
    keys === undefined || keys.has(keyOf(item)) || keys.has(keyOfAllCases(item));
  const all = nextBaseline([...ours, ...theirs], { findings: [], baselined: [] }).accepted;
  const accepted = all.filter((item) => (holds(left, item) && holds(right, item)) || !holds(old, item));
  return { accepted, added: 0, removed: all.length - accepted.length };
}
