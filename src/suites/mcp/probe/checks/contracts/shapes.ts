import * as v from 'valibot';
import { quoted, quotedShape, type Listing } from '../../check.js';
import { hasHandshake, type Revision } from '../../session.js';
import { isObject } from '../../wire/wire.js';

const [text, flag] = [v.optional(v.string()), v.optional(v.boolean())];
const object = v.custom(isObject, 'Expected an object');
const role = v.picklist(['user', 'assistant']);
const annotations = v.optional(
  v.object({
    audience: v.optional(v.array(role)),
    priority: v.optional(v.pipe(v.number(), v.minValue(0), v.maxValue(1))),
    lastModified: text,
  }),
);
const icon = v.object({ src: v.string(), mimeType: text, sizes: v.optional(v.array(v.string())) });
const named = { name: v.string(), title: text, description: text };
const item = { ...named, icons: v.optional(v.array(icon)), _meta: v.optional(object) };
const resource = { ...item, uri: v.string(), mimeType: text, size: v.optional(v.number()), annotations };
const hints = { title: text, readOnlyHint: flag, destructiveHint: flag, idempotentHint: flag, openWorldHint: flag };
const objectSchema = v.object({ type: v.literal('object') });

const contents = v.pipe(
  v.looseObject({ uri: v.string(), mimeType: text }),
  v.check((one) => typeof one.text === 'string' || typeof one.blob === 'string', 'Expected a text or a blob'),
);
const block = v.variant('type', [
  v.object({ type: v.literal('text'), text: v.string(), annotations }),
  v.object({ type: v.picklist(['image', 'audio']), data: v.string(), mimeType: v.string(), annotations }),
  v.object({ type: v.literal('resource_link'), ...resource }),
  v.object({ type: v.literal('resource'), resource: contents, annotations }),
]);

/** The revision that brought each later field. Before it, a field of that name is the server's own, and may be anything. */
const LATER_FIELDS: Record<string, Revision> = {
  title: '2025-06-18',
  _meta: '2025-06-18',
  outputSchema: '2025-06-18',
  structuredContent: '2025-06-18',
  icons: '2025-11-25',
};

function objectAt(revision: Revision, entries: v.ObjectEntries): v.GenericSchema {
  return v.object(
    Object.fromEntries(Object.entries(entries).filter(([name]) => (LATER_FIELDS[name] ?? '') <= revision)),
  );
}

export function itemShape(kind: Listing, revision: Revision): v.GenericSchema {
  return {
    tools: objectAt(revision, {
      ...item,
      inputSchema: objectSchema,
      outputSchema: v.optional(hasHandshake(revision) ? objectSchema : object),
      ...(revision >= '2025-03-26' && { annotations: v.optional(v.object(hints)) }),
    }),
    prompts: objectAt(revision, {
      ...item,
      arguments: v.optional(v.array(objectAt(revision, { ...named, required: flag }))),
    }),
    resources: objectAt(revision, resource),
    resourceTemplates: objectAt(revision, { ...item, uriTemplate: v.string(), mimeType: text, annotations }),
  }[kind];
}

export function callShape(revision: Revision): v.GenericSchema {
  const structuredContent = v.optional(hasHandshake(revision) ? object : v.unknown());
  return objectAt(revision, { content: v.array(block), isError: flag, structuredContent });
}

export const READ_SHAPE = v.object({ contents: v.array(contents) });
export const PROMPT_SHAPE = v.object({ description: text, messages: v.array(v.object({ role, content: block })) });

/** For the result of a read, a prompt or a call, whose data no message may quote. */
export const contentProblem = (shape: v.GenericSchema, result: unknown): string | undefined =>
  shapeProblem(shape, result, (value, path) => quotedShape(value, 'result', path));

export function shapeProblem(
  shape: v.GenericSchema,
  value: unknown,
  show: (value: unknown, path: string) => string = quoted,
): string | undefined {
  const [issue] = v.safeParse(shape, value, { abortEarly: true }).issues ?? [];
  if (!issue) return undefined;
  const path = v.getDotPath(issue);
  if (path === null) return 'is no object';
  if (issue.input === undefined) return `lacks ${path}`;
  return `has ${show(issue.input, path)} at ${path} (${issue.expected ? `expected ${issue.expected}` : issue.message.toLowerCase()})`;
}

/** Line breaks and missing padding pass, since the spec names no one variant of Base64. */
export function isBase64(value: unknown): boolean {
  if (typeof value !== 'string') return false;
  const digits = value.replace(/[\r\n]/g, '').replace(/={1,2}$/, '');
  return digits.length % 4 !== 1 && !/[^A-Za-z\d+/]/.test(digits);
}

export function isMimeType(value: unknown): boolean {
  return typeof value === 'string' && /^[\w!#$&^.+-]+\/[\w!#$&^.+-]+\s*(?:;|$)/.test(value);
}

/** The scheme and the characters of RFC 3986. `URL` would fix what it should refuse. */
export function isUri(value: unknown): boolean {
  if (typeof value !== 'string') return false;
  return /^[a-z][a-z\d+.-]*:/i.test(value) && !/[^\w.~:/?#[\]@!$&'()*+,;=%-]|%(?![\da-f]{2})/i.test(value);
}
