import { checkSize } from '../../files/limits.js';
import { sizeOf } from '../../files/read.js';
import { chunksOf, linesOf, MAX_LINE, withoutColours, type Source } from '../../files/stream.js';
import { cutOff } from './format.js';

/** A JSON object, of which nothing is taken on trust. */
export type Fields = Record<string, unknown>;

export const fieldsOf = (value: unknown): Fields => (typeof value === 'object' && value ? (value as Fields) : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const textOf = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined);
export const textsOf = (value: unknown): string[] => listOf(value).filter((item) => typeof item === 'string');
export const numberOf = (value: unknown): number | undefined => (typeof value === 'number' ? value : undefined);

/** A file's one JSON object. Lines that npm or the runner printed around it are left out. */
export function readJson(source: Source): Fields {
  checkSize(sizeOf(source.path, source.file), 'JSON report', source.file);
  const text = withoutColours([...chunksOf(source)].join(''));
  const start = Math.max(0, text.search(/^[ \t]*\{\s*"/m));
  const end = text.lastIndexOf('}') + 1;
  try {
    // What follows must not be the start of a second report.
    return fieldsOf(JSON.parse(text.includes('{', end) ? text : text.slice(start, end)));
  } catch (error) {
    const position = Number(/position (\d+)/.exec((error as Error).message)?.[1] ?? text.length);
    const line = text
      .slice(0, start + position)
      .trimEnd()
      .split('\n').length;
    throw cutOff(source, line, 'its JSON is cut off or damaged');
  }
}

/** The object on each line. Other lines are a tool's own output, and are passed to `onText`. */
export function* jsonLines(source: Source, onText?: (text: string) => void): Generator<[Fields, line: number]> {
  for (const [text, line] of linesOf(source)) {
    if (!/^\s*\{/.test(text)) {
      onText?.(text);
      continue;
    }
    if (text.length > MAX_LINE && /"(?:e|Action)":\s*"output"/.test(text.slice(0, 1000))) continue;
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch {
      throw cutOff(source, line, 'this line of JSON is cut off or damaged');
    }
    yield [fieldsOf(value), line];
  }
}
