import { expect, test } from 'vitest';
import { focusedRow, rowIds, siteInBrowser, soon } from './browser.js';

const [PAGES, EACH, MOST] = [10, 733, 1200];
let ids;

const site = siteInBrowser(async ({ write, run, read }) => {
  write({ 'spec-matrix.json5': { version: 1, specs: { wire: { dir: 'spec' } } } });
  for (let page = 0; page < PAGES; page++) {
    const sentences = Array.from({ length: EACH }, (_, at) => `The server MUST send frame p${page}n${at}.`);
    write({ [`spec/page-${page}.md`]: sentences.join('\n\n') });
  }
  await run('extract');
  await run('site', '--force');
  ids = JSON.parse(read('requirements/wire.json')).requirements.map(({ id }) => id);
});

test('of 7,330 rows a bounded run is drawn, however far one goes', async () => {
  const page = await site.open('matrix.html');
  expect(await page.innerText('.shown')).toBe('7,330 requirements');
  await page
    .locator('.show-more')
    .last()
    .evaluate((button) => {
      for (let clicks = 0; clicks < 12; clicks++) button.click();
    });
  const drawn = await rowIds(page);
  expect(drawn).toEqual(ids.slice(ids.indexOf(drawn[0])).slice(0, MOST));
  await page.fill('.search', 'p9n732');
  expect(await rowIds(page)).toEqual([ids.at(-1)]);
});

test('a permalink to a late row draws only those around it, and scrolling up brings earlier ones', async () => {
  const page = await site.open(`matrix.html#${ids[7000]}`);
  const drawn = await rowIds(page);
  expect([await focusedRow(page), drawn.length <= MOST]).toEqual([ids[7000], true]);
  await page.evaluate(() => scrollTo({ top: 0, behavior: 'instant' }));
  await soon(async () => ids.indexOf((await rowIds(page))[0])).toBeLessThan(ids.indexOf(drawn[0]));
  expect(Math.abs((await page.locator(`#${drawn[0]}`).boundingBox()).y)).toBeLessThan(900);
});

test('printing draws every row of the view, and only until it is done', async () => {
  const page = await site.open('matrix.html?page=page-0&page=page-1');
  const rowsOn = (type) =>
    page.evaluate((name) => (dispatchEvent(new Event(name)), document.querySelectorAll('tbody tr').length), type);
  expect(await rowsOn('beforeprint')).toBe(2 * EACH);
  expect(await rowsOn('afterprint')).toBeLessThanOrEqual(MOST);
});
