import { escapeRegExp } from './keywords.js';
import { BINDS } from './prose/sentences.js';

const DEFAULT_PARTIES: Record<string, string[]> = {
  client: ['client'],
  server: ['server'],
  'authorization-server': ['authorization server', 'authorisation server', 'auth server'],
};

// A party's noun is replaced by its number between these marks, so that one grammar serves every vocabulary.
const PARTY = '<\\d+>';
const PREPOSITION =
  'of|in|on|at|to|for|from|by|with|within|without|between|over|under|via|per|through|after|before|during|upon|behind|across|against|as|about|like|unlike';
const SUBORDINATOR =
  'if|when|whenever|where|while|once|unless|until|because|since|although|though|whether|even|regardless';
const RELATIVE = 'that|which|who|whose';
const MODIFIER = `(?!(?:${PREPOSITION}|${SUBORDINATOR}|${RELATIVE}|is|are|has|have) )[^\\s<,;:]+ `;
const NOUN_PHRASE = `(?:(?:both|either|neither) )?(?:(?:the|an?|all|any|each|every|that) )?(?:(?!(?:the|an?) )${MODIFIER}){0,3}${PARTY}`;
const PARTIES = `${NOUN_PHRASE}(?:(?:,? (?:and|or|nor|and/or) |, |/)${NOUN_PHRASE})*`;
/** What may follow the head of a subject. Another noun may not: in "the client ID", nobody acts. */
const AFTER_HEAD = `(?: (?:implementations?|implementers?|implementors?|authors?|developers?|SDKs?|applications?|software|side))?(?= ?$|,| (?:${RELATIVE}|${PREPOSITION}|and|or|not|also|then|still|therefore|itself|themselves|unable|able|capable|\\w+ly|\\w+(?:ing|ed) \\S)\\b)`;

const SUBJECT = new RegExp(`^(${PARTIES})${AFTER_HEAD}`, 'i');
const SUBJECT_OF_CONDITION = new RegExp(
  `(?:^|, )(?:\\w+ )?(?:${SUBORDINATOR}|after|before) (${PARTIES}) (?:\\w+ly )?(?:\\w+(?:s|ed)|is|are|has|have|do|can|cannot|did|will|need|want|receive|send|support|use)\\b`,
  'i',
);
const AGENT = new RegExp(`^[^,;:]*? by (${PARTIES})(?=[ .,;:]|$)(?!'s)`, 'i');
const IMPERSONAL = new RegExp(
  `^(?:NOT )?(?:RECOMMENDED|REQUIRED|OPTIONAL) (?:that|for) (${PARTIES})(?= |\\.|,|$)`,
  'i',
);
const PASSIVE =
  /^\S+(?: not)? (?:\w+ly |only |also |always |never |then )?be (?:\w+ly )?(?!prepared|configured|designed|implemented|equipped)(?:\w+ed|sent|set|given|shown|told|made|kept|chosen|taken|written|read|done|put|built|run)\b/i;
const OPENS_ADVERBIAL = new RegExp(`^(?:${SUBORDINATOR}|${PREPOSITION}|otherwise|else|and|or)\\b`, 'i');
const CONTINUES = new RegExp(
  `^(?:$|(?:${RELATIVE}|${PREPOSITION}|and|or|such as|including|however|therefore|\\w+ing)\\b)`,
  'i',
);
const LINKING_WORDS =
  /^(?:(?:and|but|or|so|then|yet|while|whereas|otherwise|instead|thus|note that|in which case|that is) )+/i;

const numbersIn = (phrase: string | undefined): number[] =>
  Array.from(phrase?.matchAll(/<(\d+)>/g) ?? [], (match) => Number(match[1]));

