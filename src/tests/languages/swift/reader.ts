import type { Declaration, TestMark } from '../../../model/test.js';
import { unescapeLiteral } from '../escapes.js';
import type { TextReader } from '../language.js';
import { alwaysReaches, closerFinder, lineFinder, statement } from '../masked-text.js';
import { maskSwift } from './mask.js';

const ITEM =
  /@(?:Testing\.)?(?<macro>Test|Suite)\b|(?<![.\w])(?<kind>class|struct|enum|actor|extension|protocol|func)\s+(?!(?:func|var|let)\b)(?<name>`[^`\n]+`|[\p{L}\w.]+)/gu;
const SKIP = statement(/[;{}\n]/, /(?:throw\s+XCTSkip\(|try\s+XCTSkip(?:If\(true|Unless\(false)\s*[,)])/);
const FAILS = statement(/[;{}\n]/, /(?:try\s+)?(?:await\s+)?(?:XCTExpectFailure|withKnownIssue)\b/);
const DISABLED = /\.disabled\((?:\s*\)(?!\s*\{)|if:\s*true\s*[,)])|\.enabled\(if:\s*false\s*[,)]/;

interface Type {
  end: number;
  groups: string[];
  mark?: TestMark;
  /** A class that inherits, or an extension, may be an XCTestCase. */
  mayBeCase: boolean;
}

function markIn(body: string): TestMark | undefined {
  if (alwaysReaches(body, SKIP)) return 'skip';
  return alwaysReaches(body, FAILS) && !/\bwhen:|\benabled:/.test(body) ? 'fails' : undefined;
}

export const reader: TextReader = {
  scan({ text }) {
    const code = maskSwift(text);
    const [lineAt, closerOf] = [lineFinder(code), closerFinder(code)];
    const found: Declaration[] = [];
    const types: Type[] = [];
    const marksOfTypes = new Map<string, TestMark>();
    let attribute: { macro: string; start: number; traits: string; title?: string } | undefined;
    let resume = 0;
    for (const { 0: head, index, groups: { macro, kind, name: written = '' } = {} } of code.matchAll(ITEM)) {
      if (index < resume) continue;
      const after = index + head.length;
      if (macro) {
        resume = code[after] === '(' ? closerOf(after) : after;
        const title = /^\(\s*"((?:\\.|[^"\\])+)"/.exec(text.slice(after, resume))?.[1];
        attribute = { macro, start: index, traits: code.slice(after, resume + 1), title };
        continue;
      }
      while ((types.at(-1)?.end ?? Infinity) < index) types.pop();
      const [outer, own, name] = [types.at(-1), attribute, written.replaceAll('`', '')];
      const groups = outer?.groups ?? [];
      const disabled = DISABLED.test(own?.traits ?? '') ? 'skip' : undefined;
      const brace = code.indexOf('{', kind === 'func' ? closerOf(code.indexOf('(', after)) : after);
      attribute = undefined;
      if (brace === -1) break;
      const end = closerOf(brace);
      const modifiers = code.slice(code.lastIndexOf('\n', index) + 1, index);
      if (kind === 'protocol' || kind === 'func') resume = end;
      if (kind !== 'func') {
        const inherits = kind === 'class' && code.slice(after, brace).includes(':');
        const mayBeCase = inherits || (kind === 'extension' && !modifiers.includes('private'));
        types.push({ end, groups: [...groups, ...name.split('.')], mark: disabled ?? outer?.mark, mayBeCase });
        if (disabled) marksOfTypes.set([...groups, name].join('.'), disabled);
        continue;
      }

      const mark = disabled ?? markIn(code.slice(brace + 1, end)) ?? outer?.mark;
      if (mark === 'skip' && /^setUp(?:WithError)?$/.test(name)) marksOfTypes.set(groups.join('.'), mark);
      const isPlain =
        /^\s*\(\s*\)[\s\w]*$/.test(code.slice(after, brace)) && !/private|static|class\s+$/.test(modifiers);
      if (own?.macro !== 'Test' && !(outer?.mayBeCase && name.startsWith('test') && isPlain)) continue;
      found.push({
        groups,
        name,
        line: lineAt(own?.start ?? index),
        endLine: lineAt(end),
        ...(mark && { mark }),
        ...(own?.traits.includes('arguments:') && { parameterised: true }),
        ...(own?.title && { aliases: [unescapeLiteral(own.title)] }),
      });
    }
    // A type's mark also holds for the tests above its setUp, and in its extensions.
    return found.map((test) => {
      const around = test.groups.map((_, depth) => test.groups.slice(0, depth + 1).join('.'));
      const mark = around.map((type) => marksOfTypes.get(type)).find(Boolean);
      return mark ? { ...test, mark } : test;
    });
  },
};
