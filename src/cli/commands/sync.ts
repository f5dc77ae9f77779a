import { syncProject, type SyncResult } from '../../edit/sync.js';
import { plural } from '../../model/phrases.js';
import { loadProject } from '../../project/project.js';
import { warn } from '../../report/terminal/findings.js';
import { EXIT, paint, printable, printJson, withProgress, type ExitStatus, type Io } from '../../report/terminal/io.js';
import { proposeCode } from '../../setup/propose-code.js';
import type { Options } from './index.js';

const SHOWN = 10;

/** What `sync` did, or with `dryRun` would do, and what it leaves to a person. */
function formatSync(io: Io, report: SyncResult, { dryRun = false, all = false } = {}): string {
  const section = (count: number, heading: string, items: string[] = []): string => {
    if (count === 0) return '';
    const shown = all ? items : items.slice(0, SHOWN);
    const more = items.length > shown.length ? [`and ${items.length - shown.length} more; --all lists them`] : [];
    return `${heading}\n${[...shown, ...more].map((item) => `  ${printable(item)}\n`).join('')}`;
  };
  const did = (past: string, verb: string, count: number, what: string, items?: string[]): string =>
    section(count, `${dryRun ? `Would ${verb}` : past} ${what}${items ? ':' : '.'}`, items);
  const left = (heading: string, items: string[]): string => section(items.length, paint(io, 'yellow', heading), items);
  const at = ({ file, line }: { file?: string; line?: number }): string => (file ? `  (${file}:${line})` : '');
  const { files, rekeyed, repaired, stubs, droppedStubs, pruned, comments, mended } = report;
  const { needsReview, removed, blocked, missingTests, resolved, undecided } = report;

  const done = [
    did('Resolved', 'resolve', resolved.length, `the merge conflicts of ${plural(resolved.length, 'file')}`, resolved),
    did(
      'Re-keyed',
      're-key',
      rekeyed.length,
      plural(rekeyed.length, 'id'),
      rekeyed.map(({ from, to }) => `${from} → ${to}`),
    ),
    // A repair changes what counts as evidence, so each is shown.
    did('Repaired', 'repair', repaired.length, plural(repaired.length, 'test reference'), []),
    ...repaired.map(({ from, to }) => `  ${printable(from)}\n    → ${printable(to)}\n`),
    did('Added', 'add', stubs.length, plural(stubs.length, 'stub')),
    did('Dropped', 'drop', droppedStubs.length, `${plural(droppedStubs.length, 'empty stub')} of retired ids`),
    did(
      'Deleted',
      'delete',
      pruned.length,
      `${plural(pruned.length, 'entry', 'entries')} of removed sentences`,
      pruned,
    ),
    did('Wrote', 'write', comments, plural(comments, 'sentence comment')),
    did('Took', 'take', mended, `${plural(mended, 'finding')} out of the baseline`),
    did('Changed', 'change', files.length, plural(files.length, 'file'), files) || 'Nothing to change.\n',
  ];
  const open = [
    section(
      undecided,
      `The baseline leaves out ${plural(undecided, 'item')} that only one side has, since the other may have fixed them. \`spec-matrix check --accept ID\` accepts one again.`,
    ),
    left(
      `${plural(needsReview.length, 'rewording')} to review with \`spec-matrix accept\`:`,
      needsReview.map(({ from, to }) => (from === to ? from : `${from} → ${to}`)),
    ),
    left(
      `${plural(removed.length, 'removed sentence')} still in use. \`spec-matrix sync --prune\` deletes the entries that no sameAs needs:`,
      removed.map((use) => use.id + at(use)),
    ),
    left(
      `${plural(blocked.length, 'id')} to re-key by hand:`,
      blocked.map(({ from, message }) => `${from}: ${message}`),
    ),
    left(
      `${plural(missingTests.length, 'reference')} to fix by hand, with no test and no certain match:`,
      missingTests.map(({ ref, suggestions }) => [ref, ...suggestions].join('\n    perhaps ')),
    ),
  ].join('');
  return done.join('') + (open && `\n${open}`);
}

export async function run(io: Io, options: Options<'sync'>): Promise<ExitStatus> {
  const { prune, check, all, json } = options;
  const dryRun = Boolean(options.dryRun ?? check);
  const project = loadProject(io.cwd);
  const report = await withProgress(io, (onProgress) =>
    syncProject(project, { prune, dryRun, env: io.env, onProgress }),
  );
  if (!check) warn(io, proposeCode(project));
  if (json) printJson(io, { version: 1, dryRun, ...report });
  else io.stdout(formatSync(io, report, { dryRun, all }));
  return check && report.files.length > 0 ? EXIT.findings : EXIT.clean;
}
