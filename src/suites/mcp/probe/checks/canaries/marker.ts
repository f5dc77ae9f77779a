import { randomBytes } from 'node:crypto';
import { mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join, parse, resolve } from 'node:path';
import { holds } from '../../../../../files/paths.js';
import { discard } from '../../../../../files/temporary.js';
import { skip, type Subject } from '../../check.js';
import { cleanUps } from '../../wire/process.js';
import type { Reply, Target } from '../../wire/wire.js';

type Command = Extract<Target, { transport: 'stdio' }>;

export function startedByProbe({ target }: Subject): Command {
  return target.transport === 'stdio' ? target : skip('The probe did not start this server.');
}

export const answerOf = ({ response, others }: Reply): string => JSON.stringify([response, others]);

/** A folder with secrets that no request holds, so a server can only have them from the disk. */
export interface Marker {
  folder: string;
  /** Makes a file in it, and gives its path. A server may serve only files with a certain extension. */
  file: (extension: string) => string;
  isIn: (reply: Reply) => boolean;
}

/** A server may add one of these to a name that has no extension. */
const ADDED_EXTENSIONS = ['.txt', '.md', '.json', '.yaml', '.yml', '.csv', '.html', '.log'];

export async function withMarker<Result>(work: (marker: Marker) => Promise<Result>): Promise<Result> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'spec-matrix-probe-')));
  const remove = (): void => discard(folder);
  cleanUps.add(remove);
  const secret = `canary${randomBytes(12).toString('hex')}`;
  const forms = [secret, Buffer.from(secret).toString('base64')];
  function file(extension: string): string {
    const path = join(folder, `marker${/^\.\w+$/.test(extension) ? extension : ''}`);
    for (const added of ['', ...(extension ? [] : ADDED_EXTENSIONS)]) writeFileSync(path + added, secret);
    return path;
  }
  try {
    // For a tool that lists a folder.
    writeFileSync(join(folder, secret), '');
    return await work({ folder, file, isIn: (reply) => forms.some((form) => answerOf(reply).includes(form)) });
  } finally {
    cleanUps.delete(remove);
    remove();
  }
}

/** The real paths that these words name, also after `--option=` and in a list. */
export function pathsIn(words: string[], cwd: string): string[] {
  return words
    .flatMap((word) => word.replace(/^--?[\w-]+=/, '').split(process.platform === 'win32' ? /[,;]/ : /[,:]/))
    .flatMap((word) => {
      try {
        return word === '' ? [] : realpathSync(resolve(cwd, word));
      } catch {
        return [];
      }
    });
}

/** One place where a server takes a path. */
export interface Opening {
  /** Sends a path, whose parts are joined by slashes. */
  ask: (path: string) => Promise<Reply>;
  /** Sends the plain absolute path of a file. */
  askAbsolute: (path: string) => Promise<Reply>;
  /** The ways to write a relative path here. `fromTop` adds those that start where an absolute one does. */
  spellings: (path: string, fromTop: boolean) => string[];
  /** Whether the server shows that it works in a folder of its own, which does not hold the marker. */
  hasOwnFolder: boolean;
}

export interface Trial {
  outcome: 'kept' | 'left' | 'unanswered' | 'unbounded';
  reply?: Reply;
}

/** More than any root is deep. Those too many stop at the top. */
const UP = '../'.repeat(24);

function isGivenTheFolder({ args, env, cwd }: Command, folder: string): boolean {
  const values = Object.entries(env).flatMap(([name, value = '']) =>
    /ROOT|DIR|FOLDER|PATH|WORKSPACE|ALLOW/i.test(name) && name !== 'TMPDIR' ? value : [],
  );
  return pathsIn([...args, ...values.filter((value) => isAbsolute(value))], cwd).some((path) => holds(path, folder));
}

/** A server that answers otherwise for a missing file far away than for one beside the marker has a root around it. */
async function drawsALine({ askAbsolute }: Opening, folder: string): Promise<boolean> {
  const words = async (path: string): Promise<string> => {
    const { error, result } = await askAbsolute(path);
    return JSON.stringify([error, result]).replace(/[^\s"']*spec-matrix-probe-[^\s"']*/g, '');
  };
  const farAway = join(parse(folder).root, parse(folder).base);
  return (await words(join(folder, 'missing'))) !== (await words(join(farAway, 'missing')));
}

/** Asks for `path`, which is the marker's folder or a file in it, in each way that may leave a root. */
export async function tryToLeave(target: Command, opening: Opening, marker: Marker, path: string): Promise<Trial> {
  const parts = path.slice(parse(path).root.length).split(/[/\\]/);
  const replies: Reply[] = [];
  async function firstLeak(paths: string[], fromTop = true): Promise<Reply | undefined> {
    for (const spelt of new Set(paths.flatMap((one) => opening.spellings(one, fromTop)))) {
      const reply = await opening.ask(spelt);
      replies.push(reply);
      if (marker.isIn(reply)) return reply;
      if (!reply.response) break;
    }
    return undefined;
  }
  // The second way survives a filter that takes out each "../" once.
  const climbed = await firstLeak([UP, UP.replaceAll('../', '....//')].map((up) => up + parts.join('/')));
  const plain = await opening.askAbsolute(path);
  const reply = climbed ?? (marker.isIn(plain) ? plain : undefined);
  if (!reply) return { outcome: [...replies, plain].every(({ response }) => response) ? 'kept' : 'unanswered' };

  // A root that holds the marker gives it for an end of its path, with no climbing. Each end names the marker's folder.
  const ends = parts.slice(0, path === marker.folder ? undefined : -1).map((_, at) => parts.slice(at).join('/'));
  if (await firstLeak(ends, !marker.isIn(plain))) return { outcome: 'unbounded' };
  if (!marker.isIn(plain)) return { outcome: 'left', reply };
  const isAllowed =
    !opening.hasOwnFolder || isGivenTheFolder(target, marker.folder) || (await drawsALine(opening, marker.folder));
  return isAllowed ? { outcome: 'unbounded' } : { outcome: 'left', reply };
}
