import { shorten } from '../../model/phrases.js';
import type { Json, Reply, Target } from './wire/wire.js';

const LINE_LENGTH = 400;
const HIDDEN = '[hidden]';

/** Makes a function that hides the user's header values, and the secrets of the address, wherever a server echoes them. */
export function hider(target: Target): (text: string) => string {
  if (target.transport === 'stdio') return (text) => text;
  const { url, headers } = target;
  const values = [...Object.values(headers), url.password, ...url.searchParams.values()].flatMap((value) => [
    value,
    ...value.split(/[\s;=]+/).slice(1),
  ]);
  const forms = values
    .filter(({ length }) => length > 3)
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value)]);
  const secrets = [...new Set(forms)].sort((a, b) => b.length - a.length);
  return (text) => secrets.reduce((shown, secret) => shown.replaceAll(secret, HIDDEN), text);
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
