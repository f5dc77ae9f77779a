import { BINDS } from '../prose/sentences.js';

export type Vocabulary = Record<string, string[]>;

/** A sentence with one letter for each word, so that its grammar can be matched by short patterns. */
export interface Classified {
  classes: string;
  words: string[];
  /** The party that each `P` names, by its position. */
  parties: Map<number, string>;
}

/** Besides these: `P` a party, `K` a key word, `a` any word in -ly, `g` in -ing, `e` in -ed, and `w` all the rest. */
const CLASSES = {
  // Determiners
  d: 'the a an all any each every both either neither some no such these those this other its their',
  // Prepositions
  p: 'of in on at to for from with within without between over under via per through during upon behind across against as about like unlike into among than',
  y: 'by',
  // What opens a subordinate clause
  s: 'if when whenever where once unless until because since although though whether even regardless before after while',
  // What opens a relative clause
  r: 'which who whose unable able capable',
  t: 'that',
  // What joins subjects
  c: 'and or nor / &',
  // What joins clauses
  l: 'but so then yet whereas otherwise else',
  // Adverbs
  a: 'also still therefore thus however instead always never not itself themselves first further again too',
  i: 'it they',
  b: 'be',
  // Auxiliary verbs
  v: 'is are was were has have had do does did can cannot will would could need needs',
  // Past participles
  e: 'sent set given shown told made kept chosen taken written read done put built run held met found known seen understood',
  // Participles that describe a subject
  g: 'prepared configured designed implemented equipped',
  // Nouns that follow a party and still mean it
  n: 'implementation implementations implementer implementers implementor implementors author authors developer developers sdk sdks application applications side',
  // Words that only look like one of the other classes
  w: 'only supply apply reply rely imply comply string thing nothing anything something',
  ',': ',',
  ':': ': ; — – -',
};

const CLASS_OF = new Map(
  Object.entries(CLASSES).flatMap(([letter, words]) => words.split(' ').map((word) => [word, letter] as const)),
);
const WORD = new RegExp(`${BINDS}\\S+(?: not\\b)?|[,;:—/]|[^\\s,;:—/.!?"“”${BINDS}]+`, 'g');
const ASIDE = new RegExp(` ?\\([^()${BINDS}]*\\)`, 'g');

function classOf(word: string): string {
  if (word.startsWith(BINDS)) return 'K';
  return (
    CLASS_OF.get(word) ?? (word.endsWith('ly') ? 'a' : word.endsWith('ing') ? 'g' : word.endsWith('ed') ? 'e' : 'w')
  );
}

export function classifier(vocabulary: Vocabulary): (marked: string) => Classified {
  const partyOf = new Map<string, string>();
  for (const [party, nouns] of Object.entries(vocabulary)) {
    for (const noun of nouns.map((text) => text.toLowerCase())) {
      for (const form of [noun.replace(/y$/, 'ies'), `${noun}es`, `${noun}s`, noun]) partyOf.set(form, party);
    }
  }
  const lastWords = new Set([...partyOf.keys()].map((noun) => noun.slice(noun.lastIndexOf(' ') + 1)));
  const longest = Math.max(1, ...[...partyOf.keys()].map((noun) => noun.split(' ').length));

  return (marked) => {
    const words: string[] = [];
    const classes: string[] = [];
    const parties = new Map<number, string>();
    for (const word of marked.replace(ASIDE, '').replace(/[()]/g, ':').toLowerCase().match(WORD) ?? []) {
      words.push(word);
      classes.push(classOf(word));
      for (let length = lastWords.has(word) ? Math.min(longest, words.length) : 0; length > 0; length--) {
        const noun = words.slice(-length).join(' ');
        const party = partyOf.get(noun);
        if (party === undefined) continue;
        for (let at = words.length - length; at < words.length; at++) parties.delete(at);
        words.splice(-length, length, noun);
        classes.splice(-length, length, 'P');
        parties.set(words.length - 1, party);
        break;
      }
    }
    return { classes: classes.join(''), words, parties };
  };
}
