import { unescape } from 'node:querystring';
import { shorten } from '../../model/phrases.js';
import { hideSecrets, secretVariables } from './secrets.js';
import type { Json, Reply, Target } from './wire/wire.js';

const LINE_LENGTH = 400;
const HIDDEN = '[hidden]';

function ownSecrets(target: Target): string[] {
  if (target.transport === 'stdio') return secretVariables(target.env).map(([, value]) => value);
  const { url, headers } = target;
  const login = url.username && Buffer.from(unescape(`${url.username}:${url.password}`)).toString('base64');
  return [...Object.values(headers), login, url.password, ...url.searchParams.values()].flatMap((value) => [
    value,
    ...value.split(/[\s;=]+/).slice(1),
  ]);
}

/** Makes a function that hides the user's secrets wherever a server echoes them, and all that has the form of one. */
export function hider(target: Target): (text: string) => string {
  const forms = ownSecrets(target)
    .filter(({ length }) => length > 3)
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value)]);
  const secrets = [...new Set(forms)].sort((a, b) => b.length - a.length);
  return (text) => hideSecrets(secrets.reduce((shown, secret) => shown.replaceAll(secret, HIDDEN), text));
}

/** A reply as lines to read: `>` for what was sent, `<` for what came. Secrets are hidden before a line is cut. */
export function exchangeOf({ sent, response, others, trouble, http }: Reply, target: Target): string[] {
  const hide = hider(target);
  const isUsers = (name: string): boolean => target.transport === 'http' && Object.hasOwn(target.headers, name);
  const headers = Object.entries(http?.sentHeaders ?? {}).map(
    ([name, value]) => `${name}: ${isUsers(name) || name === 'mcp-session-id' ? HIDDEN : value}`,
  );
  const messages = [...others.slice(0, 5), ...(response ? [response] : [])].map(
    (message: Json) => `< ${JSON.stringify(message)}`,
  );
  const lines = [
    http && `> ${http.method}, ${headers.join(', ')}`,
    sent && `> ${sent}`,
    http?.status && `< HTTP ${http.status} ${http.headers['content-type'] ?? ''}`,
    ...messages,
    messages.length === 0 && http?.body && `< ${http.body}`,
    trouble && `(${trouble})`,
  ];
  return lines.flatMap((line) => (line ? shorten(hide(line).replace(/\s+/g, ' ').trim(), LINE_LENGTH) : []));
}
