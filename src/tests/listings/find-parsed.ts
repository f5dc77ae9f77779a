import { groupBy } from '../../model/collections.js';
import type { Test } from '../../model/test.js';
import { PLACEHOLDER, SEPARATOR } from '../reference.js';
import type { Listed } from './listed.js';

const key = (scope: string, titles: string[]): string => `${scope}\0${titles.join(SEPARATOR)}`;
const titlesOf = (test: Test): string[] => [...test.groups, test.name];

/** Whether a listed name may be one of the cases of a test whose reported name the source does not spell out. */
function mayBeCase(test: Test, name: string): boolean {
  return titlesOf(test).every((title) => title.split(PLACEHOLDER).every((part) => name.includes(part)));
}

/** Makes the function that finds the parsed test that a listed one is, or is a case of. */
export function parsedFinder(parsed: Test[]): (listed: Listed, file: string | undefined) => Test | undefined {
  const known = new Map<string, Test>();
  for (const test of parsed) {
    known.set(key(test.file, titlesOf(test)), test).set(key(test.language, titlesOf(test)), test);
  }
  const byLine = groupBy(parsed, ({ file, line }) => `${file}\0${line}`);
  const computed = groupBy(
    parsed.filter((test) => test.parameterised ?? test.reportedAs),
    ({ file }) => file,
  );

  /** Rust puts the file's modules before the name, and a case's name after it. */
  function inRust(titles: string[]): Test | undefined {
    for (let end = titles.length; end > 0; end--) {
      for (let start = 0; start < end; start++) {
        const test = known.get(key('rust', titles.slice(start, end)));
        const inModules = titles.slice(0, start).every((module) => test?.file.includes(module));
        if (test && inModules && (end === titles.length || test.parameterised)) return test;
      }
    }
    return undefined;
  }

  return ({ name, sourceLine, declared }, file) => {
    const { titles = [name], language } = declared ?? {};
    if (file === undefined) return language === 'rust' ? inRust(titles) : known.get(key(language ?? '', titles));
    const [onLine, another] = byLine.get(`${file}\0${sourceLine}`) ?? [];
    return (
      known.get(key(file, titles)) ??
      (another ? undefined : onLine) ??
      computed.get(file)?.find((test) => mayBeCase(test, name))
    );
  };
}
