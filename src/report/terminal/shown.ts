import { referentChanges } from '../../changes/referent.js';
import { wordDiff } from '../../changes/word-diff.js';
import { inRevision } from '../../check/narrow.js';
import { atText, cellText, type CellVerdict } from '../../model/cell.js';
import { groupBy } from '../../model/collections.js';
import type { Finding } from '../../model/finding.js';
import { describeFacts } from '../../model/guide.js';
import type { MatrixRequirement } from '../../model/matrix.js';
import { DEFAULT_LABEL } from '../../model/result.js';
import type { Shown } from '../../search/show-requirement.js';
import type { Passage } from '../../search/source-lines.js';
import { caveatOf } from '../presentation.js';
import { paint, type Io } from './io.js';
import { formatWordDiff, oneLine, paragraph, table } from './layout.js';
import { formatAddress, formatSentence, headingsOf, numbered, statusOf } from './requirement.js';

const ORIGINS: Record<string, string> = {
  entry: 'its entry',
  covers: 'a test that names it',
  citation: 'a Duvet citation',
  code: 'code that names it',
  rule: 'a rule',
  shipped: 'a shipped, model-labelled mapping',
  'any-of': 'a tested alternative',
};

function block(io: Io, title: string, parts: string[]): string {
  return parts.length > 0 ? `\n${paint(io, 'bold', title)}\n${parts.join('')}` : '';
}

function formatRetirement(io: Io, { id, fate, was, requirement }: Shown): string {
  if (!was) return '';
  const say = (what: string): string => `${paint(io, 'yellow', oneLine(`${id} ${what}`))}\n`;
  if (!requirement) {
    const sentence = paragraph(io, `${was.level}  ${headingsOf(was)}`) + paragraph(io, was.text);
    return say('is retired: its sentence was removed, and nothing took its place.') + sentence;
  }
  if (fate === 'moved') return `${say(`is retired: the same words are now ${requirement.id}.`)}\n`;
  const changes = formatWordDiff(io, wordDiff(was.text, requirement.text));
  return `${say(`is retired: it was reworded, and is now ${requirement.id}.`)}  ${changes}\n\n`;
}

function passageLines(io: Io, root: string, passage: Passage | undefined, row: MatrixRequirement): string[] {
  const { line, endLine, url } = row;
  const link = url ? [`  ${oneLine(url)}\n`] : [];
  if (!passage) return link;
  const lines = numbered(passage.lines).map((text, at) => {
    const number = passage.lines[at]?.line ?? 0;
    return number >= line && number <= endLine ? `> ${oneLine(text)}\n` : `  ${paint(io, 'dim', oneLine(text))}\n`;
  });
  return [`  ${formatAddress(io, root, passage.file, line)}\n`, ...link, ...lines];
}

/** Its place in each revision, with how what it points at differs from the revision before. */
function formatPassages(io: Io, root: string, { passage, passages }: Shown, whole: MatrixRequirement): string {
  if (!passages) return block(io, 'In the spec', passageLines(io, root, passage, whole));
  const each = (whole.revisions ?? []).map((name) => ({ name, row: inRevision(whole, name) ?? whole }));
  const blocks = each.map(({ name, row }, at) => {
    const before = each[at - 1] ?? { name, row };
    const changes = referentChanges(before.row, row).map(
      ({ what, diff }) => `  Its ${what} differs from ${oneLine(before.name)}: ${formatWordDiff(io, diff)}\n`,
    );
    const lines = [paragraph(io, headingsOf(row)), ...passageLines(io, root, passages[name], row), ...changes];
    return block(io, oneLine(`In ${name}: ${statusOf(row)}`), lines);
  });
  return blocks.join('');
}

/** A grid with a column for each value of the last axis. */
function formatCells(io: Io, cells: CellVerdict[] = []): string {
  const across = Object.keys(cells[0]?.cell ?? {}).at(-1);
  if (across === undefined) return '';
  const rows = groupBy(cells, ({ cell }) => Object.values(cell).slice(0, -1).join(', '));
  const wordOf = ({ state, verdict }: CellVerdict): string =>
    state === 'observed' ? (verdict ?? state) : verdict && verdict !== 'not-run' ? `${state} (${verdict})` : state;
  const grid = [
    ['', ...new Set(cells.map(({ cell }) => cell[across] ?? ''))],
    ...[...rows].map(([name, own]) => [name, ...own.map(wordOf)]),
  ];
  const reasons = cells.flatMap(({ cell, reason }) => (reason ? paragraph(io, `${cellText(cell)}: ${reason}`) : []));
  return block(io, 'Cells', [table(io, grid), ...reasons]);
}

