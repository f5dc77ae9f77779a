export interface Token {
  /** For a bracketed group, its opening bracket. */
  text: string;
  line: number;
  inner?: Token[];
}

const TOKEN =
  /\/\/.*|\/\*[^]*?\*\/|[bc]?r(#*)"[^]*?"\1|[bc]?"(?:\\[^]|[^"\\])*"|b?'(?:\\.[^']*|[^'\\])'|(?:r#|['$])?[\p{L}\p{N}_]+|=>|::|\S|\n/gu;

/** The token trees of `source`, which starts on `line`. */
export function tokenise(source: string, line: number): Token[] {
  const top: Token[] = [];
  const open: Token[][] = [];
  for (const [text] of source.matchAll(TOKEN)) {
    const current = open.at(-1) ?? top;
    if ('([{'.includes(text)) {
      const inner: Token[] = [];
      current.push({ text, line, inner });
      open.push(inner);
    } else if (')]}'.includes(text)) open.pop();
    else if (!/^(?:\n|\/[/*])/.test(text)) current.push({ text, line });
    line += text.split('\n').length - 1;
  }
  return top;
}

export function spell(tokens: Token[]): string {
  return tokens.map(({ text, inner }) => (inner ? `(${spell(inner)})` : text)).join('');
}
