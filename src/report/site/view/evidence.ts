import { referentChanges } from '../../../changes/referent.js';
import { groupBy } from '../../../model/collections.js';
import { describeFacts } from '../../../model/guide.js';
import type { CitedTest } from '../../../model/matrix.js';
import type { Referent } from '../../../model/requirement.js';
import { DEFAULT_LABEL } from '../../../model/result.js';
import { referenceStart, SEPARATOR } from '../../../tests/reference.js';
import { caveatOf, RESPONSE_LABELS, webAddress } from '../../presentation.js';
import { hrefOf, permalink, rowsHref, specPageFile } from '../addresses.js';
import { markup, messageOf, prose, type Content, type Markup } from '../html.js';
import { badge, outcomeBadge, sourceLink } from './badges.js';
import { cellGrid } from './cell-grid.js';
import type { Row, SiteInfo } from './row.js';

const ORIGINS: Record<NonNullable<Row['origin']>, string> = {
  entry: 'its entry',
  covers: 'a test that names it',
  code: 'code that names it',
  citation: 'a Duvet citation',
  rule: 'a rule',
  shipped: 'a shipped, model-labelled mapping',
  'any-of': 'a tested alternative',
};

const SKIPS = { platform: 'not for this platform', capability: 'a capability is missing' };

const field = (name: string, value: Content): Content => value && markup`<div><dt>${name}</dt><dd>${value}</dd></div>`;

export function introduced({ introduces = [] }: Referent): Content {
  return introduces.map(({ text }) => markup`<pre class="introduced">${text}</pre>`);
}

/** A word diff of the subject and of the block, for each that changed. */
function referentDiff(before: Referent, after: Referent): Content {
  return referentChanges(before, after).map(({ what, diff }) => {
    const parts = diff.map(({ text, change }) =>
      change === 'added' ? markup`<ins>${text}</ins>` : change ? markup`<del>${text}</del>` : text,
    );
    return markup`<pre class="introduced">${what === 'subject' && 'Subject: '}${parts}</pre>`;
  });
}

const CASES_SHOWN = 20;

/** What the reports say of a test. Each message stands once, under its case and the runs that gave it. */
function reported({ runs }: CitedTest, withLabels: boolean): Content {
  if (!runs || Object.values(runs).every(({ message, cases }) => !message && !cases?.length)) return undefined;
  const said = Object.entries(runs).flatMap(([label, { outcome, message, cases = [] }]) => {
    // A run's own message often repeats that of its first failing case.
    const isOwn = message && !cases.some((one) => message.endsWith(one.message ?? one.name));
    return [...(isOwn ? [{ name: '', outcome, message }] : []), ...cases.slice(0, CASES_SHOWN)].map((one) => ({
      ...one,
      label,
    }));
  });
  const items = [...groupBy(said, ({ name, message }) => JSON.stringify([name, message])).values()].map((same) => {
    const { name, message } = same[0] ?? {};
    const where = same.map(
      ({ label, outcome }) => markup`<span class="run">${withLabels && `${label} `}${outcomeBadge(outcome)}</span>`,
    );
    return markup`<li>${(name || withLabels) && markup`<span class="test-meta">${name && markup`<code>${name}</code>`}${where}</span>`}${message && markup`<pre class="message">${message}</pre>`}</li>`;
  });
  for (const [label, { cases = [] }] of Object.entries(runs)) {
    if (cases.length > CASES_SHOWN)
      items.push(markup`<li>And ${cases.length - CASES_SHOWN} more${withLabels && ` in ${label}`}.</li>`);
  }
  return items.length > 0 && markup`<ul class="cases" aria-label="What the reports say">${items}</ul>`;
}

export function testEvidence(test: CitedTest, { runs, filesUrl }: SiteInfo, withFile = true): Markup {
  const caveat = caveatOf(test);
  const start = referenceStart(test.file ?? '');
  const inFile = test.file !== undefined && test.ref.startsWith(start);
  const title = (inFile ? test.ref.slice(start.length) : test.ref).replaceAll(SEPARATOR, ' › ');
  const outcomes =
    test.runs &&
    Object.entries(test.runs).map(([label, { outcome, skippedFor }]) => {
      return markup`<span class="run">${runs.length > 1 && `${label} `}${outcomeBadge(outcome)}${skippedFor && ` ${SKIPS[skippedFor]}`}</span>`;
    });
  const controls =
    test.controls &&
    Object.entries(test.controls).map(
      ([label, response]) =>
        markup`<span>control${label !== DEFAULT_LABEL && ` ${label}`}: ${RESPONSE_LABELS[response]}</span>`,
    );
  return markup`<span class="test-name">${title}</span><span class="test-meta">${outcomes}${controls}${caveat && badge('failed', caveat)}${
    inFile &&
    markup`<span class="path">${sourceLink(filesUrl, test, withFile ? `${test.file}:${test.line}` : `line ${test.line}`)}</span>`
  }</span>${reported(test, runs.length > 1)}`;
}