function formatFacts(io: Io, { facts }: MatrixRequirement): string {
  return block(
    io,
    'Guide',
    describeFacts(facts).map((line) => paragraph(io, line)),
  );
}

function formatMapping(io: Io, root: string, requirement: MatrixRequirement, sharedWith: string[]): string {
  const { id, status, origin, mappedAt, reason, note, issue, sameAs, awaitsReview, tests } = requirement;
  const fields = { reason, note, issue, sameAs, 'shared with': sharedWith.join(', ') };
  const from = origin ? `${status}, from ${ORIGINS[origin] ?? origin}` : status;
  const mapping = [
    `  ${from}${mappedAt ? `  ${formatAddress(io, root, mappedAt.file, mappedAt.line)}` : ''}\n`,
    ...Object.entries(fields).flatMap(([name, value]) => (value ? [paragraph(io, `${name}: ${value}`)] : [])),
    awaitsReview ? paragraph(io, `\`spec-matrix accept ${awaitsReview}\` carries over the earlier mapping.`) : '',
    status === 'unmapped' && !awaitsReview ? paragraph(io, `\`spec-matrix suggest ${id}\` searches for tests.`) : '',
  ];
  const cited = tests.map((test) => {
    const caveat = caveatOf(test);
    const address = test.file && test.line ? `    ${formatAddress(io, root, test.file, test.line)}\n` : '';
    const runs = Object.entries(test.runs ?? {}).map(([label, { outcome, message }]) => {
      const parts = [label === DEFAULT_LABEL ? undefined : label, outcome, message?.trim().split('\n')[0]];
      return `    ${oneLine(parts.filter(Boolean).join(': '))}\n`;
    });
    return `  ${oneLine(test.ref)}${caveat ? paint(io, 'red', `  (${caveat})`) : ''}\n${address}${runs.join('')}`;
  });
  const code = (requirement.code ?? []).map(({ file, line }) => `  ${formatAddress(io, root, file, line)}\n`);
  return block(io, 'Mapping', mapping) + block(io, 'Tests', cited) + block(io, 'Code', code);
}

function formatHistory(io: Io, { history }: Shown, now: MatrixRequirement): string {
  const steps = history.map((record, at) => {
    const { id, change, page, text, successor } = record;
    const next = history.slice(at + 1).find((one) => one.id === successor) ?? now;
    const referents = referentChanges(record, next)
      .map(({ what, diff }) => `    ${what}: ${formatWordDiff(io, diff)}\n`)
      .join('');
    if (successor === id) return paragraph(io, `${id} on ${page}: what it points at changed`) + referents;
    const changes = change === 'reworded' ? `    ${formatWordDiff(io, wordDiff(text, next.text))}\n` : '';
    return paragraph(io, `${id} on ${page}: ${change}, and became ${next.id}`) + changes + referents;
  });
  return block(io, 'History', steps);
}

export function formatShown(io: Io, root: string, shown: Shown): string {
  const { requirement, alternatives, findings, baselined } = shown;
  const describe = (finding: Finding, note = ''): string =>
    paragraph(io, `${finding.severity} ${finding.code}${atText(finding)}${note}: ${finding.message}`) +
    paragraph(io, finding.remedy, 4);
  // That it is unmapped stands under Mapping.
  const isNews = ({ code }: Finding): boolean => code !== 'unmapped';
  const problems = block(io, 'Findings', [
    ...findings.filter(isNews).map((finding) => describe(finding)),
    ...baselined.filter(isNews).map((finding) => describe(finding, ' (in the baseline)')),
  ]);
  if (!requirement) return formatRetirement(io, shown) + problems;
  const others = alternatives.map(({ id, status, text }) => paragraph(io, `${id}  ${status}  ${text}`));
  return [
    formatRetirement(io, shown),
    formatSentence(io, requirement),
    formatPassages(io, root, shown, requirement),
    formatFacts(io, requirement),
    formatMapping(io, root, requirement, shown.sharedWith),
    formatCells(io, requirement.cells),
    block(io, 'Alternatives, of which one is enough', others),
    formatHistory(io, shown, requirement),
    problems,
  ].join('');
}
