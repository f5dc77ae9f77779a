import { needsControl, needsResults, type BaselineItem } from '../model/finding.js';
import { splitId } from '../model/id.js';
import type { CitedTest } from '../model/matrix.js';
import { DEFAULT_LABEL } from '../model/result.js';
import type { Matched } from '../results/match.js';
import { restsOnRun, type CheckInputs, type Claims } from './model.js';
import { settles } from './test-evidence.js';

/** A failure of the test itself, or around it, has the test's own name. It is over once any case passes. */
function caseIsFixed(results: Matched, { ref }: CitedTest, label: string, name: string): boolean {
  const passed = results.passedCases(ref, label);
  return passed.includes(name) || (passed.length > 0 && ref.endsWith(` > ${name}`));
}

/** Makes a function that tells whether this run would have found an accepted finding, were it still there. */
export function evaluatedBy(
  { specs, findings, results, controls }: CheckInputs,
  claims: Claims,
): (item: BaselineItem) => boolean {
  const unread = specs.filter(({ file }) => !file);
  const unreadNames = new Set(unread.map(({ spec }) => spec.name));
  const unreadIds = new Set(unread.flatMap(({ mapping }) => mapping.entries.map(({ id }) => id)));
  const withUnreadRules = specs.filter(({ file, mapping }) => !file || mapping.rulesIncomplete);
  const unreadTests = findings.filter(({ code }) => code === 'unreadable-test-file');

  return ({ code, id, test, case: name, cell, label, rule }) => {
    if (code === 'test-not-run' && cell) {
      const cells = claims
        .get(id ?? '')
        ?.cells?.filter((one) => Object.entries(cell).every(([axis, value]) => one.cell[axis] === value));
      return results !== undefined && !cells?.some(({ state }) => state === 'missing');
    }
    if (code === 'unread-page') return specs.every(({ filesSearched }) => filesSearched);
    if (needsResults(code)) {
      const runs = needsControl(code) ? controls?.matched.runs : results?.runs;
      if (!results || !runs?.some((run) => run.label === (label ?? DEFAULT_LABEL))) return false;
      if (code === 'unplaced-failure') return true;
      const citing =
        rule === undefined ? [claims.get(id ?? '')] : [...claims.values()].filter(({ origin }) => origin === 'rule');
      const cited = citing.flatMap((claim) => claim?.tests ?? []).find(({ ref }) => ref === test);
      const isFixed = cited && name !== undefined && caseIsFixed(results, cited, label ?? DEFAULT_LABEL, name);
      // A test that only a report names is not cited in a run that lacks it, and has not been fixed by that.
      if (cited ? !isFixed && !settles(code, label, cited) : rule !== undefined || results.clauses.length > 0)
        return false;
    }
    if (code === 'unmapped' && restsOnRun(claims.get(id ?? ''))) return false;
    if (code === 'ambiguous-test' && unreadTests.length > 0) return false;
    if (
      (code === 'skipped-test' || code === 'empty-test') &&
      unreadTests.some(({ file }) => test?.startsWith(`${file} > `))
    )
      return false;
    if (rule !== undefined) return !withUnreadRules.some(({ spec }) => rule.startsWith(`${spec.name}: `));
    return id === undefined || !(claims.get(id)?.uncertain || unreadIds.has(id) || unreadNames.has(splitId(id).spec));
  };
}
