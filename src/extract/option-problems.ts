import { join } from 'node:path';
import { locate } from '../files/json5-tree.js';
import { readTextIfExists } from '../files/read.js';
import type { Finding } from '../model/finding.js';
import { didYouMean, shorten } from '../model/phrases.js';
import { unnumbered } from '../model/wording.js';
import { CONFIG_FILE } from '../project/layout.js';
import type { Spec } from '../project/project.js';
import type { Extraction, ExtractWarning } from './extract-pages.js';
import { comparable, quoteMatcher } from './extras.js';
import { headingMatcher } from './informative.js';

type PlaceOf = (option: 'extra' | 'informative', index: number) => { file: string; line: number };

const quoted = (text = ''): string => `"${shorten(text.replace(/\s+/g, ' '), 80)}"`;

function lostQuotes(spec: Spec, { missingExtras }: Extraction, placeOf: PlaceOf): Finding[] {
  return missingExtras.map((index) => {
    const { quote, page } = spec.extra?.[index] ?? {};
    const where = page === undefined ? '' : ` on the page "${page}"`;
    const informative = spec.informative?.length ? ' Informative sections are not searched.' : '';
    return {
      code: 'out-of-date',
      severity: 'error',
      message: `No sentence of "${spec.name}"${where} holds the extra quote ${quoted(quote)}.`,
      remedy: `Quote from one sentence as the spec has it now, or remove this extra.${informative}`,
      ...placeOf('extra', index),
    };
  });
}

function doubtfulQuotes({ extra = [] }: Spec, { requirements }: Extraction, placeOf: PlaceOf): ExtractWarning[] {
  if (extra.length === 0) return [];
  const sentences = requirements.map((requirement) => ({ ...requirement, words: comparable(requirement.text) }));
  return extra.flatMap((item, index) => {
    const isIn = quoteMatcher(item);
    const held = sentences.filter(({ page, words }) => isIn(page, words));
    const wordings = new Set(held.map(({ words }) => words)).size;
    const overruled = held.find(({ level, keywords }) => keywords.length > 0 && level !== item.level);
    const problem =
      wordings > 1
        ? `is in ${wordings} different sentences, and each is a requirement. Quote more, or give its page.`
        : overruled && `is in a sentence with a key word, which keeps its level ${overruled.level}.`;
    return problem ? { ...placeOf('extra', index), message: `The extra quote ${quoted(item.quote)} ${problem}` } : [];
  });
}

function idleHeadings({ name, informative = [] }: Spec, headings: string[], placeOf: PlaceOf): ExtractWarning[] {
  return informative.flatMap((glob, index) => {
    const spellings = headings.flatMap((heading) => [heading, unnumbered(heading)]);
    if (spellings.some(headingMatcher(glob))) return [];
    const message = `No heading of "${name}" matches the informative ${quoted(glob)}. ${didYouMean(glob, spellings)}`;
    return { ...placeOf('informative', index), message: message.trim() };
  });
}

/** Where the options of a spec no longer fit its pages, each at its line of the configuration. */
export function optionProblems(
  root: string,
  spec: Spec,
  extraction: Extraction,
  headings: string[],
): { findings: Finding[]; warnings: ExtractWarning[] } {
  const placeOf: PlaceOf = (option, index) => {
    const config = readTextIfExists(join(root, CONFIG_FILE), CONFIG_FILE);
    return { file: CONFIG_FILE, line: config ? locate(config, ['specs', spec.name, option, index]).line : 1 };
  };
  return {
    findings: lostQuotes(spec, extraction, placeOf),
    warnings: [...idleHeadings(spec, headings, placeOf), ...doubtfulQuotes(spec, extraction, placeOf)],
  };
}
