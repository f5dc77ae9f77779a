import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join, parse, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { isFile } from '../../../../files/paths.js';
import { normaliseLineEnds, readText } from '../../../../files/read.js';
import { InputError } from '../../../../model/input-error.js';
import { kindOfSecret } from '../exchange.js';
import type { ProbeReport } from '../grade-run.js';
import type { Note } from '../notes.js';
import { targetOf } from '../request.js';
import type { Target } from '../wire/wire.js';
import { inherited, projectOf, type Variables } from './hosts.js';
import { readEntry, type Key } from './read-entry.js';
import { expand, shellValue, type Context } from './variables.js';

type Run = Pick<ProbeReport, 'exchange' | 'checks'>;

/** A server as its host would start or reach it. */
export interface Launch {
  target: Target;
  /** The advice on the file, also that which only a run can show. */
  notes: (run: Run) => Note[];
}

const SYSTEM_PATH = ['/usr/local/bin', '/opt/homebrew/bin', '/usr/bin', '/bin', '/usr/sbin', '/sbin'];

/** After these, the launcher looks for the rest of the command line in that folder. */
const FOLDER_OPTION = /^(?:--(?:directory|cwd|prefix|dir)|-C)(?:=|$)/;

function refuse({ entry }: Context, key: Key, message: string, remedy: string): never {
  throw new InputError(message, { file: entry.file, line: entry.lineOf(key), remedy });
}

function expandPairs(name: 'env' | 'headers' | 'http_headers', context: Context): Variables {
  const pairs = Object.entries(context.entry.fields[name]).map(([key, written]): [string, string | undefined] => {
    if (written === null) return [key, undefined];
    const kind = context.entry.host.forms.length > 0 && kindOfSecret(written);
    if (kind) {
      const remedy = 'Keep it in a variable, so that the file can be shared.';
      context.advise('config-secret', [name, key], `${key} holds what looks like ${kind}.`, remedy);
    }
    return [key, expand(written, [name, key], context)];
  });
  return Object.fromEntries(pairs);
}

function folderOf(context: Context): string {
  const { entry, project, advise } = context;
  const [{ host }, { cwd }] = [entry, entry.fields];
  if (cwd && !host.cwd)
    advise('config-path', ['cwd'], `${host.name} may ignore "cwd".`, 'Write absolute paths in its place.');
  // Such a host starts its servers in the root on macOS, and in its own folder on Windows.
  if (host.noProject) return parse(project).root;
  const folder = resolve(project, expand(cwd ?? '', ['cwd'], context));
  if (existsSync(folder) && statSync(folder).isDirectory()) return folder;
  return refuse(context, ['cwd'], 'The folder in "cwd" does not exist.', 'Fix the path, and set its variables.');
}

function environmentOf(context: Context): Variables {
  const { entry, shell, project, hidden } = context;
  const { envFile, env_vars: passedOn } = entry.fields;
  const path = envFile && resolve(project, expand(envFile, ['envFile'], context));
  if (path && !isFile(path)) refuse(context, ['envFile'], 'The file in "envFile" does not exist.', 'Create it.');
  const names = passedOn.map((one) => (typeof one === 'string' ? one : one.name));
  const own: Variables = {
    ...Object.fromEntries(names.map((name, at) => [name, shellValue(name, ['env_vars', at], context)])),
    ...(path && parseEnv(normaliseLineEnds(readText(path, envFile)))),
    ...expandPairs('env', context),
  };
  for (const value of Object.values(own)) if (value) hidden.push(value, value.replace(/^(?:Bearer|Basic) +/i, ''));
  return { ...inherited(shell), ...own };
}

/** It names a word by its place, since a word may be a secret. */
function advisePaths(words: string[], { entry, project, advise }: Context): void {
  const { host, fields } = entry;
  let isAnchored = host.inProject ?? Boolean(fields.cwd && host.cwd);
  for (const [at, word] of words.entries()) {
    const [key, label] = at === 0 ? [['command'], 'The command'] : [['args', at - 1], `Argument ${at}`];
    const path = word.replace(/^--?[\w-]+=/, '');
    const isRelative =
      /^\.\.?(?:[/\\]|$)/.test(path) ||
      (!isAbsolute(path) && /^[\w-]+(?:[/\\][\w.-]+)*\.(?:[cm]?[jt]s|py|jar|dll|sh|rb|php)$/.test(path)) ||
      (!isAbsolute(path) && /[./\\]/.test(path) && existsSync(resolve(project, path)));
    const remedy = `Write an absolute path${host.forms.includes('editor') ? ', or start it with ${workspaceFolder}' : ''}.`;
    if (/^~[/\\]/.test(path))
      advise('config-path', key, `${label} starts with ~, which no shell is there to expand.`, remedy);
    else if (isRelative && !isAnchored && !/(?:^|[/\\])(?:docker|podman|ssh|wsl)(?:\.exe)?$/.test(words[0] ?? ''))
      advise('config-path', key, `${label} is a relative path, and a desktop host starts in another folder.`, remedy);
    if (at > 0 && FOLDER_OPTION.test(word === path ? (words[at - 1] ?? '') : word)) isAnchored = true;
  }
}

