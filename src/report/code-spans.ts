export interface Span {
  text: string;
  code: boolean;
}

/** Splits text at its code spans, as CommonMark pairs backticks. A backtick without a partner is plain text. */
export function splitCodeSpans(text: string): Span[] {
  const pieces = text.split(/(`+)/);
  // For each run of backticks, the next run of the same length. Found in one pass, so that no input is quadratic.
  const partners = new Map<number, number | undefined>();
  const nearest = new Map<string | undefined, number>();
  for (let index = pieces.length - 2; index > 0; index -= 2) {
    partners.set(index, nearest.get(pieces[index]));
    nearest.set(pieces[index], index);
  }
  const spans: Span[] = [];
  let start = 0;
  for (let index = 1; index < pieces.length; index += 2) {
    const partner = partners.get(index);
    if (partner === undefined) continue;
    const code = pieces.slice(index + 1, partner).join('');
    const padded = code.startsWith(' ') && code.endsWith(' ') && code.trim() !== '';
    spans.push({ text: pieces.slice(start, index).join(''), code: false });
    spans.push({ text: padded ? code.slice(1, -1) : code, code: true });
    [index, start] = [partner, partner + 1];
  }
  spans.push({ text: pieces.slice(start).join(''), code: false });
  return spans.filter((span) => span.text !== '');
}
