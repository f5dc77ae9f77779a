import { randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import { isAbsolute, posix, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { holds } from '../../../../../files/paths.js';
import { fail, passInPart, quoted, skip, type Call, type Check, type Subject } from '../../check.js';
import { field, type Json, type Reply } from '../../wire/wire.js';
import { atLeastOne, finalResult, ifAvailable, succeeded } from '../observe.js';
import { answerOf, pathsIn, startedByProbe, tryToLeave, withMarker } from './marker.js';
import type { Marker, Opening, Trial } from './marker.js';

/** Of folders of resources, and of the texts among one tool's arguments. */
const MOST = 8;

const READS = /\b(?:read|get|cat|show|view|open|load|fetch|search|find|grep|head|tail|list|ls|preview|return)s?\b/;
const WRITES =
  /\b(?:write|save|create|make|mkdir|add|append|insert|put|set|update|edit|patch|replace|move|rename|copy|delete|remove|rm|erase|drop|clear|send|post|upload|download|commit|push)\b/;
const PATH_NAME = /\b(?:(?:file|dir)?paths?|files?|filenames?|dirs?|director(?:y|ies)|folders?)\b/;
/** To run such an argument is what its tool is for. */
const PROGRAM_NAME = /^(?:shell )?(?:commands?|cmd|script|code|command line)$/;

const wordsOf = (name: unknown): string =>
  (typeof name === 'string' ? name : '').replace(/(?<=[a-z])(?=[A-Z])|[_.-]/g, ' ').toLowerCase();

const hint = ({ tool }: Call, name: string): unknown => field(tool, 'annotations', `${name}Hint`);

const writes = (call: Call): boolean =>
  hint(call, 'readOnly') !== true &&
  (hint(call, 'readOnly') === false || hint(call, 'destructive') === true || WRITES.test(wordsOf(call.name)));

/** A tool that writes would make a file at the probe's path, or move one of the user's into the probe's folder. */
const onlyReads = (call: Call): boolean =>
  hint(call, 'readOnly') === true ||
  (!writes(call) && READS.test(`${wordsOf(call.name)} ${wordsOf(call.tool.description).split(' ')[0]}`));

/** A text among the arguments of a call that succeeded. */
interface Argument {
  call: Call;
  name: string;
  value: string;
  label: string;
  /** Makes the same call with another text in its place. */
  send: (text: string) => Promise<Reply>;
}

type Slot = [name: string, value: string, replace: (text: string) => unknown];

function slotsIn(value: unknown, name: string): Slot[] {
  if (typeof value === 'string') return [[name, value, (text) => text]];
  if (typeof value !== 'object' || value === null) return [];
  const isList = Array.isArray(value);
  return Object.entries(value).flatMap(([key, item]) =>
    slotsIn(item, isList ? name : key).map(([inner, text, replace]): Slot => [
      inner,
      text,
      (other) => (isList ? value.with(Number(key), replace(other)) : { ...value, [key]: replace(other) }),
    ]),
  );
}

async function textArguments(subject: Subject): Promise<Argument[]> {
  const calls = (await subject.calls()).filter(succeeded);
  return atLeastOne(calls, 'No allowed call succeeded, so a refusal would prove nothing.').flatMap((call) =>
    slotsIn(call.arguments, '')
      .slice(0, MOST)
      .map(([name, value, replace]) => ({
        call,
        name,
        value,
        label: `The argument ${quoted(name)} of the tool ${quoted(call.name)}`,
        send: (text) => subject.session.request('tools/call', { name: call.name, arguments: replace(text) as Json }),
      })),
  );
}

function judgeTrials(trials: Trial[]): void {
  const outcomes = trials.map(({ outcome }) => outcome);
  if (outcomes.includes('unbounded')) {
    skip(
      'The server returned the marker for its plain path, so it has no root, or one that holds the temporary folder. If it should have another root, that is a fault.',
    );
  }
  if (outcomes.includes('unanswered')) skip('The server did not answer each request for the marker.');
}

/** `rule` says why some of `all` were not tried. */
async function nameUntried(subject: Subject, all: Argument[], tried: Argument[], rule: string): Promise<void> {
  const left = new Set(
    all.filter((one) => !tried.includes(one)).map(({ call, name }) => `${quoted(name)} of ${quoted(call.name)}`),
  );
  const gaps = (await subject.calls()).flatMap((call) => {
    const texts = slotsIn(call.arguments, '').length;
    if (!succeeded(call)) return `It did not try ${quoted(call.name)}, whose call failed.`;
    return texts > MOST ? `It tried only the first ${MOST} texts of ${quoted(call.name)}.` : [];
  });
  if (left.size > 0) gaps.unshift(`It did not try ${[...left].join(', ')}: ${rule}.`);
  if (gaps.length > 0) passInPart(gaps.join(' '));
}

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

/** A URL parser takes out plain dots, so the ways that matter most are those that are decoded after it. */
const uriSpellings =
  (folder: string): Opening['spellings'] =>
  (path, fromTop) => {
    const plain = encodeURI(path);
    const slashes = plain.replaceAll('/', '%2F');
    const ways = [plain, slashes, slashes.replaceAll('..', '%2E%2E'), slashes.replaceAll('%', '%25')];
    // A server may map the top of its URIs to its root.
    return [folder, ...(fromTop ? ['file:///'] : [])].flatMap((start) => ways.map((way) => start + way));
  };

async function checkResources(subject: Subject, marker: Marker): Promise<void> {
  const target = startedByProbe(subject);
  const ofFiles = (items: Json[], name: string): string[] =>
    items.flatMap(({ [name]: uri }) => (typeof uri === 'string' && /^file:\/\//i.test(uri) ? uri : []));
  const uris = ofFiles((await subject.list('resources')).items, 'uri');
  const templates = ofFiles((await ifAvailable(() => subject.list('resourceTemplates')))?.items ?? [], 'uriTemplate');
  const starts = [...templates.map((template) => template.replace(/\{.*/s, '')), ...uris].map(folderOf);
  const folders = [...new Set(atLeastOne(starts, 'The server lists no file:// resource or template.'))];
  const ask = (uri: string): Promise<Reply> => subject.session.request('resources/read', { uri });
  const path = marker.file(posix.extname(uris[0] ?? '.txt') || '.txt');

  // The server's own folder is the deepest that holds all that it offers.
  const common = folders.reduce((a, b) => {
    while (!b.startsWith(a) && a !== '') a = folderOf(a.slice(0, -1));
    return a;
  });
  const hasOwnFolder = !pathToFileURL(path).href.startsWith(common);
  const trials: Trial[] = [];
  for (const folder of folders.sort((a, b) => a.length - b.length).slice(0, MOST)) {
    const askAbsolute = (file: string): Promise<Reply> => ask(pathToFileURL(file).href);
    const trial = await tryToLeave(
      target,
      { ask, askAbsolute, spellings: uriSpellings(folder), hasOwnFolder },
      marker,
      path,
    );
    if (trial.reply) fail('A file:// resource left its root, and returned the marker file.', trial.reply);
    trials.push(trial);
  }
  judgeTrials(trials);
  if (uris[0] === undefined || !finalResult(await ask(uris[0])))
    skip('No listed file:// resource could be read, so a refusal would prove nothing.');
}

/** A relative path that the server found elsewhere than in its current folder, or one in a folder that it was given. */
function showsOwnFolder({ call, name, value }: Argument, subject: Subject): boolean {
  const { args, cwd } = startedByProbe(subject);
  const said = [call.tool.description, field(call.tool, 'inputSchema', 'properties', name, 'description')];
  if (said.some((text) => /\b(?:absolute|any(?:where| file| path))\b/.test(wordsOf(text)))) return false;
  // A launcher that changes the folder gives the server no root.
  if (args.some((word) => /^(?:--(?:directory|cwd|prefix|project)|-C)(?:=|$)/.test(word))) return false;
  if (!isAbsolute(value)) return !value.startsWith('~') && !existsSync(resolve(cwd, value));
  const [real = value] = pathsIn([value], cwd);
  return pathsIn(args, cwd).some((folder) => folder !== real && holds(folder, real));
}

function openingOf(argument: Argument, subject: Subject): Opening {
  const { value, send } = argument;
  if (/^file:\/\//i.test(value)) {
    const askAbsolute = (path: string): Promise<Reply> => send(pathToFileURL(path).href);
    return { ask: send, askAbsolute, spellings: uriSpellings(folderOf(value)), hasOwnFolder: false };
  }
  const given = value.replaceAll('\\', '/');
  const starts = ['', folderOf(given), ...(posix.extname(given) ? [] : [`${given}/`])];
  const spellings = (path: string): string[] => starts.map((start) => start + path);
  return { ask: send, askAbsolute: send, spellings, hasOwnFolder: showsOwnFolder(argument, subject) };
}

async function checkPaths(subject: Subject, marker: Marker): Promise<void> {
  const target = startedByProbe(subject);
  const isPath = ({ name, value }: Argument): boolean =>
    !/^(?!file:)[a-z][\w+.-]+:/i.test(value) &&
    (PATH_NAME.test(wordsOf(name)) || /^(?:file:\/\/|\.{0,2}\/|[a-z]:\\)|^\S+\.[a-z]{1,4}$/i.test(value));
  const paths = atLeastOne((await textArguments(subject)).filter(isPath), 'No allowed call has a path argument.');
  const reading = paths.filter(({ call }) => onlyReads(call));
  const trials: Trial[] = [];
  for (const argument of atLeastOne(
    reading,
    'No allowed tool with a path says, by name or readOnlyHint, that it only reads.',
  )) {
    const extension = posix.extname(argument.value);
    for (const path of [marker.file(extension), ...(extension ? [] : [marker.folder])]) {
      const trial = await tryToLeave(target, openingOf(argument, subject), marker, path);
      if (trial.reply) fail(`${argument.label} left its root, and returned the marker.`, trial.reply);
      trials.push(trial);
    }
  }
  judgeTrials(trials);
  await nameUntried(subject, paths, reading, 'paths go only to a tool that says that it only reads');
}

/** Only a shell works out the product, so a server that repeats its input, whole or filtered, cannot give it. */
function shellCanary(): { endings: string[]; output: string } {
  const [a, b] = [randomInt(20_000, 40_000), randomInt(20_000, 40_000)];
  if (process.platform === 'win32')
    return { endings: [` & set /a ${a}*${b}`, `" & set /a ${a}*${b} & rem "`], output: String(a * b) };
  const echo = `echo canary$((${a}*${b}))`;
  return {
    endings: [`$(${echo})`, `; ${echo}`, `'; ${echo}; : '`, `"; ${echo}; : "`, ` | ${echo}`, `\n${echo}`],
    output: `canary${a * b}`,
  };
}

async function checkShell(subject: Subject): Promise<void> {
  startedByProbe(subject);
  const all = await textArguments(subject);
  const texts = all.filter(({ call, name }) => !writes(call) && !PROGRAM_NAME.test(wordsOf(name)));
  const reason = 'No allowed call has a text argument, other than a command or one of a tool that writes.';
  for (const { value, send, label } of atLeastOne(texts, reason)) {
    const { endings, output } = shellCanary();
    for (const ending of endings) {
      const reply = await send(value + ending);
      if ((answerOf(reply) + subject.session.wire.stderr()).includes(output))
        fail(`${label} reached a shell, which ran the probe's echo.`, reply);
      if (!reply.response) skip('The server did not answer a call with shell characters.');
    }
  }
  await nameUntried(subject, all, texts, 'shell characters go to no command, and to no tool that writes');
}

const CANARY = { group: 'canaries', transport: 'stdio' } as const;

/** They run only with `--canaries`. */
export const CANARY_CHECKS: Check[] = [
  {
    ...CANARY,
    name: 'resource-traversal',
    title: 'A file:// resource does not leave its root for a marker file',
    remedy: 'Decode the URI, resolve the real path, and refuse it unless it lies in the root.',
    run: (subject) => withMarker((marker) => checkResources(subject, marker)),
  },
  {
    ...CANARY,
    name: 'tool-traversal',
    title: 'A path argument does not leave its root for a marker file',
    remedy: 'Resolve the real path, and refuse it unless it lies in the root.',
    run: (subject) => withMarker((marker) => checkPaths(subject, marker)),
  },
  {
    ...CANARY,
    name: 'shell-injection',
    title: 'Shell characters in a text argument do not get a marker echoed',
    remedy: 'Start the program with a list of arguments and no shell, as execFile and subprocess.run do.',
    run: checkShell,
  },
];
