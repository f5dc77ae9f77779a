import { escapeRegExp } from '../../../extract/keywords.js';

/** What is between the braces of a function. */
export type Body = [start: number, end: number];

const FUNCTION_START = String.raw`=>\s*\{|\bfunction\b[\s*\w$]{0,200}\([\w\s,:$]{0,200}\)(?::[\w\s<>[\]|]{1,200})?\s*\{`;
const STRING = String.raw`'[^'\\\n]*(?:\\[^][^'\\\n]*)*'|"[^"\\\n]*(?:\\[^][^"\\\n]*)*"`;
const COMMENT = String.raw`//[^\n]*|/\*[^]*?\*/`;
const TEMPLATE_TEXT = /[^`\\$]*(?:(?:\\[^]|\$(?!\{))[^`\\$]*)*(?:`|\$\{)/y;
const PATTERN = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\//y;
const BEFORE_PATTERN = /(?:[(,=:[&|?;{]|=>|[(&|=] *!|(?<![\w$.])return)\s*$/;
/** A name that is no key word, or the end of an index. After `)` or `}`, a slash may start a regular expression. */
const BEFORE_DIVISION =
  /(?:\]|(?<![\w$])(?!(?:typeof|case|do|else|in|instanceof|of|new|void|delete|throw|yield|await|default)\b)[\w$]+) ?$/;

/** Matches any of these names, but not within a longer one. */
export function anyName(names: Iterable<string>): string {
  return `(?<![\\w$])(?:${[...names].map(escapeRegExp).join('|')})(?![\\w$])`;
}

/** Where the division sign or the regular expression at `at` ends; nothing where only a parser can tell which it is. */
function endOfSlash(text: string, at: number, codeStart: number): number | undefined {
  if (text[at + 1] === '*') return undefined;
  PATTERN.lastIndex = at;
  if (!PATTERN.test(text)) return at + 1;
  const before = text.slice(Math.max(codeStart, at - 80), at);
  if (BEFORE_PATTERN.test(before)) return PATTERN.lastIndex;
  return BEFORE_DIVISION.test(before) ? at + 1 : undefined;
}

/**
 * The outermost bodies of functions whose code holds none of `names`, in order. It only pairs braces, so it gives up
 * at the first doubt, and returns those before it.
 */
export function idleBodies(text: string, names: Iterable<string>): Body[] {
  const token = new RegExp(`[{}\`]|${STRING}|${COMMENT}|['"/]|${FUNCTION_START}|${anyName(names)}`, 'g');
  const bodies: Body[] = [];
  const open: { start: number; kind: 'function' | 'template' | 'other' }[] = [];
  let lastName = -1;
  let codeStart = 0;

  function afterTemplateText(from: number): number | undefined {
    TEMPLATE_TEXT.lastIndex = from;
    if (!TEMPLATE_TEXT.test(text)) return undefined;
    const start = TEMPLATE_TEXT.lastIndex;
    if (text[start - 1] === '{') open.push({ start, kind: 'template' });
    return start;
  }

  function afterClosing(at: number): number | undefined {
    const block = open.pop();
    if (block?.kind === 'template') return afterTemplateText(at + 1);
    if (block?.kind === 'function' && lastName < block.start) {
      while ((bodies.at(-1)?.[0] ?? -1) > block.start) bodies.pop();
      bodies.push([block.start, at]);
    }
    return block && at + 1;
  }

  function after(found: string, at: number): number | undefined {
    const end = at + found.length;
    if (found === '}') return afterClosing(at);
    if (found === '`') return afterTemplateText(end);
    if (found === '/') return endOfSlash(text, at, codeStart);
    if (/^['"/]/.test(found)) return found.length > 1 ? (codeStart = end) : undefined;
    if (found.endsWith('{')) open.push({ start: end, kind: found === '{' ? 'other' : 'function' });
    else lastName = at;
    return end;
  }

  for (let match = token.exec(text); match; match = token.exec(text)) {
    const next = after(match[0], match.index);
    if (next === undefined) return bodies;
    token.lastIndex = next;
  }
  return open.length === 0 ? bodies : [];
}
