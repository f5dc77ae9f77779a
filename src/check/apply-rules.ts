import { selectorOf } from '../mapping/select.js';
import { SELECTORS, type Rule } from '../model/entry.js';
import type { Finding } from '../model/finding.js';
import { didYouMean } from '../model/phrases.js';
import type { RequirementsFile } from '../model/requirement.js';
import type { Cite } from './cite-tests.js';
import type { Claim, Claims } from './claim.js';

/** Names a rule by what it selects, so that the baseline needs no line. */
function nameOf(spec: string, rule: Rule): string {
  const selectors = SELECTORS.flatMap((name) => (rule[name] ? `${name} ${rule[name].join(', ')}` : []));
  return `${spec}: ${selectors.join('; ')}`;
}

/** Points to the first selector that selects nothing even alone. */
function remedyForUnused(rule: Rule, { requirements, source }: RequirementsFile): string {
  const { place, status, reason } = rule;
  const idle = SELECTORS.find(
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
  return `${hint}Its ${idle} matches no requirement.${party} Mend the rule, or remove it.`;
}

/** The claim of the first rule that selects each requirement, whether or not an entry overrides it. */
export function applyRules(rules: Rule[], file: RequirementsFile, cite: Cite): { claims: Claims; findings: Finding[] } {
  const claims: Claims = new Map();
  const findings = rules.flatMap((rule): Finding[] => {
    const { place, status, reason, note, issue } = rule;
    const name = nameOf(file.spec, rule);
    const cited = cite(rule.tests, { rule: name });
    const claim: Claim = {
      status,
      origin: 'rule',
      mappedAt: place,
      reason,
      note,
      issue,
      tests: cited.tests,
      findings: [],
    };
    const selected = file.requirements.filter(selectorOf(rule, file.source.pages));
    for (const { id } of selected) if (!claims.has(id)) claims.set(id, claim);
    if (selected.length > 0) return cited.findings;
    const message = `This rule selects nothing (${name}).`;
    const remedy = remedyForUnused(rule, file);
    return [{ code: 'unused-rule', severity: 'error', message, remedy, rule: name, ...place }, ...cited.findings];
  });
  return { claims, findings };
}
