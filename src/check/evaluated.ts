import type { Accepted, FindingCode } from '../model/finding.js';
import { specOfId, type Claims } from './claim.js';
import type { CheckInputs } from './inputs.js';

const FROM_RESULTS: FindingCode[] = ['test-failed', 'test-not-run', 'vacuous-test', 'flaky-test'];

/** Makes a function that tells whether this run would have found an accepted finding, were it still there. */
export function evaluatedBy({ specs, findings }: CheckInputs, claims: Claims): (item: Accepted) => boolean {
  const unread = specs.filter(({ file }) => !file);
  const unreadNames = new Set(unread.map(({ spec }) => spec.name));
  const unreadIds = new Set(unread.flatMap(({ mapping }) => mapping.entries.map(({ id }) => id)));
  const withUnreadRules = specs.filter(({ file, mapping }) => !file || mapping.rulesIncomplete);
  const unreadTests = findings.filter(({ code }) => code === 'unreadable-test-file');

  return ({ code, id, test, rule }) => {
    if (FROM_RESULTS.includes(code)) return false;
    if (code === 'ambiguous-test' && unreadTests.length > 0) return false;
    if (code === 'skipped-test' && unreadTests.some(({ file }) => test?.startsWith(`${file} > `))) return false;
    if (rule !== undefined) return !withUnreadRules.some(({ spec }) => rule.startsWith(`${spec.name}: `));
    return id === undefined || !(claims.get(id)?.uncertain || unreadIds.has(id) || unreadNames.has(specOfId(id)));
  };
}
