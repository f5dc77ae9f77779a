import { toMarkup } from '../../../src/report/site/html.js';
import { evidence } from '../../../src/report/site/view/evidence.js';
import type { MatrixData, Row } from '../../../src/report/site/view/row.js';
import { tableRow } from '../../../src/report/site/view/table-row.js';
import { closest, find, shortcut } from '../dom.js';

const BATCH = 60;
/** Up to this many rows come unasked, so that the browser's own search finds them. The rest come on scrolling. */
const FILLED = 900;
const PAUSE_MILLISECONDS = 120;

export interface Table {
  show: (rows: Row[]) => void;
  /** Opens a row and scrolls to it. False if it is not among those shown. */
  reveal: (id: string) => boolean;
}

/** Draws the rows a batch at a time, so that a key press never waits for thousands. */
export function createTable({ rows: all, surround }: MatrixData): Table {
  const [body, more] = [find<HTMLTableSectionElement>('.matrix tbody'), find('.show-more')];
  const byId = new Map(all.map((row) => [row.id, row]));
  let rows: Row[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;

  function drawUpTo(count: number): void {
    const next = rows.slice(body.rows.length, count);
    body.insertAdjacentHTML('beforeend', toMarkup(next.map((row) => tableRow(row, surround, false))));
    more.hidden = body.rows.length >= rows.length;
    clearTimeout(timer);
    if (body.rows.length < Math.min(FILLED, rows.length))
      timer = setTimeout(() => drawUpTo(body.rows.length + BATCH * 2), PAUSE_MILLISECONDS);
  }
  const drawMore = (): void => drawUpTo(body.rows.length + BATCH * 2);

  function addEvidence(details: HTMLElement | null): void {
    const row = byId.get(details?.closest('tr')?.id ?? '');
    if (row && details?.children.length === 1) details.insertAdjacentHTML('beforeend', evidence(row, surround).markup);
  }

  more.addEventListener('click', drawMore);
  new IntersectionObserver((seen) => seen.some(({ isIntersecting }) => isIntersecting) && drawMore(), {
    rootMargin: '1200px',
  }).observe(more);
  addEventListener('beforeprint', () => drawUpTo(rows.length));
  for (const type of ['click', 'toggle'])
    body.addEventListener(type, (event) => addEvidence(closest(event, 'details')), true);
  addEventListener('keydown', (event) => {
    const current = closest<HTMLTableRowElement>(event, '.matrix tbody tr');
    const key = closest(event, '.search') && event.key === 'ArrowDown' ? 'j' : shortcut(event);
    const by =
      key === 'j' || (current && key === 'ArrowDown') ? 1 : key === 'k' || (current && key === 'ArrowUp') ? -1 : 0;
    if (by === 0) return;
    event.preventDefault();
    const index = current ? current.sectionRowIndex + by : 0;
    if (index >= body.rows.length) drawMore();
    body.rows[index]?.querySelector('summary')?.focus();
  });

  return {
    show(selected) {
      rows = selected;
      body.replaceChildren();
      drawUpTo(BATCH);
    },
    reveal(id) {
      const index = rows.findIndex((row) => row.id === id);
      if (index === -1) return false;
      drawUpTo(index + BATCH);
      body.querySelector('.is-chosen')?.classList.remove('is-chosen');
      body.rows[index]?.classList.add('is-chosen');
      const details = find<HTMLDetailsElement>('details', body.rows[index]);
      addEvidence(details);
      details.open = true;
      details.scrollIntoView();
      find('summary', details).focus({ preventScroll: true });
      return true;
    },
  };
}
