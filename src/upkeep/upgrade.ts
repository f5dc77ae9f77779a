import { posix } from 'node:path';
import { currentRequirements } from '../extract/current.js';
import { extractFrom } from '../extract/extract-spec.js';
import { outOfDate } from '../extract/out-of-date.js';
import { decodeText } from '../files/read.js';
import { formatJson } from '../files/write.js';
import { InputError } from '../model/input-error.js';
import type { RequirementsFile } from '../model/requirement.js';
import type { GitOptions } from '../pin/git.js';
import { installPin, type Installed } from '../pin/install.js';
import type { Pin } from '../pin/source.js';
import { inTransaction } from '../pin/transaction.js';
import { verifyPin } from '../pin/verify.js';
import { CONFIG_FILE, lockFile, requirementsFile } from '../project/layout.js';
import { readLock, type Lock } from '../project/lock.js';
import { selectPages } from '../project/pages.js';
import { findSpec, isPinned, projectFrom, type PinnedSpec, type Project } from '../project/project.js';
import { readRequirements } from '../project/requirements-file.js';
import type { SpecChanges } from '../report/changes/change-report.js';
import { revisionsOf } from '../report/changes/headlines.js';
import { compareSince } from './compare-since.js';
import { openDraft, writeChanges } from './draft.js';
import { withSettings, type SpecSettings } from './edit-config.js';
import { fetchRevision } from './fetch-revision.js';
import { reportChanges } from './report-changes.js';
import { planSync, type SyncReport } from './sync.js';

export interface UpgradeOptions extends GitOptions {
  path?: string;
  dryRun?: boolean;
}

/** What was done, or in a dry run what would be. */
export interface Upgrade {
  dryRun: boolean;
  settings: { name: string; from?: string; to: string }[];
  pages: Installed & { folder: string };
  /** The other files that change, relative to the project's root. */
  files: string[];
  sync: SyncReport;
  warnings: string[];
  changes: SpecChanges;
}

function pinnedSpec(project: Project, name: string): PinnedSpec {
  const spec = findSpec(project, name);
  if (isPinned(spec)) return spec;
  throw new InputError(`The spec "${name}" lives in this repository, so it has no pin to move.`, {
    remedy: 'After its pages change, run `spec-matrix extract`, `spec-matrix sync` and `spec-matrix diff`.',
  });
}

/** The requirements that the mapping was written for. Without a stored file, the old pages still say what they were. */
async function requirementsBefore(project: Project, spec: PinnedSpec): Promise<RequirementsFile | undefined> {
  const stored = readRequirements(project, spec);
  return (
    stored ?? (verifyPin(project, spec).length === 0 ? (await currentRequirements(project, spec)).file : undefined)
  );
}

async function extractPin(
  root: string,
  spec: PinnedSpec,
  { lock, files }: Pin,
  previous: RequirementsFile | undefined,
  onProgress: UpgradeOptions['onProgress'],
): Promise<{ file: RequirementsFile; warnings: string[] }> {
  const folder = spec.location;
  const pages = selectPages([...files.keys()], spec).map((file) => {
    return { file, text: decodeText(files.get(file) ?? Buffer.alloc(0), posix.join(folder, file)) };
  });
  const { file, warnings, findings } = await extractFrom(root, spec, { folder, pages, lock, previous }, onProgress);
  const [lost] = findings;
  if (lost) throw new InputError(`At ${spec.ref}: ${lost.message} Nothing was changed.`, lost);
  return {
    file,
    warnings: warnings.map(({ file, line, message }) => `${[file, line].filter(Boolean).join(':')}: ${message}`),
  };
}

function changedPages({ files }: Lock, old: Lock | undefined): Installed {
  return {
    written: Object.keys(files).filter((name) => files[name] !== old?.files[name]),
    removed: Object.keys(old?.files ?? {}).filter((name) => !(name in files)),
  };
}

/** Moves the pin of a spec to `ref`, and the mapping with it. It completes, or changes nothing. */
export async function upgradeSpec(
  given: Project,
  name: string,
  ref: string,
  options: UpgradeOptions = {},
): Promise<Upgrade> {
  const { root } = given;
  const { dryRun = false, onProgress } = options;
  // The cache is not part of the transaction, and would outlast a failure or a dry run.
  const cache = { ...given.cache, write: (): void => undefined };
  const old = pinnedSpec(given, name);
  const oldLock = readLock(given, old);
  const previous = await requirementsBefore({ ...given, cache }, old);
  const draft = openDraft(root);
  const oldConfig = draft.read(CONFIG_FILE) ?? '';

  const { pin, settings, warnings } = await fetchRevision(root, old, ref, options);
  const config = withSettings(oldConfig, name, settings);
  draft.write(CONFIG_FILE, config);
  const project = { ...projectFrom(root, config), cache };
  const spec = pinnedSpec(project, name);
  const { file, warnings: ofPages } = await extractPin(root, spec, pin, previous, onProgress);
  const stored = requirementsFile(name);
  if (draft.read(stored) === undefined || outOfDate(stored, previous, file)) draft.write(stored, formatJson(file));

  const sync = await planSync(project, { files: [file], onProgress });
  const edits = [...draft.changes(), ...sync.changes];

  const sides = revisionsOf(previous?.source ?? {}, file.source, previous ? [old.ref, ref] : ['nothing', ref]);
  const compared = { spec: name, ...sides, comparison: compareSince(previous, file), file };
  const describe = async (pages: Installed): Promise<Upgrade> => ({
    dryRun,
    settings: Object.entries(settings).map(([key, to]) => ({ name: key, from: old[key as keyof SpecSettings], to })),
    pages: { folder: spec.location, ...pages },
    files: [
      ...edits.map((edit) => edit.file),
      ...(formatJson(oldLock ?? {}) === formatJson(pin.lock) ? [] : [lockFile(name)]),
    ],
    sync: sync.report,
    warnings: [...warnings, ...ofPages],
    changes: (await reportChanges(project, [compared], onProgress))[0] as SpecChanges,
  });
  if (dryRun) return describe(changedPages(pin.lock, oldLock));

  return inTransaction(root, async (transaction) => {
    const pages = installPin(transaction, root, name, pin, oldLock);
    // The check would fail on a page that someone added.
    const [stray] = verifyPin(project, spec);
    if (stray) throw new InputError(`${stray.message} Nothing was changed.`, stray);
    writeChanges(transaction, root, edits);
    // Last, so that its places are those of the synced mapping.
    return describe(pages);
  });
}
