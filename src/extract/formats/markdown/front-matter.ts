export interface FrontMatter {
  /** How many lines it takes, with its fences. */
  length: number;
  title?: string;
  /** kramdown-rfc ends its front matter with the name of the next part, as in `--- abstract`. */
  kramdown: boolean;
}

export const KRAMDOWN_PART = /^--- (?:abstract|middle|back|note_\S+|to_be_removed_note_\S+)\s*$/;

export function readFrontMatter(lines: string[]): FrontMatter {
  const none = { length: 0, kramdown: false };
  const fence = /^(---|\+\+\+)\s*$/.exec(lines[0] ?? '')?.[1];
  if (fence === undefined) return none;
  const end = lines.findIndex(
    (line, at) => at > 0 && ([fence, '...'].includes(line.trimEnd()) || KRAMDOWN_PART.test(line)),
  );
  const body = lines.slice(1, Math.max(end, 1));
  // A page may also open with a rule, and have prose before the next one.
  const first = body.find((line) => line.trim() !== '' && !line.startsWith('#'));
  if (end === -1 || (first !== undefined && !/^\s*(?:["']?[\w$.-][\w$. -]{0,30}["']?\s*[:=]|[[{])/.test(first)))
    return none;
  const title = body.map((line) => /^title\s*[:=]\s*(["']?)([^>|].*?)\1\s*$/.exec(line)?.[2]).find(Boolean);
  const kramdown = KRAMDOWN_PART.test(lines[end] ?? '') || body.some((line) => /^(?:docname|ipr):/i.test(line));
  return { length: end + 1, title, kramdown };
}
