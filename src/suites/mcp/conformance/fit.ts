import { layered, readShipped, type ShippedMapping } from '../../../mapping/shipped.js';
import { groupBy } from '../../../model/collections.js';
import type { Entry } from '../../../model/entry.js';
import type { Finding } from '../../../model/finding.js';
import { plural } from '../../../model/phrases.js';
import type { Report, Result, Run } from '../../../model/result.js';
import { CONFIG_FILE } from '../../../project/layout.js';
import type { Project, Spec } from '../../../project/project.js';
import type { IsExpected } from './excuses.js';
import { parseReference, wholeScenario } from './reference.js';
import { byScenario } from './results.js';
import { revisionsWith } from './revisions.js';
import { shippedFiles, shippedRevisions } from './settings.js';
import { isListed, storedVersions } from './stored-list.js';
import { LEGS, type Leg } from './summary.js';
import { compareVersions, declaredVersion, isNewer, newestVersion, versionOfReports } from './versions.js';

/** What the results of one leg say of the version that wrote them. */
interface LegResults {
  leg: Leg;
  /** The stored version that every label reaches. */
  version: string;
  /** By reference, under any label. */
  results: Map<string, Result[]>;
  /** They hold, or are said to hold, more than the stored lists know. */
  isBeyond: boolean;
}

export interface Fit {
  /** The version whose lists give the score of a leg. */
  versionOf(leg: Leg): string;
  /** The shipped mappings of a spec, with the entries that these results can back. */
  shipped(spec: Spec): Promise<ShippedMapping[]>;
  /** Adds the warnings. What comes only from a difference of versions fails nobody. */
  explain(findings: Finding[], isExpected: IsExpected): Finding[];
}

const SHOWN = 3;
const some = (names: string[]): string => names.slice(0, SHOWN).join(', ') + (names.length > SHOWN ? ', …' : '');
const legOf = (ref = ''): string => parseReference(ref).leg;
const refsOf = ({ tests = [] }: Entry): string[] => tests.map(({ ref }) => ref);

/** The lists know too few checks of the scenarios that only revisions without a mapping run. */
function isNovel(ref: string): boolean {
  if (isListed(ref)) return false;
  return !isListed(wholeScenario(ref)) || revisionsWith(ref).some((revision) => shippedRevisions().includes(revision));
}

function resultsOf(leg: Leg, runs: Run[], declared: string): LegResults | [] {
  const labels = runs
    .map(({ reports }): Report[] => [...byScenario(reports)].flatMap(([ref, own]) => (legOf(ref) === leg ? own : [])))
    .filter((reports) => reports.length > 0);
  const [version] = labels.map((reports) => versionOfReports(leg, reports, declared)).sort(compareVersions);
  if (version === undefined) return [];
  const all = labels.flat().flatMap(({ results }) => results);
  // Every version has checks that appear only to fail, and that no list has.
  const isBeyond = isNewer(declared) || all.some(({ name, outcome }) => outcome === 'passed' && isNovel(name));
  return { leg, version, results: groupBy(all, ({ name }) => name), isBeyond };
}

/** A newer version may have dropped a check, which shows when its scenario passes without it. */
function isDropped(ref: string, { results, isBeyond }: LegResults): boolean {
  const wholes = results.get(wholeScenario(ref));
  return isBeyond && !results.has(ref) && !!wholes?.every(({ outcome }) => outcome === 'passed');
}

const hasFailed = (ref: string, own?: LegResults): boolean =>
  !!own?.results.get(ref)?.some(({ outcome }) => outcome === 'failed');

/** The rest of an entry's checks may pass for any implementation, so they stay only to show a failure. */
function withoutDropped(entry: Entry, own: LegResults): Entry | [] {
  const tests = entry.tests?.filter(({ ref }) => !isDropped(ref, own));
  if (tests?.length === entry.tests?.length) return entry;
  return refsOf(entry).some((ref) => hasFailed(ref, own)) ? { ...entry, tests } : [];
}

