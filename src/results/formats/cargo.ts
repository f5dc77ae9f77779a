import { linesOf, type Source } from '../../files/stream.js';
import { InputError } from '../../model/input-error.js';
import type { Result } from '../../model/result.js';
import { cutOff, tidy, withLine } from './format.js';

const RUNNING = /(?:^\s*| {5})Running (?:unittests )?(?:(.+\.rs) \()?(?:.*[\\/])?([^\\/]+)-[\da-f]{16}(?:\.\w+)?\)?$/;
const DOCTESTS = /(?:^\s*| {3})Doc-tests ()(\S+)$/;
const ANNOUNCED = /^running (\d+) tests?$/;
const TEST = /^test (.+?)(?: - should panic(?: with .*)?)? \.\.\.(?: (.*))?$/;
/** What a child process prints is not captured, and may stand before a test's name or its verdict. */
const TEST_AFTER_OUTPUT =
  /test (\S+|\S+ - .{0,999}?\(line \d+\).{0,20}?)(?: - should panic(?: with .*)?)? \.\.\.(?: (.*))?$/;
const VERDICT = /(?:(ignored)(?:, (.*))?|(ok)|FAILED(?: \(.*\))?)(?: <[\d.]+s>)?$/;
const SUMMARY = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured/;
const EXITED = /error: (?:doc)?test failed, to rerun pass /;
/** A binary whose tests failed exits with 101, and any other status is news. */
const ODD_EXIT = /^\s*process didn't exit successfully: .*\((?!exit (?:status|code): 101\))[^`]*\)$/;
const UNBUILT = /^error: could not compile `([^`]+)`(?: \((\w+)(?: "([^"]+)")?( test)?\))?/;

type Place = Pick<Result, 'container' | 'target'>;

/** A test binary, from its heading on. */
interface Binary {
  place?: Place;
  /** It has printed `running 3 tests`. */
  ran?: true;
  hasFailures?: boolean;
  /** What cargo said of its exit. */
  exit?: string;
  /** It ended before its summary, or in a way that failed tests do not explain. */
  crashed?: true;
}

/** What one test binary printed, from `running 3 tests` on. */
interface Block {
  announced: number;
  results: Map<string, Result>;
  /** The test whose verdict may yet come, after its own output. */
  last?: Result;
  /** The verdicts are over, and what follows is the tests' own output, and the names of those that failed. */
  listed?: Set<string>;
  quoted?: Result;
  /** Cargo's own lines. They mean a crash, unless the summary still comes: two streams may be a little out of order. */
  aside: string[];
  /** How many runs are open that a test started, as by running its own binary. */
  nested: number;
}

function verdictOf(text: string): Pick<Result, 'outcome' | 'message'> | undefined {
  const [verdict, ignored, message, ok] = VERDICT.exec(text.slice(-2000)) ?? [];
  return verdict ? { outcome: ok ? 'passed' : ignored ? 'skipped' : 'failed', message } : undefined;
}

function readLine(block: Block, text: string, place: Place | undefined): void {
  if (text === 'failures:' || text === 'successes:') Object.assign(block, { listed: new Set(), quoted: undefined });
  else if (block.listed) {
    const name = /^---- (.+) stdout ----$/.exec(text)?.[1];
    if (name) block.quoted = block.results.get(name);
    else if (block.quoted) block.quoted.message = withLine(block.quoted.message, text);
    else if (block.results.has(text.trim())) block.listed.add(text.trim());
  } else {
    const [, name, rest = ''] = TEST.exec(text) ?? TEST_AFTER_OUTPUT.exec(text.slice(-4000)) ?? [];
    if (name === undefined && block.last?.outcome === 'not-run') Object.assign(block.last, verdictOf(text));
    if (name === undefined || rest.startsWith('bench:')) return;
    block.last = tidy<Result>({ name, ...place, outcome: 'not-run', ...verdictOf(rest) });
    block.results.set(block.results.has(name) ? `${name}\n${block.results.size}` : block.last.name, block.last);
  }
}

/** Tests can print anything, so the verdicts count only if they add up to the summary. The list of failures fixes them. */
function settled({ file }: Source, line: number, { results, listed }: Block, [passed, failed]: number[]): Result[] {
  const printed = [...results.values()];
  const byList = printed.map((result): Result => {
    const unlisted = result.outcome === 'skipped' ? 'skipped' : 'passed';
    return { ...result, outcome: listed?.has(result.name) && failed ? 'failed' : unlisted };
  });
  const reading = [byList, printed].find((tests) => {
    const count = (wanted: string): number => tests.filter(({ outcome }) => outcome === wanted).length;
    return count('passed') === passed && count('failed') === failed;
  });
  if (reading) return reading.map((test) => tidy(test.outcome === 'passed' ? { ...test, message: undefined } : test));
  const remedy =
    printed.length === 0
      ? 'Run cargo test without --quiet, so that each test has a line of its own.'
      : 'Keep what tests and their child processes print out of the report, or use cargo nextest.';
  throw new InputError('The tests above do not add up to this summary.', { file, line, remedy });
}

/** A target that is not the library is named as nextest names it: `crate::name` or `crate::bin/name`. */
function buildFailure(text: string): Result | undefined {
  const [, crate, kind, name, isTest] = UNBUILT.exec(text) ?? [];
  if (!crate) return undefined;
  // Integration tests need the crate's programs, as they need its library.
  const isOwnTarget = name !== undefined && (kind !== 'bin' || isTest !== undefined);
  const container = isOwnTarget ? `${crate}::${kind === 'test' ? '' : `${kind}/`}${name}` : crate;
  const target = kind === 'lib' && isTest ? 'src/lib.rs' : undefined;
  return tidy({ name: container, container, target, outcome: 'failed', message: text, scope: true });
}

function exitFailure({ place, exit }: Binary): Result {
  const message = exit ?? 'The test binary ended before its summary.';
  return tidy({ name: place?.container ?? 'Test binary', ...place, outcome: 'failed', message, scope: true });
}

export function read(source: Source): Result[] {
  const results: Result[][] = [];
  const unbuilt: Result[] = [];
  let binary: Binary = {};
  const binaries = [binary];
  let block: Block | undefined;
  let lastLine = 1;

  function readCargoLine(text: string): void {
    const [, target, container] = RUNNING.exec(text) ?? DOCTESTS.exec(text) ?? [];
    const failure = buildFailure(text);
    if (failure) unbuilt.push(failure);
    else if (container) binaries.push((binary = { place: { container, target: target || undefined } }));
    else if (EXITED.test(text)) binary.exit = text.slice(text.search(EXITED));
    else if (binary.exit && ODD_EXIT.test(text)) Object.assign(binary, { exit: text, crashed: true });
  }
  function startBlock(announced: number): Block {
    // Doctests may come in several blocks under one heading.
    if (binary.ran && binary.place?.target !== undefined) binaries.push((binary = {}));
    binary.ran = true;
    return { announced, results: new Map(), aside: [], nested: 0 };
  }
  function endBlock({ aside }: Block, tests: Result[]): void {
    results.push(tests);
    binary.hasFailures ||= tests.some(({ outcome }) => outcome === 'failed');
    block = undefined;
    aside.forEach(readCargoLine);
  }
  function endInCrash(crashed: Block): void {
    if (crashed.aside.length === 0) throw cutOff(source, lastLine, 'a test binary has no "test result:" line');
    binary.crashed = true;
    endBlock(crashed, [...crashed.results.values()]);
  }

  for (const [text, line] of linesOf(source)) {
    lastLine = line;
    const announced = ANNOUNCED.exec(text)?.[1];
    if (block && announced && block.aside.length > 0) endInCrash(block);
    if (!block) {
      if (announced) block = startBlock(Number(announced));
      else readCargoLine(text);
      continue;
    }
    const counts = SUMMARY.exec(text)?.slice(1).map(Number);
    const isCargos = !block.listed && [RUNNING, DOCTESTS, EXITED, ODD_EXIT].some((pattern) => pattern.test(text));
    if (isCargos) block.aside.push(text);
    if (announced && !block.listed) block.nested++;
    else if (block.nested > 0) block.nested -= counts ? 1 : 0;
    else if (counts?.reduce((sum, count) => sum + count) === block.announced) {
      endBlock(block, settled(source, line, block, counts));
    } else readLine(block, text, binary.place);
  }
  if (block) endInCrash(block);

  if (binaries.every(({ place, ran }) => place ?? !ran)) {
    const ended = binaries.filter(({ crashed, exit, hasFailures }) => crashed ?? (exit && !hasFailures));
    return [...unbuilt, ...results.flat(), ...ended.map(exitFailure)];
  }
  // Where the two streams were not kept in order, a heading may stand above another binary's tests.
  const tests = results.flat().map((result) => tidy({ ...result, container: undefined, target: undefined }));
  const exits = binaries.filter(({ exit }) => exit);
  const anyFailed = results.filter((some) => some.some(({ outcome }) => outcome === 'failed'));
  const unexplained = binaries.find(({ crashed }) => crashed) ?? exits[anyFailed.length];
  return [...unbuilt, ...tests, ...(unexplained ? [exitFailure({ exit: unexplained.exit })] : [])];
}
