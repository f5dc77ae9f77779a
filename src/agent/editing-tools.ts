import * as v from 'valibot';
import { acceptRewordings } from '../edit/accept.js';
import { mapRows } from '../edit/map-rows.js';
import { mapRequirement } from '../edit/map.js';
import { documented } from '../files/data-file.js';
import { ENTRY_STATUSES } from '../model/entry.js';
import { InputError } from '../model/input-error.js';
import { loadProject } from '../project/project.js';
import { optionalText, optionalTexts, REQUIREMENT_ID, tool, type Tool } from './tool.js';

const BASELINE =
  'The baseline is never written: what this fixes shows as stale-baseline until a person runs `spec-matrix sync`.';

const ENTRY_FIELDS = {
  tests: optionalTexts('References of tests that you have read, as search_tests gives them.'),
  status: v.optional(documented(v.picklist(ENTRY_STATUSES), 'By default, tested.')),
  reason: optionalText('Why it has this status. Every status but tested needs one.'),
  sameAs: optionalText('The id of a requirement that says the same.'),
  note: optionalText('What the next reader should know.'),
  issue: optionalText('Where the open work is tracked.'),
  replace: v.optional(documented(v.boolean(), 'Replace the tests and note of the entry, and do not add to them.')),
};

/** Loose, so that a wrong status or field is named together with all else that is wrong in the rows. */
const ROW = v.looseObject({
  id: v.optional(REQUIREMENT_ID),
  number: optionalText('In place of id: the number that the spec gives it, for all of its sentences.'),
  quote: optionalText('In place of id: words of the sentence.'),
  section: optionalText('A URL or page#anchor. It narrows a quote; with tests alone, they become candidates.'),
  ...ENTRY_FIELDS,
  status: optionalText(`One of ${ENTRY_STATUSES.join(', ')}. By default, tested.`),
});

const MAPPED = v.looseObject({
  id: v.string(),
  status: v.optional(v.string()),
  tests: v.array(v.string()),
  warnings: v.array(v.string()),
});

export const EDITING_TOOLS: Tool[] = [
  tool({
    name: 'map',
    title: 'Map requirements',
    description:
      'Writes the entry of a requirement: tests, or a status with a reason, or sameAs. Give a whole section or page at once in entries; an error names every bad row, counted from 1. Read each test before you cite it, and cite it only if it would fail when the sentence is broken. ' +
      `If it checks only a part, give the status partial and name the rest. ${BASELINE}`,
    effect: 'edits',
    input: v.strictObject({
      id: v.optional(REQUIREMENT_ID),
      ...ENTRY_FIELDS,
      entries: v.optional(
        documented(v.array(ROW), 'Many entries, in place of id and its fields. All are written, or none.'),
      ),
      dryRun: v.optional(documented(v.boolean(), 'Say what would change, and write nothing.')),
    }),
    output: v.looseObject({
      ...v.partial(MAPPED).entries,
      entries: v.optional(v.array(MAPPED)),
      files: v.array(v.string()),
    }),
    run(folder, { id, entries, dryRun, ...request }) {
      const { replace, ...fields } = request;
      if (id !== undefined && !entries) return mapRequirement(loadProject(folder), id, request, { dryRun });
      if (id !== undefined || !entries?.length || Object.keys(fields).length > 0) {
        const remedy = 'With entries, each row has its own id or quote, and its own fields.';
        throw new InputError('Give either id with the fields of one entry, or entries.', { remedy });
      }
      const rows = entries.map((value, at) => ({ line: at + 1, value }));
      return mapRows(loadProject(folder), { rows }, { replace, dryRun });
    },
  }),
  tool({
    name: 'accept',
    title: 'Accept rewordings',
    description: `Moves entries to their reworded sentences, or copies them between kept revisions. First read the word diff in each needs-review finding, and then its tests: one changed word can reverse a rule. ${BASELINE}`,
    effect: 'edits',
    input: v.strictObject({
      ids: documented(v.pipe(v.array(v.string()), v.minLength(1)), 'The old or new id of each.'),
    }),
    output: v.looseObject({
      accepted: v.array(v.looseObject({ from: v.string(), to: v.string() })),
      files: v.array(v.string()),
    }),
    run: (folder, { ids }) => acceptRewordings(loadProject(folder), ids, { mappingOnly: true }),
  }),
];
