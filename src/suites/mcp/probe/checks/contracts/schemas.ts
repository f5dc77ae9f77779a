import { skip, type Check, type Subject } from '../../check.js';
import { isObject } from '../../wire/wire.js';
import { noteUnread } from '../observe.js';
import { schemaValidity, type Validity } from './json-schema.js';
import { judge, listed, type Found } from './judge.js';

/** What could not be judged keeps the rest from passing. */
export function judgeValidity(found: Found<Validity>[], what: string, fault: string): void {
  judge(found, what, ({ problem }) => problem && `${fault}: ${problem}`);
  const unknown = found.find(({ value }) => !value.known);
  if (unknown) skip(`${unknown.label} has a schema in another dialect, with an outside $ref, or too costly to apply.`);
}

async function judgeSchemas(subject: Subject, key: string): Promise<void> {
  const found: Found<Validity>[] = [];
  for (const tool of await listed(subject, 'tools')) {
    const schema = tool.value[key];
    if (isObject(schema)) found.push({ ...tool, value: await schemaValidity(schema) });
  }
  judgeValidity(found, key, `has an invalid ${key}`);
  await noteUnread(subject, 'tools');
}

const remedy = 'Fix the keyword, or name the dialect in "$schema". A schema that names none is read as 2020-12.';

export const SCHEMA_CHECKS: Check[] = [
  {
    name: 'input-schema-present',
    since: '2025-11-25',
    group: 'contracts',
    title: 'Each tool has an object as its input schema',
    remedy: 'Give a tool without parameters the schema {"type": "object"}.',
    run: async (subject) =>
      judge(
        await listed(subject, 'tools'),
        'tool',
        (tool) => !isObject(tool.inputSchema) && 'has no inputSchema object',
      ),
  },
  {
    name: 'input-schema-valid',
    since: '2025-11-25',
    group: 'contracts',
    title: 'Input schemas are valid in their dialect',
    remedy,
    run: (subject) => judgeSchemas(subject, 'inputSchema'),
  },
  {
    name: 'output-schema-valid',
    since: '2025-11-25',
    group: 'contracts',
    title: 'Output schemas are valid in their dialect',
    remedy,
    run: (subject) => judgeSchemas(subject, 'outputSchema'),
  },
];
