import { BINDS, type Sentence } from './sentences.js';

const CONNECTIVE =
  /^\(?(?:However|Otherwise|Instead|Therefore|Thus|Hence|Then|Also|Additionally|Furthermore|Moreover|Similarly|Likewise|Conversely|Alternatively|Consequently|Nevertheless|Nonetheless|Accordingly|Specifically|Afterwards?|Subsequently|But|And|Or|So|That|Both(?! \w+ and)|Each(?= \W)|Others?|Any other|All other|As a result|As such|In (?:addition|particular|contrast|other words|either case|both cases)|For (?:example|instance)|If (?:so|not)\b|(?:If|When|Where) (?:\w+ )?(?:present|absent|omitted|set|unset|used|given|defined|provided|specified|included|supported|missing|empty),)/;
const POINTER =
  /\b(?:this|these|those(?! (?:that|which|who))|such(?! (?:as|that))|the (?:former|latter|above|same(?!.* as ))|above|do(?:es|ing)? so|(?:in|to|of|for|with|on|at|from|by) that)\b(?! (?:specification|document|spec|section|protocol|version|revision)\b)/i;
const PRONOUN_FIRST = /^(?:\(|(?:If|When|Once|Unless|Since|Because|As) )?(?:it|they|its|their|one)\b/i;
const PRONOUN_OBJECT = /\b(?:it|them|they|one)\b(?! (?:of|or)\b)/;
/** "The value MUST be positive" does not say of what. */
const BARE_SUBJECT = new RegExp(`(?:^|, )(?:the|each|every|all|any) (?!(?:client|server)s? )\\w+ ${BINDS}`, 'i');

/** Whether a sentence leans on the one before it, as "It MUST be unique." does. */
export function refersBack({ marked, startsWithKeyword }: Sentence): boolean {
  if (startsWithKeyword || CONNECTIVE.test(marked) || PRONOUN_FIRST.test(marked) || POINTER.test(marked)) return true;
  const keyword = marked.indexOf(BINDS);
  const noSubject = /, $/.test(marked.slice(0, keyword));
  return (
    noSubject || BARE_SUBJECT.test(marked) || (keyword < 30 && PRONOUN_OBJECT.test(marked.slice(keyword, keyword + 40)))
  );
}
