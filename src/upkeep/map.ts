import { citer } from '../check/cite-tests.js';
import { commitChanges } from '../files/commit.js';
import { isStub, type Entry, type Place, type Status } from '../model/entry.js';
import { InputError } from '../model/input-error.js';
import type { Test } from '../model/test.js';
import type { Project } from '../project/project.js';
import { suiteOf } from '../results/suites.js';
import { findId } from './find-id.js';
import { awaitsReview, placeOfUse, usesOfIds, type IdUses } from './id-uses.js';
import { fieldsFor, type MapRequest, type Replaced } from './map-fields.js';
import { addRequirements, writeSentences } from './place-entries.js';
import { rekey } from './rekey.js';
import { shrinkBaseline } from './shrink-baseline.js';
import { applyEdits, openWorkspace, type OpenSpec, type Workspace } from './workspace.js';

export type { MapRequest } from './map-fields.js';

export interface MapOptions {
  /** Take the findings that this mends out of the baseline. Without it the baseline is never written. */
  shrinkBaseline?: boolean;
}

export interface MapResult extends Partial<Place>, Pick<Entry, 'reason' | 'sameAs' | 'note' | 'issue'> {
  id: string;
  /** What its entry says; absent with `sameAs`. */
  status?: Status;
  tests: string[];
  replaced: Replaced[];
  warnings: string[];
  files: string[];
  /** How many findings left the baseline. */
  mended: number;
}

function presentRequirement({ specs }: Workspace, text: string): { id: string; open: OpenSpec } {
  const files = specs.map(({ file }) => file);
  const id = findId(files, text);
  for (const open of specs) {
    const fate = open.history.fateOf(id);
    if (!('requirement' in fate)) continue;
    const present = fate.requirement.id;
    if (fate.kind === 'moved' || present === id) return { id: present, open };
    const remedy = `Map ${present}, or carry the old entry over with \`spec-matrix accept ${id}\`.`;
    throw new InputError(`${id} was reworded, and is now ${present}.`, { remedy });
  }
  throw new InputError(`The sentence of ${id} was removed.`, { remedy: '`spec-matrix list` shows the present ids.' });
}

/** The entry or stub to edit, if there is one. */
function editable(uses: IdUses | undefined): IdUses['entries'][number] | undefined {
  if (!uses) return undefined;
  const [entry, second] = uses.entries;
  const refuse = (problem: string, remedy: string): InputError =>
    new InputError(`${uses.id} ${problem}.`, { ...placeOfUse(uses), remedy });
  if (second) throw refuse('has two entries', 'Merge the two into one.');
  if (entry?.invalid) throw refuse('has an invalid entry', 'Mend it by hand; `spec-matrix check` says what is wrong.');
  if (awaitsReview(uses)) throw refuse('waits for review', `Run \`spec-matrix accept ${uses.id}\` first.`);
  return entry ?? uses.stubs[0];
}

/** The reference of the one test declared at `file:line`, which is how `suggest` and editors name a place. */
function referenceAt(tests: Test[], text: string): string | undefined {
  const place = text.replaceAll('\\', '/').replace(/^\.\//, '');
  const [first, second] = tests.filter(({ file, line }) => `${file}:${line}` === place);
  return second ? undefined : first?.ref;
}

/** Each test in full, or as the entry already cites it. */
function checkedTests({ tests }: Workspace, wanted: string[], old: Entry | undefined): string[] {
  const cite = citer(tests);
  const written = new Map(old?.tests?.map((citation) => [cite([citation], {}).tests[0]?.ref, citation.ref]));
  const refs = wanted.map((text) => referenceAt(tests, text.trim()) ?? text.trim());
  const citations = refs.map((ref) => ({ ref, place: { file: '', line: 0 } }));
  const cited = cite(citations, {});
  const finding = cited.findings.find(({ severity }) => severity === 'error');
  if (finding) throw new InputError(finding.message, { remedy: finding.remedy });
  return cited.tests.map(({ ref }) => written.get(ref) ?? ref);
}

function checkedTarget(workspace: Workspace, uses: Map<string, IdUses>, id: string, text: string): string {
  const target = presentRequirement(workspace, text).id;
  const chain = new Set<string>();
  for (let at: string | undefined = target; at && !chain.has(at); at = uses.get(at)?.entries[0]?.sameAs) chain.add(at);
  if (!chain.has(id)) return target;
  const remedy = 'Give one of them tests or a status in place of sameAs.';
  throw new InputError(`This would make a sameAs loop: ${[id, ...chain].join(' → ')}.`, { remedy });
}

/** A new `sameAs` means the present sentence of an id that came back, which only that id's own stub can say. */
function pinGeneration(workspace: Workspace, target: string): void {
  const uses = usesOfIds(workspace);
  const own = uses.get(target);
  if (own?.fate.kind === 'reworded') rekey(workspace, uses, [own]);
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

/** Writes or extends the entry of one requirement. What is wrong is an `InputError`, and then nothing is written. */
export async function mapRequirement(
  project: Project,
  idText: string,
  given: MapRequest,
  options: MapOptions = {},
): Promise<MapResult> {
  const request = trimmed(given);
  const workspace = await openWorkspace(project);
  const { id, open } = presentRequirement(workspace, idText);

  // Its entry may still stand under an id that moved.
  const before = usesOfIds(workspace);
  const formers = [...before.values()].filter(
    ({ fate }) => 'was' in fate && 'requirement' in fate && fate.requirement.id === id,
  );
  const movers = formers.filter(({ fate }) => fate.kind === 'moved');
  const { moves, renamedTests } = rekey(workspace, before, movers);
  const uses = moves.length > 0 ? usesOfIds(workspace) : before;

  const old = editable(uses.get(id));
  const target = request.sameAs && checkedTarget(workspace, uses, id, request.sameAs);
  const { fields, replaced } = fieldsFor(old ?? {}, {
    ...request,
    tests: request.tests && checkedTests(workspace, request.tests, old),
    sameAs: target,
  });
  const generation = open.history.generationOf(id);
  if (old) applyEdits(workspace, new Map([[old, { fields: { ...fields, generation } }]]));
  else addRequirements(workspace, open, new Set([id]), fields);
  if (target && !awaitsReview(uses.get(target))) pinGeneration(workspace, target);
  writeSentences(workspace, new Set([id]));

  const ids = new Map(moves.map(({ from, to }) => [from, to]));
  const mended = options.shrinkBaseline ? shrinkBaseline(workspace, { ids, tests: renamedTests }) : 0;
  const own = open.mapping().entries.filter((entry) => entry.id === id);
  const entry = own.find((candidate) => !isStub(candidate)) ?? own[0];
  const changes = workspace.draft.changes();
  commitChanges(project.root, changes);

  const { status, reason, sameAs, note, issue, tests = [], place } = entry ?? {};
  const warnings = formers
    .filter((former) => awaitsReview(former) && former.entries.length > 0)
    .map((former) => `The entry of ${former.id}, an earlier wording, is still there. Accept it or remove it.`);
  warnings.push(
    ...citer([])(
      tests.filter(({ ref }) => suiteOf(ref)),
      {},
    ).findings.map(({ message, remedy }) => `${message} ${remedy}`),
  );
  const said = { status: status ?? (sameAs ? undefined : ('unmapped' as const)), reason, sameAs, note, issue };
  const files = changes.map(({ file }) => file);
  return { id, ...said, tests: tests.map(({ ref }) => ref), ...place, replaced, warnings, files, mended };
}