/** The parties that are the subject at the end of `clause`, or undefined when it has no subject of its own. */
function subjectOfClause(clause: string): number[] | undefined {
  const parts = clause.split(/, ?| then (?=\S)/).map((part) => part.trim());
  for (let at = parts.length - 1; at >= 0; at--) {
    const part = (parts[at] ?? '').replace(LINKING_WORDS, '');
    if (/^(?:it|they)(?: \w+ly| also| then)?$/i.test(part)) {
      const before = parts.slice(0, at).join(', ');
      return numbersIn(
        (SUBJECT_OF_CONDITION.exec(before) ??
          new RegExp(`^(${PARTIES}) (?:${RELATIVE}|can|do|\\w+s)\\b`, 'i').exec(before))?.[1],
      );
    }
    const subject = SUBJECT.exec(part)?.[1];
    if (subject !== undefined) {
      const listed = parts.slice(0, at).reverse();
      const count = listed.findIndex((earlier) => !new RegExp(`^${NOUN_PHRASE}$`, 'i').test(earlier));
      return numbersIn([...listed.slice(0, count === -1 ? undefined : count), subject].join());
    }
    // With no comma after the condition, the subject is what stands last: "If X is set the server MUST".
    const last = new RegExp(
      `(?<!\\b(?:${PREPOSITION})) (?:(?:and|but|so|that|then) (${PARTIES})|((?:the|an?) ${PARTY}))$`,
      'i',
    ).exec(part);
    if (last && at === parts.length - 1 && (last[1] || OPENS_ADVERBIAL.test(part))) return numbersIn(last[0]);
    const inEnumeration = at < parts.length - 1 && /^(?:and|or) /.test(parts.at(-1) ?? '');
    if (!CONTINUES.test(parts[at] ?? '') && !OPENS_ADVERBIAL.test(part) && !inEnumeration) return [];
  }
  return undefined;
}

/** Looks through the lead-ins and conditions before a key word, the nearest first, for its subject. */
function subjectBefore(before: string): number[] | undefined {
  for (const clause of before.split(/[:;](?: |$)| [—–-] |—/).reverse()) {
    const subject = subjectOfClause(clause);
    if (subject) return subject;
  }
  return undefined;
}

/** Makes the function that says who must act in a sentence, given its `marked` text after that of its lead-ins. */
export function partyFinder(vocabulary: Record<string, string[]> = DEFAULT_PARTIES): (marked: string) => string[] {
  const names = Object.keys(vocabulary);
  const nouns = names
    .flatMap((name, index) => (vocabulary[name] ?? []).map((noun) => ({ noun: noun.toLowerCase(), index })))
    .sort((a, b) => b.noun.length - a.noun.length);
  const plural = (noun: string): string => escapeRegExp(noun).replace(/y$/, '(?:y|ie)');
  const anyNoun = new RegExp(
    `(?<![\\p{L}\\p{N}_-])(?:${nouns.map(({ noun }) => `(${plural(noun)})`).join('|')})(?:e?s)?(?![\\p{L}\\p{N}_-])`,
    'giu',
  );

  return (marked) => {
    const text = marked
      .replace(/[<>]/g, '')
      .replace(/ ?\([^()\ue001]*\)/g, '')
      .replace(anyNoun, (_noun, ...groups: unknown[]) => `<${nouns[groups.findIndex(Boolean)]?.index}>`);
    if (nouns.length === 0 || !text.includes('<')) return [];
    const [opening = '', ...clauses] = text
      .split(BINDS)
      .map((part) => (part.length > 1000 ? `${part.slice(0, 500)}; ${part.slice(-500)}` : part));
    const acting = new Set<number>();
    let subject: number[] = [];
    clauses.forEach((clause, index) => {
      const before = index === 0 ? opening : (clauses[index - 1] ?? '');
      // After the first key word, only what follows a comma or a conjunction can be a new subject.
      const own = index === 0 ? before : before.replace(/^.*?(?:[,;:] |—| (?=(?:and|but|or|while|whereas) )|$)/, '');
      const shared =
        index > 0 && /(?:^|[ ,])(?:and|but|or|then|it|they|,)(?: \w+ly| also| then| instead)? ?$/i.test(own);
      if (!shared) subject = subjectBefore(own) ?? (index > 0 ? subject : []);
      const named = IMPERSONAL.exec(clause) ?? (PASSIVE.test(clause) ? (AGENT.exec(clause) ?? []) : undefined);
      for (const party of named ? numbersIn(named[1]) : subject) acting.add(party);
    });
    return names.filter((_name, index) => acting.has(index));
  };
}