/** Refuses a command that cannot be found, and says why where it can. */
function findCommand(command: string, cwd: string, env: Variables, context: Context, notes: Note[]): void {
  // Windows has its own search, with extensions.
  if (process.platform === 'win32') return;
  const isBare = !command.includes('/');
  const isIn = (folder: string): boolean => isFile(resolve(cwd, join(folder, command)));
  const { host } = context.entry;
  if (!(isBare ? (env.PATH?.split(delimiter) ?? SYSTEM_PATH).some(isIn) : isFile(resolve(cwd, command)))) {
    const cause = notes.find(({ line }) => line === context.entry.lineOf(['command']));
    const remedy = /\s/.test(command)
      ? 'Put only the program in "command", and each further word in "args".'
      : cause
        ? `${cause.message} ${cause.remedy}`
        : 'Install it, or write its absolute path.';
    refuse(context, ['command'], 'The program in "command" is not found.', remedy);
  }
  if (isBare && host.systemPath && !context.entry.fields.env.PATH && !SYSTEM_PATH.some(isIn)) {
    const message = `The command is only on the PATH of your shell, which ${host.name} may not have.`;
    context.advise('config-path', ['command'], message, 'Write the absolute path of the program.');
  }
}

function started(written: string, context: Context, notes: Note[]): Target {
  const command = expand(written, ['command'], context);
  const args = context.entry.fields.args.map((word, at) => expand(word, ['args', at], context));
  const [cwd, env] = [folderOf(context), environmentOf(context)];
  advisePaths([command, ...args], context);
  findCommand(command, cwd, env, context, notes);
  return { transport: 'stdio', command, args, cwd, env };
}

function reached(context: Context, notes: Note[]): Target {
  const { fields, host } = context.entry;
  const name = (['httpUrl', 'serverUrl', 'url'] as const).find((one) => fields[one]);
  if (!name) {
    const remedy = 'Add "command" or "url". A server that an extension starts cannot be probed through this file.';
    refuse(context, [], 'This server has neither a command nor an address.', remedy);
  }
  if (/^(?:sse|ws)$/.test(fields.type ?? '')) {
    const remedy = 'If the server also speaks Streamable HTTP, write "type": "http" and that address.';
    refuse(context, ['type'], `The probe does not speak the transport "${fields.type}".`, remedy);
  }
  if (host.systemPath) {
    const message = `${host.name} reads only commands from this file.`;
    context.advise('config-entry', [name], message, 'Add the address as a connector in its settings.');
  }
  const url = expand(fields[name] ?? '', [name], context);
  const cause = notes.find(({ rule }) => rule === 'config-variable');
  if (cause) refuse(context, [name], `The address is not complete. ${cause.message}`, cause.remedy);
  const token =
    fields.bearer_token_env_var && shellValue(fields.bearer_token_env_var, ['bearer_token_env_var'], context);
  const headers = [
    ...Object.entries({ ...expandPairs('headers', context), ...expandPairs('http_headers', context) }),
    ...Object.entries(fields.env_http_headers).map(([header, variable]) => [
      header,
      variable === null ? undefined : shellValue(variable, ['env_http_headers', header], context),
    ]),
    ['Authorization', token ? `Bearer ${token}` : undefined],
  ].flatMap(([header, value]) => (value === undefined ? [] : `${header}: ${value}`));
  try {
    return targetOf({ url, headers }, context.project, {});
  } catch (error) {
    if (error instanceof InputError) refuse(context, [name], error.message, error.remedy);
    throw error;
  }
}

/** The variables that the server's complaints name, and that the shell has but the host would not pass on. */
function withheld(run: Run, shell: Variables, env: Variables): string[] {
  const said = [run, ...run.checks].flatMap((one) => one.exchange ?? []).filter((line) => !line.startsWith('>'));
  const words = new Set(said.join('\n').match(/\b[A-Z][A-Z\d_]{2,}\b/g));
  return [...words].filter((name) => shell[name] !== undefined && env[name] === undefined);
}

/** Reads the server `name`, or the only one, from the configuration file of a host. */
export function readLaunch(file: string, name: string | undefined, cwd: string, shell: Variables): Launch {
  const path = resolve(cwd, file);
  const home = shell.HOME ?? shell.USERPROFILE ?? homedir();
  const project = projectOf(path, home, cwd);
  const entry = readEntry(path, file, name, project);
  const notes: Note[] = [];
  const advise: Context['advise'] = (rule, key, message, remedy) => {
    const line = entry.lineOf(key);
    if (!notes.some((note) => note.line === line && note.message === message))
      notes.push({ rule, file, line, message, remedy });
  };
  const context: Context = { entry, shell, project, home, hidden: [], advise };
  if (entry.isDisabled)
    advise('config-entry', [], 'The server is switched off.', 'Switch it on, for the host to start it.');
  const { command } = entry.fields;
  const plain = command ? started(command, context, notes) : reached(context, notes);
  const target = { ...plain, hidden: context.hidden };
  return {
    target,
    notes(run) {
      for (const variable of target.transport === 'stdio' ? withheld(run, shell, target.env) : []) {
        const message = `The server names ${variable}, which your shell has and this file does not pass on.`;
        advise('config-variable', ['env'], message, 'Add it to "env".');
      }
      return notes;
    },
  };
}
