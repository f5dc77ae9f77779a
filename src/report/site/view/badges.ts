import { remembered } from '../../../model/collections.js';
import type { Status } from '../../../model/entry.js';
import { STRENGTH, type Level } from '../../../model/requirement.js';
import type { Outcome } from '../../../model/test.js';
import { isSuiteFile } from '../../../model/test.js';
import { hrefOf } from '../addresses.js';
import { markup, type Content, type Markup } from '../html.js';
import { classOf, outcomeLabel, stateOfOutcome, STATES, type State } from './states.js';

export function badge(state: State | Status, label = STATES[state].label): Markup {
  return markup`<span class="badge ${classOf(state)}">${label}</span>`;
}

export const outcomeBadge = remembered((outcome: Outcome): Markup =>
  badge(stateOfOutcome(outcome), outcomeLabel(outcome)),
);

export const levelBadge = remembered(
  (level: Level): Markup => markup`<span class="level level-${STRENGTH[level]}">${level}</span>`,
);

/** A link to a place in the project's repository, or just its text where that has no known address. */
export function sourceLink(
  filesUrl: string | undefined,
  { file, line }: { file?: string; line?: number },
  text: Content,
): Content {
  if (!filesUrl || !file || file.startsWith('../') || isSuiteFile(file)) return text;
  return markup`<a href="${filesUrl}${hrefOf(file)}${line ? `#L${line}` : ''}">${text}</a>`;
}

export function commitLink(commit: string, url: string | undefined): Markup {
  const short = markup`<code title="${commit}">${commit.slice(0, 12)}</code>`;
  return url ? markup`<a href="${url}">${short}</a>` : short;
}
