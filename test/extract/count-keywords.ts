const KEYWORD =
  /(?<![A-Za-z\d](?:-|\\?_)?)(?:MUST|SHALL|SHOULD|MAY|REQUIRED|RECOMMENDED|OPTIONAL)(?!(?:-|\\?_)?[A-Za-z\d])/g;

const stemOf = (keyword) => keyword.replace(/^NOT | NOT$/, '');

/** Each key word of a page's source with its line, found with no parser and none of the product's code. */
export function keywordsWritten(source) {
  return source
    .replaceAll('&#x5F;', '_')
    .split(/\r?\n/)
    .flatMap((text, at) => (text.match(KEYWORD) ?? []).map((stem) => `${at + 1} ${stem}`));
}

/**
 * Balances the source against the statements and `setAside` of a page that was read. A key word of a statement has to
 * be written within the lines of its own sentence. Both lists of the result are empty when the ledger is right.
 */
export function balance(source, { statements, setAside }) {
  const lost = keywordsWritten(source);
  const invented = [];
  const take = (keyword, from, to) => {
    const lines = Array.from({ length: to - from + 1 }, (_, step) => `${from + step} ${stemOf(keyword)}`);
    const index = lines.map((entry) => lost.indexOf(entry)).find((at) => at !== -1);
    if (index === undefined) invented.push(lines[0]);
    else lost.splice(index, 1);
  };
  // "NOT" and "RECOMMENDED" may stand on two lines.
  for (const { keyword, line } of setAside) take(keyword, line, line + Number(keyword.startsWith('NOT ')));
  const sentences = [...new Set(statements.flatMap(({ leadIns, sentence }) => [...leadIns, sentence]))];
  for (const { keywords, line, endLine } of sentences.sort((a, b) => a.endLine - b.endLine)) {
    for (const { keyword } of keywords) take(keyword, line, endLine);
  }
  return { lost, invented };
}
