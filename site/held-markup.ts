import { encode } from '../src/report/site/encode.js';

/** Random, so that no text of a spec can pose as it. It is in no finished page. */
const MARK = `held-${Math.random().toString(36).slice(2)};`;
const HELD = new RegExp(`${MARK}(\\d+);`);

interface Holder {
  /** Gives a mark to render in place of these pieces of markup. */
  hold: (pieces: Iterable<string>) => string;
  /** The page, with each mark replaced. */
  release: (html: string) => Buffer;
}

/** Keeps the long parts of one page as bytes, since copying them from string to string costs more than making them. */
export function holder(): Holder {
  const held: Buffer[][] = [];
  return {
    hold: (pieces) => `${MARK}${held.push(encode(pieces)) - 1};`,
    release: (html) =>
      Buffer.concat(html.split(HELD).flatMap((part, at) => (at % 2 ? (held[Number(part)] ?? []) : Buffer.from(part)))),
  };
}
