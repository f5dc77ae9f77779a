import { join } from 'node:path';
import { formatBaseline, parseBaseline } from '../check/baseline-file.js';
import { mergeBaselines } from '../check/baseline.js';
import { readSpecInput } from '../extract/spec-pages.js';
import { commitChanges, type ProjectChange } from '../files/commit.js';
import { readConflict, type Conflict } from '../files/conflicts.js';
import { gitBytes } from '../files/git.js';
import { decodeLeniently, encodeLike, readBytesIfExists } from '../files/read.js';
import { formatJson } from '../files/write.js';
import type { BaselineItem } from '../model/finding.js';
import { InputError } from '../model/input-error.js';
import { versionOf, type RequirementsFile, type Retired } from '../model/requirement.js';
import type { GitOptions } from '../pin/git.js';
import { refuseLinks } from '../pin/pin-changes.js';
import { changedSettings } from '../pin/source.js';
import { matchesLock, originalBytes, verifyPin } from '../pin/verify.js';
import { BASELINE_FILE, CONFIG_FILE, lockFile, requirementsFile } from '../project/layout.js';
import { parseLock, type Lock } from '../project/lock.js';
import { isPinned, specKey, type PinnedSpec, type Project, type Spec } from '../project/project.js';
import { parseRequirements } from '../project/requirements-file.js';

/** In the encoding and with the line ends that the file has. */
function resolvedAs({ file, before }: Conflict, text: string): ProjectChange {
  const hasCrlf = decodeLeniently(before).includes('\r\n');
  return { file, before, after: encodeLike(before, hasCrlf ? text.replaceAll('\n', '\r\n') : text) };
}

/** The side whose settings are those of the configuration. */
function chooseLock(spec: PinnedSpec, { file }: Conflict, locks: Lock[]): Lock {
  const [lock, other] = locks.filter((one) => changedSettings(spec, one).length === 0);
  if (lock && (!other || versionOf(other) === versionOf(lock)))
    return other?.otherFiles && !lock.otherFiles ? other : lock;
  const problem = lock
    ? `The two sides of this merge pin "${lock.ref ?? lock.download}" ${lock.commit ? 'at different commits' : 'with different hashes'}, and ${CONFIG_FILE} does not say which holds.`
    : `Neither side of this merge has the settings of ${CONFIG_FILE}.`;
  throw new InputError(problem, {
    file,
    remedy: `Take one side with \`git checkout --ours ${file}\` or --theirs. Then run \`spec-matrix pin ${specKey(spec)}\` and \`spec-matrix sync\`.`,
  });
}

/** The files of a lock, if the folder of the pin and the sides of the merge hold them all. */
function filesAtHand(root: string, { location }: PinnedSpec, lock: Lock): Map<string, Buffer> | undefined {
  const files = new Map<string, Buffer>();
  for (const name of Object.keys(lock.files)) {
    const file = `${location}/${name}`;
    let bytes = readBytesIfExists(join(root, file), file);
    for (const version of ['HEAD', 'MERGE_HEAD', 'REBASE_HEAD', 'CHERRY_PICK_HEAD'])
      if (!bytes || !matchesLock(lock, name, bytes))
        bytes = gitBytes(root, ['cat-file', 'blob', `${version}:./${file}`]);
    if (!bytes || !matchesLock(lock, name, bytes)) return undefined;
    files.set(name, originalBytes(lock, name, bytes));
  }
  return files;
}

/** Also makes the pinned pages those of the chosen lock, since git has merged them too. */
async function resolveLock({ root }: Project, spec: PinnedSpec, conflict: Conflict, git: GitOptions): Promise<void> {
  const locks = [conflict.ours, conflict.theirs].map((text) => parseLock(text, conflict.file));
  const lock = chooseLock(spec, conflict, locks);
  let files = filesAtHand(root, spec, lock);
  if (!files) {
    const { fetchPin } = await import('../pin/fetch-pin.js');
    const { countKeywords } = await import('../extract/unread.js');
    ({ files } = await fetchPin(root, spec, { ...git, countKeywords, locked: lock }));
  }
  const pages = [...new Set(locks.flatMap((one) => Object.keys(one.files)))].flatMap((name): ProjectChange | [] => {
    const file = `${spec.location}/${name}`;
    refuseLinks(root, file);
    const [before, after] = [readBytesIfExists(join(root, file), file), files.get(name)];
    return before && after && matchesLock(lock, name, before) ? [] : { file, before, after };
  });
  commitChanges(root, [...pages, resolvedAs(conflict, formatJson(lock))]);
}

