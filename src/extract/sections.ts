import type { SpecConfig } from '../project/config.js';
import { anchorMaker } from './anchors.js';
import { escapeRegExp } from './keywords.js';

export interface Section {
  path: string[];
  anchor: string;
  informative: boolean;
}

/** A heading without its number, which changes whenever a section is put before it. */
export function unnumbered(heading: string): string {
  return heading.replace(/^(?:Appendix [A-Z]\.?|(?:[A-Z](?=\.)|\d+)(?:\.\d+)*\.?) +/, '');
}

/** Follows the headings of one page: each call enters the next section. */
export function sectionTracker(
  options: Pick<SpecConfig, 'anchors' | 'informative'>,
): (heading: { depth: number; text: string; id?: string }) => Section {
  const anchorOf = anchorMaker(options.anchors);
  const patterns = (options.informative ?? []).map(
    (glob) => new RegExp(`^${glob.split('*').map(escapeRegExp).join('.*')}$`, 'i'),
  );
  const open: { depth: number; section: Section }[] = [];
  return ({ depth, text, id }) => {
    while ((open.at(-1)?.depth ?? 0) >= depth) open.pop();
    const parent = open.at(-1)?.section;
    const informative =
      parent?.informative || patterns.some((pattern) => pattern.test(text) || pattern.test(unnumbered(text)));
    const section = { path: [...(parent?.path ?? []), text], anchor: anchorOf(text, id), informative };
    open.push({ depth, section });
    return section;
  };
}
