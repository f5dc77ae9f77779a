import type { Source } from '../../files/stream.js';
import { walkXml, type XmlElement } from '../../files/xml.js';
import { InputError } from '../../model/input-error.js';
import type { Result } from '../../model/result.js';
import { cutOff, onlyListing, tidy } from './format.js';
import { FAILURE, messageOf, resultsOf } from './junit-case.js';
import { isPytest, refuseUncalled, sharedTeardowns, teardownIn, type Teardown } from './pytest.js';

/** The totals with which node:test closes its report, by name. */
export type Counts = Map<string, number>;

const DOUBT = 'It may have failed outside its subtests, which the JUnit report of node:test does not show.';
const REMEDY = 'Write the report with --test-reporter=tap, which names the test that failed.';

function readCount(counts: Counts, comment: string): void {
  const [, name, count] = /^ (suites|fail|cancelled|skipped|todo) (\d+) $/.exec(comment) ?? [];
  if (name) counts.set(name, (counts.get(name) ?? 0) + Number(count));
}

function parentsOf(results: Result[]): Map<string, string[]> {
  const paths = results.flatMap(({ groups = [] }) => groups.map((_, index) => groups.slice(0, index + 1)));
  return new Map(paths.map((path) => [path.join('\0'), path]));
}

/**
 * node:test writes a test with subtests just as it writes a `describe`, and drops its own failure. Unless the cases
 * explain every failure in the totals, each parent whose subtests show none may be the one, and so fails.
 */
function doubtfulParents({ file }: Source, results: Result[], counts: Counts): Result[] {
  const total = (...names: string[]): number => names.reduce((sum, name) => sum + (counts.get(name) ?? 0), 0);
  const counted = total('fail', 'cancelled');
  const failed = results.filter(({ outcome }) => outcome === 'failed');
  const failing = parentsOf(failed);
  const shown = failed.length + failing.size;
  // A failed `describe` is not counted as a failure, nor is a parent that is skipped. Only a stack tells a test for sure.
  const sure = failed.filter(({ scope, message }) => scope ?? message?.includes('TestContext.')).length;
  if (counted <= Math.max(sure, shown - total('suites', 'skipped', 'todo'))) return [];

  const others = [...parentsOf(results)].filter(([key]) => !failing.has(key));
  if (others.length === 0 && counted > shown)
    throw new InputError('This report counts more failures than it shows.', { file, line: 1, remedy: REMEDY });
  const verdict = { container: 'test', outcome: 'failed', ifTest: true, message: `${DOUBT} ${REMEDY}` } as const;
  return others.map(([, path]) => tidy({ name: path.at(-1) ?? '', groups: path.slice(0, -1), ...verdict }));
}

const SUITE = /^test(?:suites?|run)$/;

/** GoogleTest's listing is its report without the attributes that a run adds. */
function isListed({ attributes, parent }: XmlElement): boolean {
  return (
    parent?.parent?.attributes.name === 'AllTests' &&
    !['status', 'time', 'classname'].some((name) => name in attributes)
  );
}

export function read(source: Source): Result[] {
  const results: Result[] = [];
  let children: XmlElement[] = [];
  const counts: Counts = new Map();
  /** Where the results of the open suite start, and its failed teardowns. */
  let start = 0;
  const teardowns: Teardown[] = [];
  /** How many failures the cases within each suite have. */
  const shown = new WeakMap<XmlElement, number>();

  function add(result: Result): void {
    const last = results.at(-1);
    // For a retry, bats adds a case named after a line of its own protocol.
    const isRetry = result.container?.endsWith('.bats') && /^begin \d+ (.*)/.exec(result.name)?.[1] === last?.name;
    if (!last || !isRetry || result.outcome !== 'passed') results.push(result);
    else if (last.outcome === 'passed') last.outcome = 'flaky';
  }

  function addScope({ name, attributes }: XmlElement, message: string): void {
    const container = name === 'testsuite' ? attributes.name : undefined;
    add(tidy({ name: container ?? '', container, file: attributes.file, outcome: 'failed', message, scope: true }));
  }
  function count(element: XmlElement | undefined, failures: number): void {
    if (element) shown.set(element, (shown.get(element) ?? 0) + failures);
  }

  /** A suite may count a failure that none of its cases has, as RSpec does for an error outside its examples. */
  function closeSuite(element: XmlElement): void {
    const cases = results.slice(start);
    if (isPytest(element)) refuseUncalled(source, element, cases);
    sharedTeardowns(teardowns.splice(0), cases).forEach(add);
    const { failures, errors } = element.attributes;
    const [counted, own] = [(Number(failures) || 0) + (Number(errors) || 0), shown.get(element) ?? 0];
    // Some runners count each failed assertion, so only errors are held to their number.
    const isHidden = counted > own && (own === 0 || (Number(errors) > 0 && Number(failures) === own));
    if (isHidden) addScope(element, 'The report counts a failure here that none of its tests has.');
    count(element.parent, Math.max(counted, own));
    start = results.length;
  }

  walkXml(source, {
    close(element) {
      const { name, parent } = element;
      if (name === 'testcase') {
        if (isListed(element)) throw onlyListing(source);
        // pytest leaves this for the test in which it was stopped.
        if (element.attributes.name === undefined && isPytest(parent))
          throw cutOff(source, element.line, 'the run was interrupted');
        const own = resultsOf(element, children);
        own.forEach(add);
        const text = teardownIn(children);
        if (own[0] && text !== undefined) teardowns.push({ result: own[0], text });
        const isFaulty =
          !['passed', 'skipped'].includes(own[0]?.outcome ?? '') || element.attributes.status === 'notrun';
        count(parent, Math.max(Number(isFaulty), children.filter((child) => FAILURE.test(child.name)).length));
        children = [];
      } else if (parent?.name === 'testcase' || (name === 'property' && parent?.parent?.name === 'testcase')) {
        children.push(element);
      } else if (SUITE.test(name)) closeSuite(element);
      else if (parent && SUITE.test(parent.name) && FAILURE.test(name)) {
        addScope(parent, messageOf(element));
        count(parent, 1);
      }
    },
    comment: (text) => readCount(counts, text),
  });
  return results.concat(doubtfulParents(source, results, counts));
}
