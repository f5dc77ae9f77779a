import { citationChecker } from '../check/cite-tests.js';
import { commitChanges } from '../files/commit.js';
import type { WrittenEntry } from '../mapping/edit/document.js';
import type { EntryEdit } from '../mapping/edit/edit-entries.js';
import type { Fields } from '../mapping/edit/edit-fields.js';
import { groupBy } from '../model/collections.js';
import { isStub, type Entry, type Place, type Status } from '../model/entry.js';
import { InputError } from '../model/input-error.js';
import type { Project } from '../project/project.js';
import { suiteOf } from '../suites/index.js';
import { unreviewedOf } from './across-revisions.js';
import { testChecker, type TestChecker } from './checked-tests.js';
import { awaitsReview, findIds, idFinder, placeOfUse, usesOfIds, type IdUses } from './id-uses.js';
import { fieldsFor, type EntryChange, type MapRequest, type Replaced } from './map-fields.js';
import { addRequirements, writeSentences } from './place-entries.js';
import { rekey } from './rekey.js';
import { shrinkBaseline } from './shrink-baseline.js';
import { applyEdits, openWorkspace, type OpenSpec, type Workspace } from './workspace.js';

export type { MapRequest } from './map-fields.js';

const LOOP_SHOWN = 6;

export interface MapOptions {
  /** Take the findings that this fixes out of the baseline. Without it the baseline is never written. */
  shrinkBaseline?: boolean;
  /** Work out the result, and write nothing. */
  dryRun?: boolean;
}

export interface MappedEntry extends Partial<Place>, Pick<Entry, 'reason' | 'sameAs' | 'note' | 'issue'> {
  id: string;
  /** What its entry says; absent with `sameAs`. */
  status?: Status;
  tests: string[];
  /** False if the entry already said so. */
  changed: boolean;
  replaced: Replaced[];
  warnings: string[];
}

export interface MapResult {
  entries: MappedEntry[];
  files: string[];
  /** How many findings left the baseline. */
  mended: number;
}

export interface Target {
  id: string;
  open: OpenSpec;
}

function presentRequirement({ specs }: Workspace, id: string): Target {
  for (const open of specs) {
    const resolved = open.history.resolveId(id);
    if (!('requirement' in resolved)) continue;
    const present = resolved.requirement.id;
    if (resolved.kind === 'moved' || present === id) return { id: present, open };
    const remedy = `Map ${present}, or carry the old entry over with \`spec-matrix accept ${id}\`.`;
    throw new InputError(`${id} was reworded, and is now ${present}.`, { remedy });
  }
  throw new InputError(`The sentence of ${id} was removed.`, { remedy: '`spec-matrix list` shows the present ids.' });
}

/** Makes the function that gives the present requirement for an id as a person types it. */
export function requirementFinder(workspace: Workspace): (text: string) => Target {
  const find = idFinder(workspace.specs.map(({ file }) => file));
  return (text) => presentRequirement(workspace, find(text));
}

/** The entry or stub to edit, if there is one. */
function editable(uses: IdUses | undefined): IdUses['entries'][number] | undefined {
  if (!uses) return undefined;
  const [entry, second] = uses.entries;
  const refuse = (problem: string, remedy: string): InputError =>
    new InputError(`${uses.id} ${problem}.`, { ...placeOfUse(uses), remedy });
  if (second) throw refuse('has two entries', 'Merge the two into one.');
  if (entry?.invalid) throw refuse('has an invalid entry', 'Fix it by hand; `spec-matrix check` says what is wrong.');
  if (awaitsReview(uses)) throw refuse('waits for review', `Run \`spec-matrix accept ${uses.id}\` first.`);
  return entry ?? uses.stubs[0];
}

/** Each test in full, or as the entry already cites it. */
function asCited(checker: TestChecker, refs: string[], old: Entry | undefined): string[] {
  const own = (old?.tests ?? []).filter(({ ref }) => !checker.isTag(ref));
  const written = new Map(own.map(({ ref }) => [checker.testsOf(ref)[0], ref]));
  return refs.map((ref) => written.get(ref) ?? ref);
}

