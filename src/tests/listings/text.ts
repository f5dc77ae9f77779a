import type { Listed } from './listed.js';

const PYTEST = /^(.+?\.py)::([^[]+)(\[.*)?$/;
const CARGO = /^(.+): test$/;
const GO_PACKAGE = /^(?:ok|\?)\s+(\S+)\t/;
const GOOGLETEST_SUITE = /^([\w/]+)\.(?: {2}#.*)?$/;
const GOOGLETEST_CASE = /^ {2}([\w/]+)(?: {2}#.*)?$/;

function pytest(lines: string[]): Listed[] {
  // Warnings follow the first blank line, and name tests too.
  const first = lines.findIndex((text) => PYTEST.test(text));
  const end = lines.indexOf('', first);
  return lines.slice(0, end === -1 ? undefined : end).flatMap((text, index) => {
    const [, source, path = '', parameters = ''] = PYTEST.exec(text) ?? [];
    if (!source) return [];
    const titles = path.split('::');
    const group = [...source.slice(0, -'.py'.length).split('/'), ...titles.slice(0, -1)].join('.');
    return { name: `${titles.at(-1)}${parameters}`, group, source, line: index + 1, declared: { titles } };
  });
}

function cargo(lines: string[]): Listed[] {
  return lines.flatMap((text, index) => {
    const name = CARGO.exec(text)?.[1];
    if (!name) return [];
    const [, source, line] = /^(.+\.rs) - .*\(line (\d+)\)$/.exec(name) ?? [];
    const origin = source
      ? { source, sourceLine: Number(line) }
      : { declared: { titles: name.split('::'), language: 'rust' } };
    return { name, line: index + 1, ...origin };
  });
}

/** A package's line comes after its tests. */
function go(lines: string[]): Listed[] {
  const listed: Listed[] = [];
  let group: string | undefined;
  for (const [index, name] of [...lines.entries()].reverse()) {
    group = GO_PACKAGE.exec(name)?.[1] ?? group;
    if (/^(?:Test|Example|Fuzz)\S*$/.test(name))
      listed.push({ name, group, line: index + 1, declared: { titles: [name], language: 'go' } });
  }
  return listed.reverse();
}

/** The source has neither an instantiation's prefix nor the number of a type or value. */
export function googleTestCase(group: string, name: string, line: number): Listed {
  const titles = [group, name].map((title) => title.replace(/\/\d+$/, ''));
  const [suite = '', test = ''] = titles;
  return {
    name,
    group,
    line,
    ...([group, name].some((title) => /(?:^|\/)DISABLED_/.test(title)) ? { mark: 'skip' } : {}),
    declared: { titles: [suite.replace(/^.*\//, ''), test.replace(/\/.*/, '')], language: 'cpp' },
  };
}

function googleTest(lines: string[]): Listed[] {
  let suite = '';
  return lines.flatMap((text, index) => {
    suite = GOOGLETEST_SUITE.exec(text)?.[1] ?? suite;
    const name = GOOGLETEST_CASE.exec(text)?.[1];
    return name ? googleTestCase(suite, name, index + 1) : [];
  });
}

/** One name a line, which may follow the path of its source and ` > `. */
function plain(lines: string[]): Listed[] {
  return lines.flatMap((text, index) => {
    const [, source, name] = /^(?:(\S+\.\w+) > )?([^#].*)$/.exec(text.trim()) ?? [];
    return name ? { name, source, line: index + 1 } : [];
  });
}

export function readTextListing(lines: string[]): Listed[] {
  const has = (pattern: RegExp): boolean => lines.some((text) => pattern.test(text));
  if (has(PYTEST) || has(/^(?:no|[\d/]+) tests? collected/)) return pytest(lines);
  if (has(/^\d+ tests?, \d+ benchmarks?$/) || lines.every((text) => /^$|: (?:test|benchmark)$/.test(text)))
    return cargo(lines);
  if (has(GO_PACKAGE)) return go(lines);
  const startsSuite = (text: string, index: number): boolean =>
    GOOGLETEST_SUITE.test(text) && GOOGLETEST_CASE.test(lines[index + 1] ?? '');
  return lines.some(startsSuite) ? googleTest(lines) : plain(lines);
}
