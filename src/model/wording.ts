function folded(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[`\u00ad\u200b\u2060\ufeff]/g, '')
    .replace(/[‘’‚‛′]/g, "'")
    .replace(/[“”„‟«»]/g, '"')
    .replace(/[\u2010-\u2015\u2212]/g, '-')
    .replace(/\s+/g, ' ')
    .replace(/(?<= )-{2,3}(?= )|(?<=[^ -])-{2,3}(?=[^ -])/g, '-');
}

/** A text as its id sees it: the words, without what restyling or another editor would change. */
export function wordingOf(text: string): string {
  const bare = text.replaceAll('`', '');
  // Most sentences have nothing to fold.
  const words = /[^ -~]| {2}|--/.test(bare) ? folded(text) : bare;
  let end = words.length;
  while (end > 0 && ' .,;:!?。'.includes(words.charAt(end - 1))) end--;
  return words.slice(0, end).trim();
}

/** A heading without its number, which changes whenever a section is put before it. */
export function unnumbered(heading: string): string {
  return heading.replace(/^(?:Appendix [A-Z]\.?|(?:[A-Z](?=\.)|\d+)(?:\.\d+)*\.?) +/, '');
}
