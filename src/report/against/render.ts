import { cellText } from '../../model/cell.js';
import { plural } from '../../model/phrases.js';
import { changesAsMarkdown } from '../changes/markdown.js';
import { inlineCode, inlineProse, inlineText } from '../markdown/escape.js';
import { printChanges } from '../terminal/changes.js';
import { paint, printable, type Io } from '../terminal/io.js';
import type { AgainstBase, CitationChange, MatrixChanges, Sentence } from './compare.js';

type Compared = Extract<AgainstBase, { commit: string }>;

/** One line: a label of ours, then a name and prose that come from elsewhere. */
interface Line {
  label?: string;
  code?: string;
  prose?: string;
}

interface Item {
  head: Line;
  details: Line[];
  diff?: string[];
}

const [LISTED, DETAILS, DIFF_LINES, DIFF_WIDTH] = [30, 10, 16, 160];
const UNCHANGED = 'No coverage, citation or cited test changed, and the baseline accepts nothing new.';
const SAME_SPECS = 'No sentence of a spec changed.';

const sentenceLine = ({ id, number, level, text, revisions }: Sentence): Line => ({
  code: id,
  prose: `${number ? `[${number}] ` : ''}${level}${revisions ? ` (${revisions.join(', ')})` : ''}: ${text}`,
});
const about = (sentence: Sentence, details: Line[]): Item => ({ head: sentenceLine(sentence), details });
const citedByLines = (sentences: Sentence[]): Line[] =>
  sentences.map((one) => ({ label: 'Cited by', ...sentenceLine(one) }));

function citationItem(change: CitationChange): Item {
  const { added, removed, fields } = change;
  const isReplaced = added.length > 0 && removed.length > 0;
  return about(change, [
    ...removed.map((code) => ({ label: isReplaced ? 'Replaced' : 'Removed', code })),
    ...added.map((code) => ({ label: isReplaced ? 'With' : 'Added', code })),
    ...fields.map(({ field, before = '(none)', after = '(none)' }) => ({
      label: `${field}:`,
      prose: `${before} → ${after}`,
    })),
  ]);
}

function acceptedItem({ sentence, code, id, test, rule, file, ...where }: MatrixChanges['accepted'][number]): Item {
  const prose = [where.case, where.cell && cellText(where.cell), where.label].filter(Boolean).join(', ');
  const finding = { label: code, code: test ?? rule ?? file ?? (sentence ? undefined : id), prose };
  return sentence ? about(sentence, [finding]) : { head: finding, details: [] };
}

/** What may weaken the matrix comes first. */
function sectionsOf(changes: Compared): { title: string; items: Item[] }[] {
  const told = new Set([...changes.gained, ...changes.excused].map(({ id }) => id));
  const isToldElsewhere = ({ id, fields }: CitationChange): boolean =>
    told.has(id) &&
    fields.some(({ field, before }) => field === 'status' && before === 'unmapped') &&
    fields.every(({ field }) => field === 'status' || field === 'reason');
  const tests = (label: string, diffOf: (test: Compared['changedTests'][number]) => string[]): Item[] =>
    changes.changedTests
      .filter((test) => diffOf(test).length > 0)
      .map((test) => ({
        head: { code: test.ref, prose: `(${label} ${test.line})` },
        details: citedByLines(test.citedBy),
        diff: diffOf(test),
      }));
  const sections: Record<string, Item[]> = {
    'No longer checked': changes.dropped.map((code) => ({ head: { code }, details: [] })),
    'Coverage lost': changes.lost.map((one) =>
      about(
        one,
        one.why.map((prose) => ({ prose })),
      ),
    ),
    'Changed citations': changes.citations.filter((one) => !isToldElsewhere(one)).map(citationItem),
    'Cited tests whose source changed': tests('line', ({ diff }) => diff),
    'Cited tests whose hooks or helpers changed': tests('the test is at line', ({ hooksDiff }) => hooksDiff),
    'Newly accepted in the baseline': changes.accepted.map(acceptedItem),
    'Coverage gained': changes.gained.map((one) =>
      about(
        one,
        one.tests.map((code) => ({ label: 'Tested by', code })),
      ),
    ),
    'Newly n/a or app': changes.excused.map((one) => about(one, [{ label: `${one.status}:`, prose: one.reason }])),
    'Moved or renamed tests': changes.movedTests.map(({ from, to, citedBy }) => ({
      head: { code: to },
      details: [{ label: 'Was', code: from }, ...citedByLines(citedBy)],
    })),
    'Mapped under a new id': changes.rekeyed.map((one) => about(one, [{ label: 'Was', code: one.from }])),
  };
  return Object.entries(sections).flatMap(([title, items]) => (items.length > 0 ? { title, items } : []));
}

