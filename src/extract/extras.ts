import type { Level } from '../model/requirement.js';
import { wordingOf } from '../model/wording.js';
import type { SpecConfig } from '../project/config.js';

/** Follows the `extra` quotes of one spec through its pages. */
export interface Extras {
  /** The level of the first quote that this sentence holds. */
  levelOf: (page: string, sentence: string) => Level | undefined;
  /** The positions in the configuration of the quotes that no sentence has held. */
  missing: () => number[];
}

export function trackExtras(extra: SpecConfig['extra'] = []): Extras {
  // Quotes get copied from the source as often as from the rendered page.
  const comparable = (text: string): string =>
    wordingOf(text.replace(/\[([^\]]*)\]\([^)]*\)/g, '$1').replace(/[*_]/g, ''));
  const quotes = extra.map((item) => ({ ...item, words: comparable(item.quote), found: false }));
  return {
    levelOf(page, sentence) {
      if (quotes.length === 0) return undefined;
      const words = comparable(sentence);
      const held = quotes.filter(
        (quote) => (quote.page ?? page) === page && quote.words !== '' && words.includes(quote.words),
      );
      for (const quote of held) quote.found = true;
      return held[0]?.level;
    },
    missing: () => quotes.flatMap(({ found }, index) => (found ? [] : index)),
  };
}
