import { describeGain } from '../../extract/fitting-options.js';
import { InputError } from '../../model/input-error.js';
import { plural } from '../../model/phrases.js';
import { BASELINE_FILE, CONFIG_FILE, mappingFile } from '../../project/layout.js';
import { loadProject } from '../../project/project.js';
import { formatFindings, warn } from '../../report/terminal/findings.js';
import { EXIT, paint, printable, printJson, withProgress, type ExitStatus, type Io } from '../../report/terminal/io.js';
import { formatSummary } from '../../report/terminal/summary.js';
import { askSpec } from '../../setup/ask-spec.js';
import { initProject, type InitResult } from '../../setup/init.js';
import { axesSetting } from '../../setup/new-config.js';
import { refuseExisting } from '../../setup/new-files.js';
import { seenFrom } from '../../setup/new-spec.js';
import type { Options } from './index.js';

const FILES_SHOWN = 20;

function printList(io: Io, title: string, rows: string[]): void {
  if (rows.length === 0) return;
  const rest = rows.length - FILES_SHOWN;
  const shown = [
    ...rows.slice(0, FILES_SHOWN),
    ...(rest > 0 ? [`… and ${rest} more; \`spec-matrix extract --explain\` lists all.`] : []),
  ];
  io.stdout(`${title}\n${shown.map((row) => `  ${printable(row)}\n`).join('')}`);
}

function printWritten(io: Io, files: string[], additions: InitResult['additions'] = []): void {
  io.stdout(files.map((file) => `  ${paint(io, 'cyan', file)}\n`).join(''));
  for (const { file, setting, lines, byHand } of additions) {
    const what = printable(`${setting ? `${setting} in ` : ''}${file}: ${lines.join(', ')}`);
    io.stdout(byHand ? `${paint(io, 'yellow', 'Add by hand')} to ${what}\n` : `Added to ${what}\n`);
  }
}

function verdict(io: Io, { unread, baselined }: InitResult): string {
  const gate = `The baseline accepts ${plural(baselined, 'open finding')}, and any new one fails.`;
  if (unread.length === 0) return `${paint(io, 'green', 'The check passes.')} ${gate}`;
  const files = plural(new Set(unread.map(({ file }) => file)).size, 'file');
  return `${paint(io, 'yellow', `The matrix is incomplete: key words in ${files} are not read.`)} Compliance cannot pass until each is read, or listed under exclude in ${CONFIG_FILE}.\n${gate}`;
}

function proposalLines({ spec, proposed }: InitResult): string[] {
  const { axes = [], revisions = [] } = proposed ?? {};
  return [
    ...axes.map(({ name, file, line }) => `The tests vary over ${name} (${file}:${line}).`),
    ...(axes.length > 0
      ? [`For a verdict in each cell, uncomment this in ${CONFIG_FILE}:`, `  ${axesSetting(axes)}`]
      : []),
    ...(revisions.length > 0 ? ['The tests also name other revisions. To check one from the same mapping, run:'] : []),
    ...revisions.map((revision) => `  spec-matrix upgrade ${spec} ${revision} --keep`),
  ];
}

function printResult(io: Io, result: InitResult, green: boolean): void {
  const { spec, commit, pages, requirements, tests, files, warnings, unread, excluded, findings } = result;
  warn(io, warnings);
  const revisions = result.revisions?.map((one) => `${one.name} (${one.requirements})`).join(', ');
  const pinned = revisions ?? commit?.slice(0, 12);
  const origin = result.download && ` from ${printable(result.download)} (SHA-256 ${result.sha256?.slice(0, 12)})`;
  const source = spec + (pinned ? ` at ${pinned}` : (origin ?? ''));
  io.stdout(`Set up ${source}: ${plural(requirements, 'requirement')} in ${plural(pages, 'page')}.\n`);
  printWritten(io, files, result.additions);
  for (const fitting of result.turnedOn) io.stdout(`Turned on keywords.${fitting.option}: ${describeGain(fitting)}.\n`);
  printList(
    io,
    'Excluded, with key words:',
    excluded.map(({ file, keywords }) => `${file}: ${plural(keywords, 'key word')}`),
  );
  printList(
    io,
    'Not read (unread-page):',
    unread.map(({ file, line, message }) => (line ? `${file}:${line}: ${message}` : message)),
  );
  io.stdout(
    tests > 0
      ? `Found ${plural(tests, 'test')}.\n`
      : `Found no tests. If there are some, name their files under tests.include in ${CONFIG_FILE}.\n`,
  );
  for (const line of proposalLines(result)) io.stdout(`${printable(line)}\n`);
  if (result.rules) {
    io.stdout(
      `Wrote ${plural(result.rules.length, 'rule')} from the guide. Read them, since each says that something does not apply:\n`,
    );
    for (const rule of result.rules)
      io.stdout(`  ${String(rule.requirements).padStart(4)}  ${rule.status}  ${rule.selects}\n`);
    io.stdout(`That leaves ${plural(result.open ?? 0, 'requirement')} open.\n`);
  }
  if (result.shipped !== undefined) {
    io.stdout(
      `The shipped, model-labelled mappings tie ${plural(result.shipped, 'requirement')} to ${result.testedBy.join(' and ')}. Give its output with --results.\n`,
    );
  }
  if (findings.length > 0)
    io.stdout(`Run \`spec-matrix check\` to see ${plural(findings.length, 'finding')} outside the baseline.\n`);
  io.stdout(green ? `${verdict(io, result)}\n` : 'The check fails.\n');
  io.stdout(`
Next:
  1. Run \`spec-matrix review\` to map the requirements one by one, or \`spec-matrix map ID --test REF\` for one.
  2. Or edit ${mappingFile(spec)}, and run \`spec-matrix sync\` to take what you fixed out of the baseline.
  3. Run \`spec-matrix\` for the Markdown matrix, or \`spec-matrix site\` for the site.
`);
}