/** Fits the shipped mappings to the version of the suite that each leg's results come from. */
export function fitTo(project: Project, runs: Run[]): Fit {
  const declared = declaredVersion(project);
  const legs = LEGS.flatMap((leg) => resultsOf(leg, runs, declared));
  const resultsFor = (leg: string): LegResults | undefined => legs.find((one) => one.leg === leg);
  const versionOf = (leg: Leg): string => resultsFor(leg)?.version ?? declared;
  /** The ids for which the project's version promises more than its results can back. */
  const withheld = new Set<string>();
  /** Those for which the results back more. */
  const gained = new Set<string>();
  const cited = new Set<string>();

  async function shipped(spec: Spec): Promise<ShippedMapping[]> {
    const files = await shippedFiles(project, spec, newestVersion());
    const all = await Promise.all(
      files.map(async (file) => ({ ...file, ...(await readShipped(project, spec, file)) })),
    );
    const reached = all.map((mapping) => {
      const { leg, since = '', entries } = mapping;
      const isDeclared = compareVersions(since, declared) <= 0;
      if (compareVersions(since, versionOf(leg)) <= 0) {
        if (!isDeclared) for (const { id } of entries) gained.add(id);
        return mapping;
      }
      // Another label may come from this version, and its failure of a new check counts.
      const { added = [] } = storedVersions().find(({ suite }) => suite === since) ?? {};
      const kept = entries.filter((entry) =>
        refsOf(entry).some((ref) => added.includes(ref) && hasFailed(ref, resultsFor(leg))),
      );
      if (isDeclared) for (const entry of entries) if (!kept.includes(entry)) withheld.add(entry.id);
      return { ...mapping, entries: kept };
    });
    return layered(reached).map((mapping) => {
      const own = resultsFor(mapping.leg);
      const entries = mapping.entries.flatMap((entry) => {
        const fitted = own ? withoutDropped(entry, own) : entry;
        if (Array.isArray(fitted)) withheld.add(entry.id);
        return fitted;
      });
      for (const ref of entries.flatMap(refsOf)) cited.add(ref);
      return { ...mapping, entries };
    });
  }

  function warnings(findings: Finding[], isExpected: IsExpected): Finding[] {
    const warning = { code: 'suite-version', severity: 'warning', file: CONFIG_FILE } as const;
    // A project that cites for itself has chosen its checks, unless it moved to a version that nobody has read.
    const watched = legs.filter(({ leg }) => isNewer(declared) || project.config.conformance?.legs?.includes(leg));
    const isUnknown = (ref: string): boolean =>
      watched.some(({ leg }) => leg === legOf(ref)) && !isListed(ref) && !cited.has(ref);
    const unknown = watched.flatMap(({ results, isBeyond }) => (isBeyond ? [...results.keys()].filter(isUnknown) : []));
    const found: Finding[] = [];
    if (unknown.length > 0) {
      found.push({
        ...warning,
        message: `The results hold ${plural(unknown.length, 'test')} that the stored lists of the suite lack, up to ${newestVersion()}: ${some(unknown)}`,
        remedy: 'They may come from a newer version. Cite them yourself, or update spec-matrix for their mapping.',
      });
    }
    if (withheld.size > 0) {
      found.push({
        ...warning,
        message: `The results lack checks that the shipped mappings expect of version ${declared}, so ${plural(withheld.size, 'requirement')} can claim less: ${some([...withheld])}`,
        remedy:
          'If they come from an older version, run this one or change conformance.version. If from a newer one, update spec-matrix.',
      });
    }
    for (const { label, reports } of runs) {
      for (const { file, results } of [...byScenario(reports).values()].flat()) {
        for (const { name, outcome, message = '' } of results.slice(1)) {
          if (outcome !== 'failed' || !isUnknown(name) || isExpected(name, label)) continue;
          if (findings.some(({ test }) => test === name || test === wholeScenario(name))) continue;
          found.push({
            ...warning,
            message: `"${name}" failed, and no shipped mapping knows it. ${message}`.trim(),
            remedy: 'Fix the failure. To make it fail this check, cite it for its requirement.',
            test: name,
            label,
            file,
          });
        }
      }
    }
    return found;
  }

  /** A baseline has to hold with and without results, so it follows the project's version alone. */
  function soften(finding: Finding): Finding {
    const { code, id = '' } = finding.listed ?? finding;
    if (code !== 'unmapped' && code !== 'gap') return finding;
    if (withheld.has(id)) return { ...finding, severity: 'warning' };
    if (!gained.has(id) || !finding.listed) return finding;
    const remedy = `The results come from a later version of the suite than ${declared}. Name it in conformance.version, and run \`spec-matrix sync\`.`;
    return { ...finding, severity: 'warning', remedy };
  }

  return {
    versionOf,
    shipped,
    explain: (findings, isExpected) => [...findings.map(soften), ...warnings(findings, isExpected)],
  };
}
