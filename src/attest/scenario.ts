import { resolve } from 'node:path';
import type { CheckInputs } from '../check/model.js';
import { normaliseLineEnds, readTextIfExists } from '../files/read.js';
import type { SpecInputs } from '../links/spec-inputs.js';
import { factsOf } from '../mapping/guide.js';
import { compareText } from '../model/collections.js';
import { isStub, usesGuide, type Entry, type Rule } from '../model/entry.js';
import type { Scenario } from '../model/identity.js';
import type { Matrix } from '../model/matrix.js';
import { type Pinned, LEVELS } from '../model/requirement.js';
import type { Project } from '../project/project.js';
import { controlOf } from '../results/controls.js';
import { SUITES } from '../suites/index.js';
import { digestOf, digestOfSet } from './digest.js';

/** These shape outputs, say where reports are, or have a field of their own. Any other setting counts. */
const NOT_SETTINGS = ['$schema', 'title', 'specs', 'results', 'controls', 'check', 'mapping', 'matrix', 'site'];

const sorted = (texts: Iterable<string>): string[] => [...new Set(texts)].sort(compareText);

function meaningOf(item: Entry | Rule): unknown {
  const tests = item.tests && sorted(item.tests.map(({ ref }) => ref));
  return { ...item, place: undefined, tests, except: item.except?.map(({ cell, reason }) => ({ cell, reason })) };
}

/** What the guide says of the sentences of each revision. */
function guideDigest(inputs: SpecInputs): string {
  return digestOf(
    (inputs.revisions ?? [inputs]).map(({ guide, file }) => ({
      implied: guide?.implied,
      facts: digestOfSet((file?.requirements ?? []).map((one) => [one.id, factsOf(guide, one)])),
    })),
  );
}

/** The order of rules decides which applies, while that of entries means nothing. A stub says nothing. */
function mappingDigest(inputs: SpecInputs): string {
  const {
    mapping: { entries, rules },
    shipped = [],
  } = inputs;
  return digestOf({
    guide: rules.some(usesGuide) ? guideDigest(inputs) : undefined,
    shipped: digestOfSet(shipped.flatMap(({ party, entries }) => entries.map((entry) => [party, meaningOf(entry)]))),
    rules: rules.map(meaningOf),
    entries: digestOfSet(entries.filter((entry) => !isStub(entry) || entry.reviewedAs).map(meaningOf)),
  });
}

function requirementsDigest({ file }: Pick<SpecInputs, 'file'>): string {
  return digestOfSet(
    (file?.requirements ?? []).map(
      ({ id, page, section, level, parties, text, context, anyOf, introduces, number }) => {
        return {
          id,
          page,
          section,
          level,
          parties,
          text,
          context,
          anyOf,
          introduces,
          number,
        };
      },
    ),
  );
}

/** A suite's own files of expected failures are baselines too. */
function expectedFailures(project: Project): string[] {
  return SUITES.flatMap((suite) => suite.baselineFiles(project)).map((file) =>
    normaliseLineEnds(readTextIfExists(resolve(project.root, file), file) ?? ''),
  );
}

function controlsOf(project: Project, { controls, runs }: Matrix): Scenario['policy']['controls'] {
  const applied = controls.map(({ label }) => label);
  return sorted([...Object.keys(project.config.controls ?? {}), ...applied]).map((label) => {
    const { ids, expect = null } = controlOf(project, label);
    return { label, ids: ids ? sorted(ids) : null, expect, skipped: runs.length > 0 && !applied.includes(label) };
  });
}

const originOf = ({ commit, download, sha256 }: Pinned = {}): Omit<Pinned, 'commit'> & { commit: string | null } => ({
  commit: commit ?? null,
  ...(download !== undefined && { download, sha256 }),
});

export function scenarioOf(
  project: Project,
  subject: Scenario['subject'],
  { specs, tests, cited, code = [], baseline, levels, failOnMustGap = false }: CheckInputs,
  matrix: Matrix,
): Scenario {
  return {
    version: 1,
    subject,
    specs: specs
      .map((inputs) => ({
        name: inputs.spec.name,
        ...originOf(inputs.file?.source),
        requirements: requirementsDigest(inputs),
        mapping: mappingDigest(inputs),
        ...(inputs.revisions && {
          revisions: inputs.revisions.map((one) => ({
            name: one.name,
            ...originOf(one.file?.source),
            requirements: requirementsDigest(one),
          })),
        }),
      }))
      .sort((a, b) => compareText(a.name, b.name)),
    ...(matrix.axes && { axes: matrix.axes }),
    ...(matrix.narrowing && { narrowing: matrix.narrowing }),
    // Tags decide which tests a mapping cites, so moving one changes what was asked.
    covers: digestOfSet([
      ...tests
        .filter(({ covers, tags }) => covers ?? tags)
        .flatMap(({ ref, covers = [], tags = [] }) => [
          ...covers.map(({ id }) => [id, ref]),
          ...tags.map(({ value }) => ['tag', value, ref]),
        ]),
      ...code.map(({ id, file }) => ['code', id, file]),
      ...(cited?.links ?? []).map(([id, link]) => [
        'citation',
        id,
        link.status,
        sorted(link.tests.map(({ ref }) => ref)),
      ]),
    ]),
    policy: {
      levels: LEVELS.filter((level) => levels.includes(level)),
      failOnMustGap,
      baseline: digestOfSet([...baseline.map((item) => ({ ...item, line: undefined })), ...expectedFailures(project)]),
      controls: controlsOf(project, matrix),
      settings: digestOf(
        Object.fromEntries(Object.entries(project.config).filter(([name]) => !NOT_SETTINGS.includes(name))),
      ),
    },
  };
}
