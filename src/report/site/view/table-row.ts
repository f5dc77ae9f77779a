import { remembered } from '../../../model/collections.js';
import { markup, prose, type Content, type Markup } from '../html.js';
import { badge, levelBadge, outcomeBadge } from './badges.js';
import { evidence, sentenceHref } from './evidence.js';
import { verdictUnder, type Row, type SiteInfo } from './row.js';

/** The verdict shows these, and a stale item of the baseline is no fault of the row. */
const NOT_FLAGGED = /^(?:test-failed|test-not-run|flaky-test|vacuous-test|stale-baseline)$/;

/** What a reader must know besides the status. */
export function flagOf(row: Row): Content {
  const { status, awaitsReview } = row;
  const isFaulty = status === 'tested' && !row.met && row.findings.some(({ code }) => !NOT_FLAGGED.test(code));
  // Each of several runs may have passed while a required cell is in none of them.
  const lacksCell = row.findings.some(({ code, cell }) => code === 'test-not-run' && cell);
  const flag = awaitsReview
    ? 'to review'
    : isFaulty
      ? 'has findings'
      : lacksCell
        ? 'cell not run'
        : status === 'gap' && row.code && 'implemented';
  return flag && markup`<span class="flag">${flag}</span>`;
}

/** A sentence stands in the matrix and beside each of its tests, and is marked up once. */
export const sentenceOf = remembered((text: string): Markup => prose(text, true));

/** One row of the matrix. The browser leaves out the evidence until the row is opened. */
export function tableRow(row: Row, siteInfo: SiteInfo, withEvidence: boolean): Markup {
  const { id, spec, page, section, level, status, text } = row;
  const href = sentenceHref(row, siteInfo);
  // The heading tells apart sentences of the same words.
  const place = `${siteInfo.specs.length > 1 ? `${spec}: ` : ''}${page}${section.length > 0 ? ` › ${section.at(-1)}` : ''}`;
  const runs = siteInfo.runs.map((label) => {
    const verdict = verdictUnder(row, label);
    return markup`<td class="verdict" data-run="${siteInfo.runs.length > 1 ? label : ''}">${verdict && outcomeBadge(verdict)}</td>`;
  });
  return markup`<tr id="${id}"><td class="level-cell">${levelBadge(level)}</td><td class="sentence"><details><summary>${sentenceOf(text)}</summary>${
    withEvidence && evidence(row, siteInfo)
  }</details><div class="where">${href ? markup`<a href="${href}">${place}</a>` : place}${row.revisions && markup`<span>${row.revisions.join(', ')}</span>`}${row.number && markup`<span class="id">${row.number}</span>`}<span class="id">${id}</span></div></td><td class="status">${badge(status)}${flagOf(row)}</td>${runs}</tr>`;
}
