import type { KeywordTests } from '../formats/format.js';
import { STRENGTH, type Level } from '../model/requirement.js';
import type { SpecConfig } from '../project/config.js';

export interface Keyword {
  /** In capitals and with its negation, such as `SHALL NOT`. */
  keyword: string;
  /** The same without the negation, which markup or a page break may part from it in the source. */
  stem: string;
  level: Level;
  start: number;
  end: number;
}

export interface KeywordFinder extends KeywordTests {
  /** The key words of text that has no markup. */
  inText: (text: string) => Keyword[];
  /** The key words of a page's source, where underscores may be emphasis. */
  inSource: (source: string) => Keyword[];
  /** A quick test that errs toward yes. */
  mayOccurIn: (source: string) => boolean;
}

const RFC_2119: Record<string, Level> = {
  MUST: 'MUST',
  'MUST NOT': 'MUST NOT',
  SHALL: 'MUST',
  'SHALL NOT': 'MUST NOT',
  REQUIRED: 'MUST',
  'NOT REQUIRED': 'MAY',
  SHOULD: 'SHOULD',
  'SHOULD NOT': 'SHOULD NOT',
  RECOMMENDED: 'SHOULD',
  'NOT RECOMMENDED': 'SHOULD NOT',
  MAY: 'MAY',
  'MAY NOT': 'MAY',
  OPTIONAL: 'MAY',
};

const VERBS = ['MUST', 'SHALL', 'SHOULD', 'MAY'];
const ADJECTIVES = ['REQUIRED', 'RECOMMENDED', 'OPTIONAL'];

// Scripts without case, such as Chinese, put no space around a key word, so their letters do not lengthen it.
const CASED = String.raw`[\p{Lu}\p{Ll}\p{N}]`;
const LETTER = String.raw`[\p{L}\p{N}_]`;
const HYPHEN = '[-‐‑]';
const JOINER_IN_SOURCE = String.raw`(?:${HYPHEN}|(?:\\?_|&#x5[Ff];|&#95;)*)`;
const NEARBY = 80;

export function escapeRegExp(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
}

const inCapitals = (words: string): string => words.replace(/\s+/g, ' ').toUpperCase();

export function keywordFinder({ lowerCase, additional = {} }: SpecConfig['keywords'] = {}): KeywordFinder {
  const levels = new Map(
    Object.entries({ ...RFC_2119, ...additional }).map(([word, level]) => [inCapitals(word), level]),
  );
  // A capitalised "May" is the month far more often than the verb.
  const lower = lowerCase ? ['must', 'Must', 'shall', 'Shall', 'should', 'Should', 'may'] : [];
  const words = [...Object.keys(additional), ...VERBS, ...ADJECTIVES, ...lower]
    .filter(Boolean)
    .sort((a, b) => b.length - a.length);
  const pattern = new RegExp(words.map((word) => escapeRegExp(word).replace(/ +/g, '\\s+')).join('|'), 'g');
  const firstWords = new RegExp(words.map((word) => escapeRegExp(word.split(' ')[0] ?? word)).join('|'));
  // Not literals: those with Unicode classes take milliseconds to load, also in a check that reads no page.
  const unicode = (source: string): RegExp => new RegExp(source, 'u');
  const inText = [unicode(`(?:${CASED}${HYPHEN}?|_)$`), unicode(`^(?:${HYPHEN}?${CASED}|_)`)] as const;
  const inSource = [unicode(`${CASED}${JOINER_IN_SOURCE}$`), unicode(`^${JOINER_IN_SOURCE}${CASED}`)] as const;
  const negatedAfter = unicode(String.raw`^\s+(?:NOT|[Nn]ot)(?!${LETTER}|-\p{L}|\s+only\b)`);
  const negatedBefore = unicode(String.raw`(?<!${LETTER})(?:NOT|[Nn]ot)\s+$`);

  function find(text: string, joinedBefore: RegExp, joinedAfter: RegExp): Keyword[] {
    const found: Keyword[] = [];
    // Not matchAll, which copies its pattern for each of the many short texts.
    for (let match; (match = pattern.exec(text));) {
      let [start, end] = [match.index, match.index + match[0].length];
      const [before, after] = [text.slice(Math.max(0, start - NEARBY), start), text.slice(end, end + NEARBY)];
      if (joinedBefore.test(before.slice(-12)) || joinedAfter.test(after)) continue;
      const stem = inCapitals(match[0]);
      const notAfter = levels.has(`${stem} NOT`) ? negatedAfter.exec(after) : null;
      const notBefore = levels.has(`NOT ${stem}`) ? negatedBefore.exec(before) : null;
      const keyword = notAfter ? `${stem} NOT` : notBefore ? `NOT ${stem}` : stem;
      end += notAfter?.[0].length ?? 0;
      start -= notBefore?.[0].length ?? 0;
      found.push({ keyword, stem, level: levels.get(keyword) ?? 'MAY', start, end });
    }
    return found;
  }

  return {
    inText: (text) => find(text, ...inText),
    inSource: (source) => find(source, ...inSource),
    hasKeyword: (text) => find(text, ...inSource).length > 0,
    hasVerb: (text) => find(text, ...inSource).some(({ stem }) => !ADJECTIVES.includes(stem)),
    mayOccurIn: (source) => firstWords.test(source),
  };
}

/** The strongest level, the first on a tie. */
export function strongest(levels: Level[]): Level {
  return levels.reduce((best, level) => (STRENGTH[level] > STRENGTH[best] ? level : best));
}

/** Key words that RFC 2119 does not define, and what their author should write. */
export const DOUBTFUL: Record<string, string | undefined> = {
  'MAY NOT': '"MAY NOT" is no RFC 2119 term, and is read as MAY. A prohibition is written MUST NOT.',
  'NOT REQUIRED': '"NOT REQUIRED" is no RFC 2119 term, and is read as MAY. That is written OPTIONAL.',
};
