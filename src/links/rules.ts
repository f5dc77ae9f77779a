import { selectorOf } from '../mapping/select.js';
import { describeSelectors, usesGuide, type Rule } from '../model/entry.js';
import { NAMED_FACTS, VOCABULARIES, type Guide } from '../model/guide.js';
import type { Link } from '../model/link.js';
import { didYouMean } from '../model/phrases.js';
import type { RequirementsFile } from '../model/requirement.js';
import type { Links, SpecInputs } from './spec-inputs.js';

/** Those that need no guide. */
const OWN_SELECTORS = ['page', 'section', 'party', 'level'] as const;

/** The first name in a rule that no guide of its spec has. */
function unknownName(rule: Rule, guides: Guide[]): { name: string; remedy: string } | undefined {
  for (const fact of NAMED_FACTS) {
    const known = [...new Set(guides.flatMap(({ names }) => Object.keys(names[fact])))];
    const wrong = rule[fact]?.find((name) => !known.includes(name));
    if (wrong === undefined) continue;
    const remedy = `${didYouMean(wrong, known)}The ${VOCABULARIES[fact]} of the guide are: ${known.join(', ') || 'none'}.`;
    return { name: `${fact} "${wrong}"`, remedy };
  }
  return undefined;
}

const NO_GUIDE =
  'It selects by the facts of a guide, and this spec has none. Set its guide, or select by page or party.';

/** Points to the first selector that selects nothing even alone. */
function remedyForUnused(rule: Rule, { requirements, source }: RequirementsFile): string {
  const { place, status, reason } = rule;
  const idle = OWN_SELECTORS.find(
    (name) => rule[name] && !requirements.some(selectorOf({ place, status, reason, [name]: rule[name] }, source.pages)),
  );
  if (!idle) return 'No requirement matches all of its selectors at once. Loosen one, or remove the rule.';
  const values = requirements.flatMap(({ page, section, parties, level }) => {
    return { page, section, party: parties, level }[idle];
  });
  const known = new Set(values);
  const unknown = idle === 'level' ? undefined : rule[idle]?.find((value) => !known.has(value));
  const hint = unknown === undefined ? '' : didYouMean(unknown, known);
  const party = idle === 'party' ? ' A rule takes a sentence only when it lists all of its parties.' : '';
  return `${hint}Its ${idle} matches no requirement.${party} Fix the rule, or remove it.`;
}

/**
 * A link from each requirement to the first rule with a status that selects it, and to each that has exceptions. In
 * each of its revisions some rule must give it that status, since a sentence may move to a page that the rule leaves out.
 */
export function ruleLinks(
  inputs: Pick<SpecInputs, 'file' | 'revisions' | 'guide'> & { mapping: { rules: Rule[] } },
): Links {
  const { file, revisions, mapping } = inputs;
  const { links, findings }: Links = { links: [], findings: [] };
  if (!file) return { links, findings };
  const files = revisions?.flatMap((revision) => revision.file ?? []) ?? [file];
  const guides = (revisions ?? [inputs]).map(({ guide }) => guide);
  const known = guides.filter((guide) => guide !== undefined);
  const taken = files.map(() => new Map<string, Link>());
  for (const rule of mapping.rules) {
    const { place, status, reason, note, issue, except, tests = [] } = rule;
    // Named by what it selects, so that the baseline needs no line.
    const name = `${file.spec}: ${describeSelectors(rule)}`;
    const link: Link = { id: '', origin: 'rule', rule: name, status, place, reason, note, issue, tests };
    const selected = files.map(({ requirements, source }, at) =>
      requirements.filter(selectorOf(rule, source.pages, guides[at])),
    );
    links.push([undefined, { ...link, except }]);
    taken.forEach((own, at) => selected[at]?.forEach(({ id }) => status && !own.has(id) && own.set(id, link)));
    for (const id of new Set(except ? selected.flat().map((one) => one.id) : []))
      links.push([id, { id, origin: 'rule', tests: [], except }]);
    const unknown = unknownName(rule, known);
    if (selected.some(({ length }) => length > 0)) {
      if (!unknown) continue;
      const message = `This rule names the ${unknown.name}, which the guide does not have.`;
      findings.push({ code: 'invalid-entry', severity: 'error', message, remedy: unknown.remedy, ...place });
      continue;
    }
    // To lack a feature stays true in a revision that has no sentence about it.
    if (known.length > 0 && !unknown && !OWN_SELECTORS.some((selector) => rule[selector])) continue;
    const message = `This rule selects nothing (${name}).`;
    findings.push({
      code: 'unused-rule',
      severity: 'error',
      message,
      remedy: usesGuide(rule) && known.length === 0 ? NO_GUIDE : (unknown?.remedy ?? remedyForUnused(rule, file)),
      rule: name,
      ...place,
    });
  }
  for (const { id, revisions: own } of mapping.rules.length > 0 ? file.requirements : []) {
    const found = taken.flatMap((some, at) =>
      own && !own.includes(revisions?.[at]?.name ?? '') ? [] : [some.get(id)],
    );
    const link = found.at(-1);
    if (link && found.every((other) => other?.status === link.status)) links.push([id, { ...link, id }]);
  }
  return { links, findings };
}
