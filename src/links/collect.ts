import { REVISION, type Axis, type Exception } from '../model/cell.js';
import { addTo } from '../model/collections.js';
import type { Finding } from '../model/finding.js';
import type { Implements, Link } from '../model/link.js';
import { didYouMean } from '../model/phrases.js';
import type { Test } from '../model/test.js';
import type { Clause } from '../results/match.js';
import { codeLinks, coversLinks } from './covers.js';
import { entryLinks } from './entries.js';
import type { Ids } from './ids.js';
import { ruleLinks } from './rules.js';
import { shippedLinks } from './shipped.js';
import type { Links, SpecInputs } from './spec-inputs.js';

export interface AllLinks {
  /** By the present id of their requirement. */
  linked: Map<string, Link[]>;
  /** Those that count for no requirement. Their tests are still looked up. */
  loose: Link[];
  findings: Finding[];
}

/** An exception for a cell that does not exist excuses nothing, and is likely a slip. */
function unknownCells({ mapping, knownRevisions }: SpecInputs, axes: Axis[]): Finding[] {
  const revisions = [...new Set([...knownRevisions.kept, ...knownRevisions.published])];
  const known = new Map([[REVISION, revisions], ...axes.map(({ name, values }) => [name, values] as const)]);
  const faultsOf = ({ cell, place }: Exception, id?: string): Finding[] =>
    Object.entries(cell).flatMap(([axis, values]): Finding | [] => {
      const names = known.get(axis) ?? [...known.keys()];
      const wrong = known.has(axis) ? values.find((value) => !names.includes(value)) : axis;
      if (wrong === undefined) return [];
      const message = `This exception names the ${known.has(axis) ? axis : 'axis'} "${wrong}", which the configuration does not have.`;
      const remedy = `${didYouMean(wrong, names)}Correct it, or add it to ${axis === REVISION ? 'revisions' : 'axes'}.`;
      return { code: 'invalid-entry', severity: 'error', message, remedy, id, ...place };
    });
  return [
    ...mapping.entries
      .filter(({ except }) => except)
      .flatMap(({ except = [], id }) => except.flatMap((one) => faultsOf(one, id))),
    ...mapping.rules.flatMap(({ except = [] }) => except.flatMap((one) => faultsOf(one))),
  ];
}

export function collectLinks(
  specs: SpecInputs[],
  tests: Test[],
  clauses: Clause[],
  axes: Axis[],
  ids: Ids,
  cited: Links = { links: [], findings: [] },
  code: Implements[] = [],
): AllLinks {
  const sources = [
    ...specs.map((spec) => entryLinks(spec, ids)),
    coversLinks(tests, clauses, specs, ids),
    cited,
    codeLinks(code, ids),
    ...specs.flatMap((spec) => [ruleLinks(spec), shippedLinks(spec, ids)]),
  ];
  const [linked, loose] = [new Map<string, Link[]>(), [] as Link[]];
  for (const { links } of sources)
    links.forEach(([id, link]) => (id === undefined ? loose.push(link) : addTo(linked, id, link)));
  const findings = [
    ...sources.flatMap((source) => source.findings),
    ...specs.flatMap((spec) => unknownCells(spec, axes)),
  ];
  return { linked, loose, findings };
}

/** Those of a requirement's own links, and of the requirements that it is the same as. */
export function exceptionsOf(id: string, { linked }: AllLinks, ids: Ids): Exception[] {
  const chain = new Set([id]);
  for (const at of chain) for (const { sameAs } of linked.get(at) ?? []) if (sameAs) chain.add(ids.present(sameAs));
  return [...chain].flatMap((at) => linked.get(at)?.flatMap(({ except = [] }) => except) ?? []);
}
