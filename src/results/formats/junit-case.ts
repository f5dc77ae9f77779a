import type { XmlElement } from '../../files/xml.js';
import type { Result } from '../../model/result.js';
import { clausesIn, MAX_MESSAGE, mochaHook, outcomeOf, SCRIPT_FILE, tidy } from './format.js';

/** The attributes `status` and `result`, of GoogleTest, CTest, Catch2 and others. */
const STATUSES: Record<string, Result['outcome']> = Object.fromEntries([
  ...['run', 'completed', 'pass', 'passed', 'success', 'ok'].map((word) => [word, 'passed'] as const),
  ...['notrun', 'suppressed', 'disabled', 'skip', 'skipped', 'ignored', 'pending'].map(
    (word) => [word, 'skipped'] as const,
  ),
  ...['fail', 'failed', 'failure', 'error'].map((word) => [word, 'failed'] as const),
]);

/** The elements by which runners say that a case failed. One that they make up is likely to hold such a word. */
export const FAILURE = /^(?!flaky|system-)[\w-]*(?:fail|error|abort|crash|timeout)/i;

export function messageOf({ attributes: { message = '' }, text }: XmlElement): string {
  if (text.replaceAll('\r', '').includes(message.replaceAll('\r', '')) || message === 'Failed')
    return text.trim() || message;
  return `${message}\n${text.trim()}`;
}

function verdictOf({ attributes }: XmlElement, children: XmlElement[]): Pick<Result, 'outcome' | 'message'> {
  if (children.length === 0 && !(attributes.status ?? attributes.result ?? attributes.failure))
    return { outcome: 'passed' };
  const named = (pattern: RegExp): XmlElement[] => children.filter(({ name }) => pattern.test(name));
  const failures = named(/^warning$/).concat(named(FAILURE));
  const [skip] = named(/^(?:skip|skipped|ignored|pending|disabled|todo)$/);
  const { type = '', message = '' } = skip?.attributes ?? {};
  if (failures.length > 0 || attributes.failure !== undefined) {
    const expected = type === 'todo' || message.includes('!mayfail');
    const first = failures.filter(({ name }, index) => index === 0 || !name.startsWith('rerun'));
    return { outcome: expected ? 'expected-failure' : 'failed', message: first.map(messageOf).join('\n') };
  }
  const stated = [attributes.status, attributes.result]
    .flatMap((status) => (status ? outcomeOf(STATUSES, status.toLowerCase()) : []))
    .filter(({ outcome }) => outcome !== 'passed');
  const failed = stated.find(({ outcome }) => outcome === 'failed');
  if (skip && !failed) {
    const outcome = /^(?:pytest\.)?xfail$/i.test(type) ? 'expected-failure' : 'skipped';
    return { outcome, message: message === 'true' ? undefined : message || skip.text };
  }
  if (stated[0]) return failed ?? stated[0];
  // Playwright writes test.fail() as a property.
  if (named(/^property$/).some((property) => property.attributes.name === 'fail'))
    return { outcome: 'expected-failure' };
  const [flaky] = named(/^flaky(?:Failure|Error)$/);
  return flaky ? { outcome: 'flaky', message: messageOf(flaky) } : { outcome: 'passed' };
}

function suitesAround(element: XmlElement): XmlElement['attributes'][] {
  const suites = [];
  for (let at = element.parent; at; at = at.parent) if (at.name === 'testsuite') suites.unshift(at.attributes);
  return suites;
}

/** The groups around a case, where its suites are those and not a file, class or run. */
function groupsOf(classname: string, suites: XmlElement['attributes'][], isNode: boolean): string[] {
  const names = suites.map(({ name = '' }) => name);
  if (isNode) return names;
  // Bun nests them in the file's suite, and repeats them in the class name from the inside out.
  const inner = suites[0]?.file === names[0] ? names.slice(1) : [];
  const repeated = [inner, inner.toReversed()].map((titles) => titles.join(' > '));
  return repeated.includes(classname.replaceAll('&gt;', '>')) ? inner : [];
}

