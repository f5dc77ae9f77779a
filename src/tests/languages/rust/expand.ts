import type { Token } from './tokens.js';

/** A variable holds tokens, or within a repetition one set of bindings for each round. */
type Bindings = Map<string, { tokens: Token[] } | { rounds: Bindings[] }>;

const isVariable = ({ text }: Token): boolean => text.length > 1 && text.startsWith('$');

function variables(tokens: Token[]): string[] {
  return tokens.flatMap((token) => (isVariable(token) ? [token.text] : variables(token.inner ?? [])));
}

/** The `$( … ),*` at `at`, and the index of its last token. */
function repetition(tokens: Token[], at: number): { body: Token[]; separator?: Token; last: number } | undefined {
  const body = tokens[at]?.text === '$' ? tokens[at + 1]?.inner : undefined;
  if (!body) return undefined;
  const next = tokens[at + 2];
  return '*+?'.includes(next?.text ?? '') ? { body, last: at + 2 } : { body, separator: next, last: at + 3 };
}

/** Where a fragment ends. Rust lets only a few tokens follow one of open length. */
function fragmentEnd(kind: string, input: Token[], at: number): number {
  const text = input[at]?.text ?? '';
  if (kind === 'vis') return at + Number(text === 'pub');
  if (kind === 'ident' && !/^[\p{L}_]/u.test(text)) return at;
  if (/^(?:ident|tt|block|literal|lifetime)$/.test(kind)) return at + (kind === 'literal' && text === '-' ? 2 : 1);
  let end = at;
  for (let angles = 0; end < input.length; end++) {
    const own = input[end]?.text ?? '';
    if (own === '<' && (kind !== 'expr' || input[end - 1]?.text === '::')) angles++;
    else if (own === '>' && angles > 0) angles--;
    else if (kind === 'item' && /^[{;]$/.test(own)) return end + 1;
    else if (angles === 0 && /^(?:[,;]|=>)$/.test(own)) break;
  }
  return end;
}

/** The index after what `pattern` takes from `input`, or -1. */
function match(pattern: Token[], input: Token[], at: number, bound: Bindings): number {
  for (let index = 0, token; (token = pattern[index]); index++) {
    const repeated = repetition(pattern, index);
    if (repeated) {
      const rounds: Bindings[] = [];
      for (let from = at; from < input.length;) {
        const round: Bindings = new Map();
        const end = match(repeated.body, input, from, round);
        if (end <= from) break;
        rounds.push(round);
        at = end;
        if (repeated.separator && input[end]?.text !== repeated.separator.text) break;
        from = repeated.separator ? end + 1 : end;
      }
      for (const name of variables(repeated.body)) bound.set(name, { rounds });
      index = repeated.last;
    } else if (isVariable(token)) {
      const kind = pattern[(index += 2)]?.text ?? '';
      const end = fragmentEnd(kind, input, at);
      if (end > input.length || (end === at && kind !== 'vis')) return -1;
      bound.set(token.text, { tokens: input.slice(at, end) });
      at = end;
    } else {
      const given = input[at++];
      if (given?.text !== token.text) return -1;
      if (token.inner && match(token.inner, given.inner ?? [], 0, bound) !== given.inner?.length) return -1;
    }
  }
  return at;
}

function transcribe(template: Token[], bound: Bindings, line: number): Token[] {
  const output: Token[][] = [];
  for (let index = 0, token; (token = template[index]); index++) {
    const repeated = repetition(template, index);
    const value = bound.get(token.text);
    if (repeated) {
      const lists = variables(repeated.body).flatMap((name) => {
        const own = bound.get(name);
        return own && 'rounds' in own ? [own.rounds] : [];
      });
      for (const round of lists[0]?.keys() ?? []) {
        const inner = new Map([...bound, ...lists.flatMap((rounds) => [...(rounds[round] ?? [])])]);
        if (round > 0 && repeated.separator) output.push([repeated.separator]);
        output.push(transcribe(repeated.body, inner, line));
      }
      index = repeated.last;
    } else if (value && 'tokens' in value) output.push(value.tokens);
    else output.push([{ text: token.text, line, inner: token.inner && transcribe(token.inner, bound, line) }]);
  }
  return output.flat();
}

/** What the first fitting rule of a `macro_rules!` makes of `input`. The rule's own tokens move to `line`. */
export function expand(rules: Token[], input: Token[], line: number): Token[] {
  for (const [index, { text }] of rules.entries()) {
    const bound: Bindings = new Map();
    if (text === '=>' && match(rules[index - 1]?.inner ?? [], input, 0, bound) === input.length) {
      return transcribe(rules[index + 1]?.inner ?? [], bound, line);
    }
  }
  return [];
}
