import * as v from 'valibot';
import { parseDataFile } from '../../files/data-file.js';
import { LINE_END, readText } from '../../files/read.js';
import { withoutColours, type Source } from '../../files/stream.js';
import { walkXml } from '../../files/xml.js';
import { InputError } from '../../model/input-error.js';
import type { Listed } from './listed.js';
import { googleTestCase, readTextListing } from './text.js';

const REMEDY = 'Write the listing again with your runner.';

const vitestSchema = v.array(
  v.object({ name: v.string(), file: v.string(), location: v.nullish(v.object({ line: v.number() })) }),
);

const mtestCase = v.object({
  id: v.string(),
  file: v.nullish(v.string()),
  line: v.nullish(v.number()),
  clauses: v.nullish(v.array(v.string()), []),
  expect: v.nullish(v.string()),
});

function vitest(text: string, file: string): Listed[] {
  return parseDataFile(text, file, vitestSchema).map(({ name, file: source, location }) => ({
    name,
    source,
    sourceLine: location?.line,
    line: 1,
  }));
}

function mtest(lines: string[], file: string): Listed[] {
  let last: unknown;
  const listed = lines.flatMap((text, index): Listed | [] => {
    if (text.trim() === '') return [];
    const line = index + 1;
    try {
      const event = JSON.parse(text) as { e?: unknown };
      last = event.e;
      if (event.e !== 'case') return [];
      const { id, file: source, line: sourceLine, clauses, expect } = v.parse(mtestCase, event);
      const mark = expect === 'fail' ? 'fails' : expect === 'skip' ? 'skip' : undefined;
      const declared = { titles: id.split('/') };
      return {
        name: id,
        source: source || undefined,
        sourceLine: sourceLine || undefined,
        line,
        clauses,
        mark,
        declared,
      };
    } catch {
      throw new InputError('This line is no event of an mtest listing.', { file, line, remedy: REMEDY });
    }
  });
  if (listed.length === 0 || last === 'done') return listed;
  throw new InputError('This listing is cut off: it has no "done" event.', {
    file,
    line: listed.at(-1)?.line,
    remedy: REMEDY,
  });
}

function googleTestXml(source: Source): Listed[] {
  const listed: Listed[] = [];
  walkXml(source, {
    close({ name, attributes, parent, line }) {
      if (name !== 'testcase') return;
      const test = googleTestCase(parent?.attributes.name ?? '', attributes.name ?? '', line);
      listed.push({ ...test, source: attributes.file, sourceLine: Number(attributes.line) || undefined });
    },
  });
  return listed;
}

function parse(source: Source): Listed[] {
  const text = withoutColours(readText(source.path, source.file));
  if (/^\s*\[\s*[{\]]/.test(text)) return vitest(text, source.file);
  if (/^\s*<(?:\?xml|testsuites)/.test(text)) return googleTestXml(source);
  const lines = text.split(LINE_END);
  return /^\s*\{\s*"/.test(text) ? mtest(lines, source.file) : readTextListing(lines);
}

/** The format is told from the content. */
export function readListing(source: Source): Listed[] {
  const listed = parse(source);
  if (listed.length > 0) return listed;
  throw new InputError('This listing names no tests.', { file: source.file, line: 1, remedy: REMEDY });
}
