import type { Source } from '../../files/stream.js';
import { walkXml, type XmlElement } from '../../files/xml.js';
import { InputError } from '../../model/input-error.js';
import type { Result } from '../../model/result.js';
import { onlyListing, tidy } from './format.js';
import { messageOf, resultOf } from './junit-case.js';

/** GoogleTest's listing is its report without the attributes that a run adds. */
function isListed({ attributes, parent }: XmlElement): boolean {
  return (
    parent?.parent?.attributes.name === 'AllTests' &&
    !['status', 'time', 'classname'].some((name) => name in attributes)
  );
}

/** node:test writes a test with subtests as a suite, and drops its own failure. Only the closing count shows it. */
function refuseHiddenFailures({ file }: Source, results: Result[], counted: number): void {
  const failed = results.filter(({ outcome }) => outcome === 'failed');
  const parents = failed.flatMap(({ groups = [] }) => groups.map((_, index) => groups.slice(0, index + 1).join('\0')));
  if (counted <= failed.length + new Set(parents).size) return;
  throw new InputError('This report counts more failures than it shows: a test failed outside its subtests.', {
    file,
    line: 1,
    remedy: 'Write the report with --test-reporter=tap, which names that test.',
  });
}

export function read(source: Source): Result[] {
  const results: Result[] = [];
  let children: XmlElement[] = [];
  let counted = 0;

  function add(result: Result): void {
    const last = results.at(-1);
    // For a retry, bats adds a case named after a line of its own protocol.
    const isRetry = result.container?.endsWith('.bats') && /^begin \d+ (.*)/.exec(result.name)?.[1] === last?.name;
    if (!last || !isRetry || result.outcome !== 'passed') results.push(result);
    else if (last.outcome === 'passed') last.outcome = 'flaky';
  }

  walkXml(source, {
    close(element) {
      const { name, parent } = element;
      if (name === 'testcase') {
        if (isListed(element)) throw onlyListing(source);
        add(resultOf(element, children));
        children = [];
      } else if (parent?.name === 'testcase' || (name === 'property' && parent?.parent?.name === 'testcase')) {
        children.push(element);
      } else if (parent?.name === 'testsuite' && (name === 'error' || name === 'failure')) {
        const { name: container = '', file } = parent.attributes;
        add(
          tidy({ name: container, container, file, outcome: 'failed', message: messageOf(element), loadFailure: true }),
        );
      }
    },
    comment(text) {
      counted += Number(/^ (?:fail|cancelled) (\d+) $/.exec(text)?.[1] ?? 0);
    },
  });
  refuseHiddenFailures(source, results, counted);
  return results;
}