/** Every record of both. A chain of ids runs forward, so each side keeps its order, and ours stays last. */
function joinHistories(ours: Retired[], theirs: Retired[]): Retired[] {
  const keyOf = ({ id, change, successor, context, introduces, subject }: Retired): string =>
    JSON.stringify([id, change, successor, context, introduces, subject]);
  const keys = ours.map(keyOf);
  const joined: Retired[] = [];
  const shared = new Set<number>();
  let next = 0;
  for (const record of theirs) {
    const key = keyOf(record);
    const at = keys.findIndex((one, index) => one === key && !shared.has(index));
    if (at === -1) joined.push(record);
    else shared.add(at);
    while (next <= at) joined.push(ours[next++] as Retired);
  }
  return [...joined, ...ours.slice(next)];
}

/** Reads the merged pages as a change of each side, so that the ids of both keep resolving. */
async function resolveRequirements(project: Project, spec: Spec, conflict: Conflict): Promise<void> {
  const [mismatch] = isPinned(spec) ? verifyPin(project, spec) : [];
  if (mismatch) throw new InputError(mismatch.message, mismatch);
  const input = readSpecInput(project, spec);
  const { extractFrom } = await import('../extract/extract-spec.js');
  async function extract(previous: RequirementsFile): Promise<RequirementsFile> {
    const { file, findings, warnings } = await extractFrom(project.root, spec, { ...input, previous });
    const open = warnings.find(({ message }) => message.includes('merge conflict'));
    if (open) {
      const remedy = 'Resolve it by hand, and run `spec-matrix sync` again.';
      throw new InputError('This page holds the marks of a merge conflict.', {
        file: open.file,
        line: open.line,
        remedy,
      });
    }
    if (findings[0]) throw new InputError(findings[0].message, findings[0]);
    return file;
  }
  const ours = await extract(parseRequirements(conflict.ours, conflict.file));
  const theirs = await extract(parseRequirements(conflict.theirs, conflict.file));
  const numbers = [theirs, ours].flatMap(({ formerNumbers = [] }) => formerNumbers);
  const formerNumbers = [...new Map(numbers.map((one) => [JSON.stringify(one), one])).values()];
  const merged = await extract({ ...ours, retired: joinHistories(ours.retired, theirs.retired), formerNumbers });
  commitChanges(project.root, [resolvedAs(conflict, formatJson(merged))]);
}

export interface MergedBaseline {
  text: string;
  /** How many items of one side were left out, since nothing tells whether the other side fixed them. */
  undecided: number;
}

/** The baseline that follows from its conflict, if it has one. It is not written. */
export function mergedBaseline({ root }: Project): MergedBaseline | undefined {
  const conflict = readConflict(root, BASELINE_FILE);
  if (!conflict) return undefined;
  // A side that is cut from the marks may lack the comma where its lines meet the other's.
  const parse = (text: string): { $schema?: string; items: BaselineItem[] } =>
    parseBaseline(text === '' ? undefined : text.replace(/\}(?=\r?\n *\{)/g, '},'));
  const [ours, theirs] = [parse(conflict.ours), parse(conflict.theirs)];
  const base = conflict.base === undefined ? undefined : parse(conflict.base).items;
  const { accepted, removed } = mergeBaselines(ours.items, theirs.items, base);
  const text = formatBaseline(accepted, ours.$schema ?? theirs.$schema);
  const hasCrlf = decodeLeniently(conflict.before).includes('\r\n');
  return { text: hasCrlf ? text.replaceAll('\n', '\r\n') : text, undecided: base ? 0 : removed };
}

/**
 * Resolves the conflicts in locks and requirements files, and gives their names. Each is written at once, since the
 * next is made from it. A run that stops in between can be repeated.
 */
export async function resolveSpecConflicts(
  project: Project,
  { dryRun, ...git }: GitOptions & { dryRun?: boolean },
): Promise<string[]> {
  const resolved: string[] = [];
  for (const spec of project.specs) {
    const lock = isPinned(spec) ? readConflict(project.root, lockFile(specKey(spec))) : undefined;
    if (lock && isPinned(spec) && !dryRun) await resolveLock(project, spec, lock, git);
    const requirements = readConflict(project.root, requirementsFile(specKey(spec)));
    if (requirements && !dryRun) await resolveRequirements(project, spec, requirements);
    resolved.push(...[lock, requirements].flatMap((conflict) => conflict?.file ?? []));
  }
  return resolved;
}
