import { wordingOf } from '../model/wording.js';
import { escapeRegExp } from './keywords.js';

/** Makes the test of whether an `informative` pattern names a heading, in any case. `*` stands for any text. */
export function headingMatcher(glob: string): (heading: string) => boolean {
  const pattern = new RegExp(`^${wordingOf(glob).split('*').map(escapeRegExp).join('.*')}$`, 'iu');
  return (heading) => pattern.test(wordingOf(heading));
}