function shortened({ head, details, diff = [] }: Item): Required<Item> {
  const lines = diff
    .slice(0, DIFF_LINES)
    .map((line) => (line.length > DIFF_WIDTH ? `${line.slice(0, DIFF_WIDTH)}…` : line));
  return {
    head,
    details:
      details.length > DETAILS
        ? [...details.slice(0, DETAILS), { label: `and ${details.length - DETAILS} more` }]
        : details,
    diff: diff.length > DIFF_LINES ? [...lines, `@@ and ${plural(diff.length - DIFF_LINES, 'more line')}`] : lines,
  };
}

const whatWasCompared = ({ commit, isMergeBase }: Compared): string =>
  isMergeBase
    ? `Compared with the merge base, ${commit.slice(0, 12)}.`
    : `Compared with its tip, ${commit.slice(0, 12)}, since this checkout has no merge base.`;

function itemAsMarkdown(item: Item): string {
  const { head, details, diff } = shortened(item);
  const line = ({ label, code, prose }: Line): string =>
    [label, code && inlineCode(code), prose && inlineProse(prose)].filter(Boolean).join(' ');
  const fence = '`'.repeat(Math.max(2, ...(diff.join().match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  const block = ['', `${fence}diff`, ...diff.map(printable), fence].map((text) => `${text && `  ${text}`}\n`).join('');
  return `- ${line(head)}\n${details.map((one) => `  - ${line(one)}\n`).join('')}${diff.length > 0 ? block : ''}`;
}

/** Within `limit` bytes, of which the spec's changes get a third at least. Each list keeps its count. */
export function againstAsMarkdown(against: AgainstBase, limit: number): string {
  const heading = `### Against ${inlineText(against.base)}\n`;
  if ('unknown' in against) return `${heading}\nNot compared: ${inlineProse(against.unknown)}\n`;
  const sections = sectionsOf(against).map(({ title, items }) => ({ title, blocks: items.map(itemAsMarkdown) }));
  const render = (listed: number): string =>
    [
      heading,
      `${whatWasCompared(against)}\n`,
      ...(sections.length > 0 ? [] : [`${UNCHANGED}\n`]),
      ...sections.flatMap(({ title, blocks }) => [
        `#### ${title} (${blocks.length})\n`,
        blocks.slice(0, listed).join('') +
          (blocks.length > listed
            ? `- and ${blocks.length - listed} more: \`spec-matrix check --base REF --all\` lists them\n`
            : ''),
      ]),
    ].join('\n');
  const room = against.specs.length > 0 ? (limit * 2) / 3 : limit - 100;
  let listed = Math.max(0, ...sections.map(({ blocks }) => blocks.length));
  while (listed > 0 && Buffer.byteLength(render(listed)) > room) listed = Math.floor(listed * 0.8);
  const text = `${render(listed)}\n`;
  return (
    text +
    (against.specs.length > 0 ? changesAsMarkdown(against.specs, limit - Buffer.byteLength(text)) : `${SAME_SPECS}\n`)
  );
}

function itemAsText(io: Io, { head, details, diff = [] }: Item): string {
  const flat = (text: string): string => printable(text).replace(/\s+/g, ' ');
  const line = ({ label, code, prose }: Line): string =>
    [label && paint(io, 'dim', label), code && paint(io, 'cyan', flat(code)), prose && flat(prose)]
      .filter(Boolean)
      .join(' ');
  const colourOf = (text: string): 'green' | 'red' | 'dim' =>
    text[0] === '+' ? 'green' : text[0] === '-' ? 'red' : 'dim';
  const rest = [...details.map(line), ...diff.map((text) => paint(io, colourOf(text), printable(text)))];
  return `  ${line(head)}\n${rest.map((text) => `      ${text}\n`).join('')}`;
}

export function printAgainst(io: Io, against: AgainstBase, all = false): void {
  io.stdout(`\n${paint(io, 'bold', `Against ${printable(against.base)}`)}\n`);
  if ('unknown' in against) return io.stdout(`Not compared: ${printable(against.unknown)}\n`);
  const sections = sectionsOf(against);
  io.stdout(`${whatWasCompared(against)}\n${sections.length > 0 ? '' : `${UNCHANGED}\n`}`);
  for (const { title, items } of sections) {
    const shown = all ? items : items.slice(0, LISTED).map(shortened);
    const rest = items.length > shown.length ? `  And ${items.length - shown.length} more; --all lists them.\n` : '';
    io.stdout(
      `\n${paint(io, 'bold', `${title} (${items.length})`)}\n${shown.map((item) => itemAsText(io, item)).join('')}${rest}`,
    );
  }
  io.stdout(against.specs.length > 0 ? '\n' : `\n${SAME_SPECS}\n`);
  printChanges(io, { specs: against.specs, all, dryRun: true });
}