async function runDuvet(io: Io, options: Options<'init'>, words: string[]): Promise<ExitStatus> {
  const { duvet, json, sentences = true, ...rest } = options;
  const flags = Object.entries<unknown>(rest).filter(
    ([name, value]) => name !== 'format' && (Array.isArray(value) ? value.length > 0 : value),
  );
  const [other] = [...words, ...flags.map(([name]) => `--${name}`)];
  if (other !== undefined)
    throw new InputError(`--duvet finds the specs itself, and does not go with ${other}.`, {
      remedy: 'Run `spec-matrix init --duvet` alone. `spec-matrix init --add` can then add other specs.',
    });
  const { initDuvet } = await import('../../setup/duvet.js');
  const { files, additions, warnings, matrix } = await withProgress(io, (onProgress) =>
    initDuvet(io.cwd, { sentences, env: io.env, onProgress }),
  );
  const { specs, summary, findings, baselined, citations } = matrix;
  const status = summary.errors === 0 ? EXIT.clean : EXIT.findings;
  if (json) {
    const counts = { requirements: summary.total, baselined: baselined.length };
    const names = specs.map(({ name }) => name);
    printJson(io, { version: 1, specs: names, ...counts, files, additions, warnings, findings, citations });
    return status;
  }
  warn(io, warnings);
  // The baseline accepts these, and the user should still hear of them once.
  const shown = [...findings, ...baselined.filter(({ citation }) => citation !== undefined)];
  io.stdout(
    formatFindings(io, io.cwd, { ...matrix, findings: shown.map((one) => ({ ...one, severity: 'warning' })) }, false),
  );
  io.stdout(`Set up ${plural(specs.length, 'spec')} from Duvet's copies. No source file was changed.\n`);
  const written = [
    CONFIG_FILE,
    BASELINE_FILE,
    `requirements/ (${plural(files.filter((file) => file !== CONFIG_FILE && file !== BASELINE_FILE).length, 'file')})`,
  ];
  printWritten(io, written, additions);
  io.stdout(`\n${formatSummary(io, matrix)}
Next:
  1. Run \`spec-matrix site\` for the site, or \`spec-matrix check --results FILE\` to see which cited tests passed.
  2. Go on citing as before, and run \`spec-matrix sync\` to take what you fixed out of the baseline.
`);
  return status;
}

export async function run(io: Io, options: Options<'init'>, words: string[]): Promise<ExitStatus> {
  if (options.duvet) return runDuvet(io, options, words);
  // `init RFC 9110` is two words.
  const preset = words.length > 0 ? words.join(' ') : undefined;
  const into = options.add ? loadProject(io.cwd) : undefined;
  const root = into?.root ?? io.cwd;
  const {
    download,
    repo,
    ref,
    path,
    dir,
    name,
    include,
    exclude,
    guide,
    role,
    transport,
    features,
    sdk,
    sentences = true,
    json,
  } = options;
  const given = {
    request: { preset, download, repo, ref, path, dir, name, include, exclude, guide },
    scope: { role, transport, features, sdk },
  };
  const terminal = json ? undefined : io.terminal;
  // Before any question, so that nobody answers in vain.
  if (!into) refuseExisting(root, [CONFIG_FILE]);
  const { request, scope } = terminal ? await askSpec(io.cwd, given, terminal) : given;
  const result = await withProgress(io, (onProgress) =>
    initProject(root, root === io.cwd ? request : seenFrom(root, io.cwd, request), {
      into,
      sentences,
      scope,
      suiteFlags: options,
      env: io.env,
      interactive: terminal !== undefined,
      onProgress,
    }),
  );
  const green = result.findings.every(({ severity }) => severity !== 'error');
  if (json) printJson(io, { version: 1, ...result, testedBy: undefined });
  else printResult(io, result, green);
  return green ? EXIT.clean : EXIT.findings;
}