/** The `sameAs` loops that the ids in `starts` lead to, each under its members. */
function loopsFrom(starts: Iterable<string>, targetOf: (id: string) => string | undefined): Map<string, string[]> {
  const loops = new Map<string, string[]>();
  const seen = new Set<string>();
  for (const start of starts) {
    const chain: string[] = [];
    let at: string | undefined = start;
    for (; at && !seen.has(at); at = targetOf(at)) {
      seen.add(at);
      chain.push(at);
    }
    const loop = at && chain.includes(at) ? chain.slice(chain.indexOf(at)) : [];
    for (const id of loop) loops.set(id, loop);
  }
  return loops;
}

/** A new `sameAs` means the present sentence of an id that came back, which only that id's own stub can say. */
function pinGenerations(workspace: Workspace, targets: Set<string>): void {
  if (targets.size === 0) return;
  const uses = usesOfIds(workspace);
  const returned = [...uses.values()].filter(({ id, resolved }) => targets.has(id) && resolved.kind === 'reworded');
  if (returned.length > 0) rekey(workspace, uses, returned);
}

function trimmed({ tests, replace, ...texts }: MapRequest): MapRequest {
  const { status, reason, sameAs, note, issue } = texts;
  const given = Object.entries({ status, reason, sameAs, note, issue }).filter(([, text]) => text?.trim());
  if (given.length === 0 && !tests?.length) {
    const remedy = 'Give --test, --status with --reason, --same-as, --note or --issue.';
    throw new InputError('There is nothing to write.', { remedy });
  }
  const fields = Object.fromEntries(given.map(([name, text]) => [name, text?.trim()]));
  return { ...fields, tests: tests?.length ? tests : undefined, replace };
}

/** What one edit did, beyond the text of the entry. */
type Edit = Target & Pick<MappedEntry, 'changed' | 'replaced' | 'warnings'>;

interface Edits {
  edits: Edit[];
  rekeyed: ReturnType<typeof rekey>;
}

/**
 * Makes the change for each present id, whose tests are checked already. A mapping file is parsed a fixed number of
 * times, however many there are. `onError` hears of each change that cannot be made.
 */
export function editEntriesOf(
  workspace: Workspace,
  changes: Map<string, EntryChange>,
  checker: TestChecker,
  onError: (id: string, error: unknown) => void,
): Edits {
  // An entry may still stand under an id that moved.
  const before = usesOfIds(workspace);
  const formers = groupBy(before.values(), ({ resolved }) =>
    'was' in resolved && 'requirement' in resolved ? resolved.requirement.id : undefined,
  );
  const movers = [...changes.keys()].flatMap(
    (id) => formers.get(id)?.filter((one) => one.resolved.kind === 'moved') ?? [],
  );
  const rekeyed = rekey(workspace, before, movers);
  const uses = rekeyed.moves.length > 0 ? usesOfIds(workspace) : before;

  const find = requirementFinder(workspace);
  const edits: Edit[] = [];
  const [inPlace, added] = [new Map<WrittenEntry, EntryEdit>(), new Map<string, Fields>()];
  const [targets, released] = [new Map<string, string>(), new Set<string>()];
  for (const [id, change] of changes) {
    try {
      const { open } = find(id);
      const old = editable(uses.get(id));
      const sameAs = change.sameAs && find(change.sameAs).id;
      const tests = change.tests && asCited(checker, change.tests, old);
      const { fields, replaced } = fieldsFor(old ?? {}, { ...change, tests, sameAs });
      if (sameAs) targets.set(id, sameAs);
      else if ('sameAs' in fields) released.add(id);
      if (old) inPlace.set(old, { fields: { ...fields, generation: open.history.generationOf(id) } });
      else added.set(id, fields);
      const warnings = (formers.get(id) ?? [])
        .filter((former) => awaitsReview(former) && former.entries.length > 0)
        .map(
          (former) =>
            `The entry of ${former.id}, an earlier wording, is still there, and fails the check. Delete it by hand.`,
        );
      edits.push({ id, open, changed: Object.keys(fields).length > 0, replaced, warnings });
    } catch (error) {
      onError(id, error);
    }
  }
  const targetOf = (id: string): string | undefined =>
    targets.get(id) ?? (released.has(id) ? undefined : uses.get(id)?.entries[0]?.sameAs);
  for (const [id, loop] of loopsFrom(targets.keys(), targetOf)) {
    if (!targets.has(id)) continue;
    const path = [...loop.slice(0, LOOP_SHOWN), loop.length > LOOP_SHOWN ? '…' : loop[0]].join(' → ');
    const remedy = 'Give one of them tests or a status in place of sameAs.';
    onError(id, new InputError(`This would make a sameAs loop: ${path}.`, { remedy }));
  }

  applyEdits(workspace, inPlace);
  for (const open of workspace.specs) addRequirements(workspace, open, new Set(added.keys()), added);
  pinGenerations(workspace, new Set([...targets.values()].filter((target) => !awaitsReview(uses.get(target)))));
  return { edits, rekeyed };
}

