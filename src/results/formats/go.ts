import type { Source } from '../../files/stream.js';
import type { Result } from '../../model/result.js';
import { cutOff, MAX_MESSAGE, tidy } from './format.js';
import { jsonLines, textOf } from './json.js';

const VERDICTS = new Map<unknown, Result['outcome']>([
  ['pass', 'passed'],
  ['fail', 'failed'],
  ['skip', 'skipped'],
]);
const FRAME = /^\s*(?:=== [A-Z]+ |--- [A-Z]+: |(?:FAIL|PASS)\n)/;

interface Package {
  /** The output of each test that has no verdict yet. */
  running: Map<string, string>;
  output: string;
  failed: Set<string>;
  /** The panic that ended it, which Go gives to the test that was running. */
  panic?: string;
}

const added = (known = '', more = ''): string =>
  known.length > MAX_MESSAGE || FRAME.test(more) ? known : known + more;

/** The events of `go test -json`. Packages run side by side, so their events mix. */
export function read(source: Source): Result[] {
  const results: Result[] = [];
  const packages = new Map<string, Package>();
  const builds = new Map<unknown, string>();
  let lastLine = 1;

  function addScope(container: string, message: string): void {
    results.push(tidy({ name: container, container, outcome: 'failed', message, scope: true }));
  }
  /** Before Go 1.24, a failed build is a line of plain text. */
  function onText(text: string): void {
    const container = /^FAIL\s+(\S+) \[(?:build|setup) failed\]/.exec(text)?.[1];
    if (container) addScope(container, text);
  }

  for (const [event, line] of jsonLines(source, onText)) {
    const [container = '', name, output] = [event.Package, event.Test, event.Output].map(textOf);
    lastLine = line;
    if (event.ImportPath !== undefined) builds.set(event.ImportPath, added(builds.get(event.ImportPath), output));
    if (event.ImportPath !== undefined || event.Action === undefined) continue;
    const state = packages.get(container) ?? {
      running: new Map<string, string>(),
      output: '',
      failed: new Set<string>(),
    };
    packages.set(container, state);
    if (name !== undefined && output?.startsWith('panic: ')) state.panic = `${name}: ${output}`;
    const outcome = VERDICTS.get(event.Action);
    if (name !== undefined && outcome) {
      // With -count, a later pass is no retry.
      if (!state.failed.has(name))
        results.push(tidy({ name, container, outcome, message: outcome === 'passed' ? '' : state.running.get(name) }));
      state.running.delete(name);
      if (outcome === 'failed') state.failed.add(name);
    } else if (name !== undefined) {
      if (event.Action === 'run' || state.running.has(name))
        state.running.set(name, added(state.running.get(name), output));
    } else if (outcome) {
      // A benchmark gets no verdict unless it fails.
      const unfinished = [...state.running].filter(([test]) => !test.startsWith('Benchmark'));
      for (const [test, printed] of unfinished) {
        results.push(
          tidy({ name: test, container, outcome: 'failed', message: `It started and never ended.\n${printed}` }),
        );
      }
      // Any test of a package may have caused its crash.
      if (outcome === 'failed' && (state.failed.size === 0 || unfinished.length > 0))
        addScope(
          container,
          builds.get(event.FailedBuild) ?? `${unfinished[0]?.[1] || (state.panic ?? '')}${state.output}`,
        );
      packages.delete(container);
    } else state.output = added(state.output, output);
  }

  const [open] = packages.keys();
  if (open !== undefined) throw cutOff(source, lastLine, `the package ${open} has no end`);
  return results;
}