/** The findings that the list of tests does not already show. */
function findingsOf({ findings }: Row): Content {
  if (findings.length === 0) return undefined;
  const shown = findings.filter(
    ({ code, message }) => message && !/^(?:test-failed|test-not-run|flaky-test)$/.test(code),
  );
  const known = findings.some(({ code, accepted }) => accepted && code === 'test-failed');
  const items = shown.map(
    ({ code, message = '', messageParts, remedy = '', accepted }) =>
      markup`<li><code>${code}</code> ${messageOf({ message, messageParts })} <span class="quiet">${accepted ? 'The baseline accepts it.' : prose(remedy)}</span></li>`,
  );
  if (known) items.push(markup`<li>A known failure: the baseline accepts it.</li>`);
  return items.length > 0 && markup`<ul>${items}</ul>`;
}

function stubOf({ id, status, awaitsReview }: Row): Content {
  if (status !== 'unmapped' || awaitsReview) return undefined;
  return markup`<div class="stub"><code>'${id}': { tests: ['file > group > name'] },</code><button type="button" class="copy needs-script">Copy</button></div>`;
}

/** The sentence in the site of one revision: on its page, or without the full text, its row. */
export function hrefIn(revision: string | undefined, row: Row, { parts, root }: SiteInfo): string | undefined {
  if (revision === undefined) return undefined;
  const part = parts?.find((one) => one.spec === row.spec && one.revision === revision);
  const page = row.pages?.[revision] ?? row.byRevision?.[revision]?.page;
  if (!part || page === undefined) return undefined;
  return root + part.folder + (part.isAnnotated ? hrefOf(specPageFile(row.spec, page), row.id) : permalink(row.id));
}

/** Where the sentence can be read in its place: in the site if it has the text, and else at the spec's own. */
export function sentenceHref(row: Row, siteInfo: SiteInfo): string | undefined {
  const { id, spec, page, url, shownIn = row.revisions?.at(-1) } = row;
  const { annotated, parts, root } = siteInfo;
  const part = shownIn !== undefined && parts?.find((one) => one.spec === spec && one.revision === shownIn);
  if (part) return part.isAnnotated ? hrefIn(shownIn, row, siteInfo) : webAddress(url);
  return annotated.includes(spec) ? root + hrefOf(specPageFile(spec, page), id) : webAddress(url);
}

function revisionsOf(row: Row, siteInfo: SiteInfo): Content {
  const links = row.revisions?.map((name) => {
    const href = hrefIn(name, row, siteInfo);
    return href ? markup`<a href="${href}">${name}</a>` : markup`<span>${name}</span>`;
  });
  return links && markup`<span class="links">${links}</span>`;
}

/** All that is known of a requirement besides its text. */
export function evidence(row: Row, siteInfo: SiteInfo): Markup {
  const { id, context, section, parties, reason, note, issue, sameAs, anyOf, origin, mappedAt, tests } = row;
  const { root, filesUrl } = siteInfo;
  const url = webAddress(row.url);
  const issueUrl = webAddress(issue);
  return markup`<dl class="evidence">${[
    field('Number', row.number),
    field('Introduces', row.introduces && introduced(row)),
    field('Subject', row.subject && prose(row.subject)),
    field('Changed', row.mappedFor && referentDiff(row.mappedFor, row)),
    field('Context', context && prose(context)),
    field('Section', section.join(' › ')),
    field('Revisions', revisionsOf(row, siteInfo)),
    field('Binds', parties.join(', ')),
    field('Guide', row.facts && describeFacts(row.facts).join(' · ')),
    field('Reason', reason && prose(reason)),
    field('Note', note && prose(note)),
    field('Issue', issueUrl ? markup`<a href="${issueUrl}">${issue}</a>` : issue),
    field('Same as', sameAs && markup`<a href="${root}${permalink(sameAs)}">${sameAs}</a>`),
    field('One of', anyOf && markup`<a href="${root}${rowsHref({ q: [anyOf] })}">several alternatives</a>`),
    field('Cells', row.cells?.length ? cellGrid(row.cells, row.shownIn) : undefined),
    field(
      'Tests',
      tests.length > 0 &&
        markup`<ul class="tests">${tests.map((test) => markup`<li>${testEvidence(test, siteInfo)}</li>`)}</ul>`,
    ),
    field(
      'Code',
      row.code &&
        markup`<ul class="tests">${row.code.map((at) => markup`<li><span class="path">${sourceLink(filesUrl, at, `${at.file}:${at.line}`)}</span></li>`)}</ul>`,
    ),
    field('Findings', findingsOf(row)),
    field('Mapped by', origin && sourceLink(filesUrl, mappedAt ?? {}, ORIGINS[origin])),
    field('To map it', stubOf(row)),
    field(
      'Links',
      markup`<span class="links"><a href="${root}${permalink(id)}">Permalink</a>${url && markup`<a href="${url}">Original text</a>`}</span>`,
    ),
  ]}</dl>`;
}
