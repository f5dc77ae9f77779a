// What only pytest's JUnit reports need.
import type { Source } from '../../files/stream.js';
import type { XmlElement } from '../../files/xml.js';
import { InputError } from '../../model/input-error.js';
import type { Result } from '../../model/result.js';
import { tidy } from './format.js';

const FIXTURE = /@[\w.]*fixture\b(.*?)\bdef /gs;
const SCOPE = /\bscope\s*=\s*(?:["'](\w+))?/;
/** As the source has it, or as a short traceback names it. */
const HOOK = /\b(?:def|in) tear_?down_?(module|class|method|function)\b/gi;
const DOUBT = 'The report does not show the scope of the fixture. With --tb=long it may.';

/** `junit_suite_name` renames the suite, but not the root. */
export const isPytest = (suite: XmlElement | undefined): boolean =>
  suite?.attributes.name === 'pytest' || suite?.parent?.attributes.name === 'pytest tests';

/** With `--setup-only` or `--setup-plan`, each test looks passed. Only the total shows that none was called. */
export function refuseUncalled({ file }: Source, { attributes, line }: XmlElement, cases: Result[]): void {
  const counted = Number(attributes.tests);
  if (!(cases.length > counted)) return;
  if (new Set(cases.map(({ container, name }) => `${container}\0${name}`)).size <= counted) return;
  const remedy = 'Run pytest without --setup-only and --setup-plan.';
  throw new InputError('This report lists tests that pytest did not run.', { file, line, remedy });
}

/** The case of a test after which a teardown failed, and the traceback. */
export interface Teardown {
  result: Result;
  text: string;
}

export const teardownIn = (children: XmlElement[]): string | undefined =>
  children.find(({ attributes }) => attributes.message?.startsWith('failed on teardown'))?.text;

/** The scopes that the quoted source shows. One that is computed is undefined. */
function scopesIn(text: string): (string | undefined)[] {
  const fixtures = [...text.matchAll(FIXTURE)].map(([, options = '']) => (SCOPE.exec(options) ?? ['', 'function'])[1]);
  return [...fixtures, ...[...text.matchAll(HOOK)].map(([, scope]) => scope?.toLowerCase())];
}

/** A container and those around it, from the outside in: the run, packages, module and classes. */
const pathTo = (container = ''): string[] =>
  ['', ...container.split('.')].map((_, depth) => container.split('.', depth).join('.'));

/**
 * pytest gives the failed teardown of a shared fixture to the last test that ran in its scope. Where the traceback does
 * not show that scope, it is taken as the widest that ends with the test.
 */
export function sharedTeardowns(teardowns: Teardown[], cases: Result[]): Result[] {
  if (teardowns.length === 0) return [];
  const lastOf = new Map(cases.flatMap((result) => pathTo(result.container).map((name) => [name, result] as const)));
  return teardowns.flatMap(({ result, text }) => {
    const { name, container = '', file, message = '' } = result;
    const failure = (place: Partial<Result>, said = message): Result =>
      tidy<Result>({ name: `after ${name}`, outcome: 'failed', message: said, ...place, scope: true });
    const scopes = scopesIn(text);
    if (scopes.includes('session') || scopes.includes('package')) return failure({});
    if (scopes.includes('module')) return failure({ file, container: container.replace(/(?:\.[A-Z]\w*)+$/, '') });
    if (scopes.includes('class')) return failure({ file, container });
    if (scopes.length > 0 && !scopes.includes(undefined)) return [];
    const ended = pathTo(container).find((around) => lastOf.get(around) === result);
    return ended === undefined ? [] : failure({ container: ended }, message.replace(/$/m, `\n${DOUBT}`));
  });
}
