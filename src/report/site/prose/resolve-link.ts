import { posix } from 'node:path';
import { hrefOf, rootFrom } from '../addresses.js';

/** A page that the site has. */
export interface Target {
  /** Its source, relative to the project's root. */
  source: string;
  /** Its file in the site. */
  file: string;
  /** Where it is published elsewhere. */
  url?: string;
  anchors: Set<string>;
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text).normalize();
  } catch {
    return text;
  }
}

/** Sites and authors leave off the extension and the index. */
const bare = (path: string): string =>
  path.replace(/\.(?:mdx?|markdown|txt|html)$/i, '').replace(/(?:^|\/)(?:index|README)?$/, '');

/** Makes the function that says where a link on one of these pages leads: to another of them, outside, or nowhere. */
export function linkResolver(targets: Target[]): (from: Target, href: string) => string | undefined {
  const bySource = new Map(targets.map((target) => [bare(target.source), target]));
  const published = (url: URL): string => url.host + bare(decode(url.pathname));
  const byUrl = new Map(
    targets.flatMap((target) =>
      target.url && URL.canParse(target.url) ? [[published(new URL(target.url)), target]] : [],
    ),
  );

  return (from, written) => {
    const href = written.trim();
    const [, path = '', fragment = ''] = /^([^#?]*)[^#]*#?(.*)$/s.exec(href) ?? [];
    const base = URL.canParse(from.url ?? '') ? from.url : undefined;
    const url = URL.canParse(href, base) ? new URL(href, base) : undefined;
    const isRelative = !/^(?:[a-z][a-z\d+.-]*:|\/)/i.test(href);
    const near = isRelative ? bySource.get(bare(posix.join(posix.dirname(from.source), decode(path)))) : undefined;
    const target = path === '' ? from : (near ?? (url && byUrl.get(published(url))));
    if (!target) return url && /^(?:https?|mailto):$/.test(url.protocol) ? url.href : undefined;
    const anchor = [fragment, decode(fragment), decode(fragment).toLowerCase()].find((name) =>
      target.anchors.has(name),
    );
    if (target !== from) return rootFrom(from.file) + hrefOf(target.file, anchor);
    return anchor === undefined ? undefined : `#${encodeURIComponent(anchor)}`;
  };
}