function unreviewedWarning(uses: IdUses | undefined): string[] {
  const revisions = unreviewedOf(uses);
  if (!uses || revisions.length === 0) return [];
  return [
    `${uses.id} has another context or block in ${revisions.join(' and ')}, where its entry does not count yet. \`spec-matrix check\` shows the difference, and \`spec-matrix accept ${uses.id}\` says that the entry holds there too.`,
  ];
}

function entryAfter({ id, changed, replaced, warnings }: Edit, own: Entry[] = []): MappedEntry {
  const { status, reason, sameAs, note, issue, tests = [], place } = own.find((one) => !isStub(one)) ?? own[0] ?? {};
  const ofSuites = tests.filter(({ ref }) => suiteOf(ref));
  const doubts = citationChecker([])(ofSuites, {}).findings.map(({ message, remedy }) => `${message} ${remedy}`);
  const said = { status: status ?? (sameAs ? undefined : ('unmapped' as const)), reason, sameAs, note, issue };
  return {
    id,
    ...said,
    tests: tests.map(({ ref }) => ref),
    ...place,
    changed,
    replaced,
    warnings: [...warnings, ...doubts],
  };
}

/** Brings the comments and the baseline up to date with the edits, and writes all. */
export async function saveEdits(
  workspace: Workspace,
  { edits, rekeyed }: Edits,
  options: MapOptions,
): Promise<MapResult> {
  writeSentences(workspace, new Set(edits.map(({ id }) => id)));
  const renames = { ids: new Map(rekeyed.moves.map(({ from, to }) => [from, to])), tests: rekeyed.renamedTests };
  const mended = options.shrinkBaseline && edits.length > 0 ? await shrinkBaseline(workspace, renames) : 0;
  const uses = edits.some(({ open }) => open.revisions) ? usesOfIds(workspace) : undefined;
  for (const { id, warnings } of edits) warnings.push(...unreviewedWarning(uses?.get(id)));
  const written = new Map(workspace.specs.map((open) => [open, groupBy(open.mapping().entries, ({ id }) => id)]));
  const entries = edits.map((edit) => entryAfter(edit, written.get(edit.open)?.get(edit.id)));
  const changes = workspace.overlay.changes();
  if (!options.dryRun) commitChanges(workspace.project.root, changes);
  return { entries, files: changes.map(({ file }) => file), mended };
}

/** Writes or extends the entry of each requirement. What is wrong is an `InputError`, and then nothing is written. */
export async function mapRequirements(
  project: Project,
  idTexts: string[],
  given: MapRequest,
  options: MapOptions = {},
): Promise<MapResult> {
  const request = trimmed(given);
  const workspace = await openWorkspace(project);
  const files = workspace.specs.map(({ file }) => file);
  const targets = idTexts.flatMap((text) => findIds(files, text)).map(requirementFinder(workspace));
  const checker = testChecker(workspace.tests);
  const change = { ...request, tests: request.tests?.flatMap((text) => checker.checked(text)) };
  const edits = editEntriesOf(workspace, new Map(targets.map(({ id }) => [id, change])), checker, (_, error) => {
    throw error;
  });
  return saveEdits(workspace, edits, options);
}

export async function mapRequirement(
  project: Project,
  idText: string,
  given: MapRequest,
  options: MapOptions = {},
): Promise<MappedEntry & Omit<MapResult, 'entries'> & Partial<Pick<MapResult, 'entries'>>> {
  const { entries, ...rest } = await mapRequirements(project, [idText], given, options);
  return { ...(entries[0] as MappedEntry), ...(entries.length > 1 && { entries }), ...rest };
}
