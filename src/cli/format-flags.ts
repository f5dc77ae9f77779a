import { InputError } from '../model/input-error.js';

export interface FormatFlags {
  format?: string;
  markdown?: boolean;
  json?: boolean;
}

/** `--json` and `--markdown` are short for a `--format`. Commands see both `format` and `json`, however they were given. */
export function settleFormat({ format, markdown, json }: FormatFlags): { format: string; json: boolean } {
  const asked = [...new Set([format, markdown && 'markdown', json && 'json'])].filter(
    (name) => typeof name === 'string',
  );
  if (asked.length > 1)
    throw new InputError(`Two formats were asked for: ${asked.join(' and ')}.`, { remedy: 'Choose one.' });
  return { format: asked[0] ?? 'text', json: asked[0] === 'json' };
}

/** For a command line that may not parse. What follows `--` belongs to another program. */
export function asksForJson(argv: string[]): boolean {
  const own = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
  return own.some(
    (word, at) => word === '--json' || word === '--format=json' || (word === 'json' && own[at - 1] === '--format'),
  );
}
