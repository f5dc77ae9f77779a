import { slug } from 'github-slugger';
import type { SpecConfig } from '../project/config.js';

interface AnchorStyle {
  slug: (heading: string) => string;
  /** The suffix of a heading's second, third… use. */
  repeat: (count: number) => string;
}

const STYLES: Record<NonNullable<SpecConfig['anchors']>, AnchorStyle> = {
  github: { slug: (heading) => slug(heading), repeat: (count) => `-${count - 1}` },
  mintlify: {
    slug: (heading) =>
      heading
        .toLowerCase()
        .replace(/[\s.()!*~'-]+/g, '-')
        .replace(/^-|-$/g, '')
        .replace(/[^\w-]/gu, (character) => (/\p{Cs}/u.test(character) ? '' : encodeURIComponent(character))),
    repeat: (count) => `-${count}`,
  },
  mkdocs: {
    slug: (heading) =>
      heading
        .normalize('NFKD')
        .replace(/[^\w\s-]/g, '')
        .trim()
        .toLowerCase()
        .replace(/[\s-]+/g, '-'),
    repeat: (count) => `_${count - 1}`,
  },
};

/** Makes the function that gives each heading of one page its anchor, in order. */
export function anchorMaker(style: SpecConfig['anchors'] = 'github'): (heading: string, explicit?: string) => string {
  const { slug, repeat } = STYLES[style];
  const uses = new Map<string, number>();
  return (heading, explicit) => {
    const base = slug(heading);
    let anchor = explicit ?? base;
    while (explicit === undefined && uses.has(anchor)) {
      const count = (uses.get(base) ?? 1) + 1;
      uses.set(base, count);
      anchor = base + repeat(count);
    }
    uses.set(anchor, uses.get(anchor) ?? 1);
    return anchor;
  };
}