/** What a case stands for if it is no test, but a file, package, class or hook that failed. */
function scopeOf(result: Result, children: XmlElement[]): Partial<Result> | undefined {
  const { name, container = '', groups = [], suite } = result;
  const said = children.map(({ attributes }) => attributes.message);
  if (SCRIPT_FILE.test(name) && groups.length === 0 && [name, 'test', ''].includes(container))
    return { file: result.file ?? name, container: undefined };
  if (
    /Test suite failed to run|Test execution failure: /.test(`${container} ${name}`) ||
    /unhandled errors$/.test(container)
  ) {
    const file = [name, container, suite].find((text) => SCRIPT_FILE.test(text ?? ''));
    return {
      file: result.file ?? file?.replace('Test suite failed to run ', ''),
      container: undefined,
      suite: undefined,
    };
  }
  if (name === 'TestMain' && container === '') return { container: suite };
  if (said.includes('collection failure')) return { container: [container, name].filter(Boolean).join('.') };
  // unittest names the class or module in its own way, and gives the file of another test.
  const [, hook, owner] = /^((?:setUp|tearDown)(?:Class|Module)) \(([\w.]+)\)$/.exec(name) ?? [];
  if (hook) return { name: hook, container: owner, file: undefined, suite: undefined };
  const [, unloaded] = /^unittest\.loader\._FailedTest(.*)/.exec(`${container}.${name}`) ?? [];
  if (unloaded) return { name: 'import', container: unloaded.slice(1), file: undefined, suite: undefined };
  if (container === 'pytest' && name === 'internal') return { container: undefined, suite: undefined };
  return ['', 'initializationError', 'executionError', 'failed to execute tests'].includes(name)
    ? {}
    : mochaHook(result);
}

/** gotestsum gives a crash of the whole package to the test that was running, whose output then has no verdict. */
function crashOfPackage({ container, message = '' }: Result, children: XmlElement[]): Partial<Result> | undefined {
  const text = children.map((child) => child.text).join('');
  return message.startsWith('=== RUN') && text.length < MAX_MESSAGE && !text.includes('--- FAIL: ')
    ? { container }
    : undefined;
}

/** Deno cancels the tests that are left when an error escapes from any test of their file. */
function lateErrorOfFile({ container = '', message }: Result): Partial<Result> | undefined {
  return message?.trim() === 'Cancelled' && SCRIPT_FILE.test(container) ? { file: container } : undefined;
}

/** A `<testcase>`, given the elements within it. A failure that is also one of the tests around it gives two results. */
export function resultsOf(element: XmlElement, children: XmlElement[]): Result[] {
  const { name = '', classname, file, line, lineno, covers, status } = element.attributes;
  const suites = suitesAround(element);
  const isNode = classname === 'test' && !status && suites.every((suite) => suite.disabled && 'hostname' in suite);
  // node:test escapes a quotation mark twice.
  const title = (text = ''): string => (isNode ? text.replaceAll('&quot;', '"') : text);
  const properties = children.filter((child) => child.name === 'property' && child.attributes.name === 'covers');
  const groups = groupsOf(classname ?? '', suites, isNode).map(title);
  const suite = suites.at(-1)?.name;
  // PHPUnit reports a broken data provider as a case with no class, in a suite named after the method.
  const [, owner, method] = (classname === undefined && /^([\w\\]+)::(\w+)$/.exec(suite ?? '')) || [];
  const result: Result = {
    name: title(name),
    groups,
    container: groups.length > 0 && !isNode ? undefined : (classname ?? owner),
    aliases: method === undefined ? [] : [method],
    suite: /^[\w$]+(?:[./\\-][\w$]+)+$/.test(suite ?? '') && suite !== classname ? suite : undefined,
    // Mocha writes "undefined" for a hook outside any group.
    file: file === 'undefined' ? undefined : (file ?? suites.at(-1)?.file),
    // pytest counts lines from 0.
    line: Number(line ?? lineno) + Number(file?.endsWith('.py') === true && suites[0]?.name === 'pytest'),
    ...verdictOf(element, children),
    clauses:
      covers === undefined && properties.length === 0
        ? undefined
        : clausesIn([covers, ...properties.map(({ attributes, text }) => attributes.value ?? text)].join(' ')),
  };
  if (result.outcome !== 'failed') return [tidy(result)];
  const scope = scopeOf({ ...result, suite }, children);
  if (scope) return [tidy({ ...result, line: undefined, ...scope, scope: true })];
  const wider = crashOfPackage(result, children) ?? lateErrorOfFile(result);
  const { outcome, message } = result;
  return [
    tidy(result),
    ...(wider ? [tidy<Result>({ name: `after ${name}`, outcome, message, ...wider, scope: true })] : []),
  ];
}
