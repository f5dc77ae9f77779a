import { AxeBuilder } from '@axe-core/playwright';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { listen } from '../../src/report/site/serve/server.js';
import { CLOSES, wireProject } from '../report/wire-project.js';
import { serving } from '../site/serving.js';
import { rowIds, siteInBrowser, soon } from './browser.js';
import { everyStatus } from './every-status.js';

const site = siteInBrowser(everyStatus);
const PHONE = { viewport: { width: 390, height: 800 } };
const TYPES = { html: 'text/html', css: 'text/css', js: 'text/javascript', svg: 'image/svg+xml' };

/** What `look` finds on each kind of page, with all folds open and then with evidence shown. */
async function onEachPage(options, look) {
  const page = await site.open('index.html', options);
  const found = [];
  const chosen = [`matrix.html#${site.ids.close}`, `spec/wire/frames.html#${site.ids.close}`];
  for (const address of [
    'index.html',
    'spec.html',
    'spec/wire/limits.html',
    'tests.html',
    'changes.html',
    'grade.html',
    'docs/guide.html',
    ...chosen,
  ]) {
    await page.goto(site.url + address);
    await page.evaluate(() => document.querySelectorAll('main details').forEach((fold) => (fold.open = true)));
    found.push(...(await look(page)).map((fault) => `${address}: ${fault}`));
  }
  return found;
}

test.each([
  ['light on a desktop', {}],
  ['dark on a phone', { colorScheme: 'dark', ...PHONE }],
])('axe finds no violation on any kind of page: %s', { timeout: 180_000 }, async (_, options) => {
  const found = await onEachPage(options, async (page) => {
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ preload: false }).analyze();
    return violations.flatMap(({ id, nodes }) =>
      nodes.map(({ target, any }) => `${id} ${target} ${any[0]?.message ?? ''}`),
    );
  });
  expect(found).toEqual([]);
});

test.each([true, false])('no page scrolls sideways at 390 px, with JavaScript %s', async (javaScriptEnabled) => {
  const found = await onEachPage({ ...PHONE, javaScriptEnabled }, async (page) =>
    [await page.evaluate(() => document.documentElement.scrollWidth)].filter((width) => width > 390),
  );
  expect(found).toEqual([]);
});

test('it follows the choice of light or dark', async () => {
  const page = await site.open('index.html');
  const red = () => page.evaluate(() => Number(/[\d.]+/.exec(getComputedStyle(document.body).backgroundColor)[0]));
  expect(await red()).toBeGreaterThan(200);
  await page.emulateMedia({ colorScheme: 'dark' });
  await soon(red).toBeLessThan(60);
});

test('without JavaScript, a mark leads to its row, which opens', async () => {
  const page = await site.open('spec/wire/frames.html', { javaScriptEnabled: false });
  await page.click(`#${site.ids.close} .marker`);
  await page.click('tr:target summary');
  expect(await page.innerText('tr:target')).toContain('Still open');
  expect([await rowIds(page), await page.isVisible('.search')]).toEqual([Object.values(site.ids), false]);
});

test('print has the rows, and no controls', async () => {
  const page = await site.open('matrix.html');
  await page.emulateMedia({ media: 'print' });
  expect(await page.locator('.matrix tbody tr:visible').count()).toBe(Object.keys(site.ids).length);
  expect(await page.locator('input:visible, select:visible, nav:visible').count()).toBe(0);
});

test('it works under a sub-path, and no request leaves it', async () => {
  const server = createServer(({ url }, response) => {
    const file = url.replace('/deep/path/', 'matrix-site/').replace(/\?.*/, '');
    response.setHeader('Content-Type', TYPES[file.split('.').at(-1)]).end(site.read(file));
  });
  onTestFinished(() => void server.close());
  const page = await site.open('spec/wire/frames.html', { base: `${await listen(server, 0)}deep/path/` });
  await page.click('.prose a:text("the limits")');
  await page.click('.state-count.is-gap');
  await soon(() => rowIds(page)).toEqual([site.ids.log]);
});

test('a served page reloads on a change, on a fault, and when that is fixed', async () => {
  const box = await wireProject();
  const page = await site.open(`matrix.html#${box.ids[0]}`, { base: (await serving(box)).url });
  for (const [entry, text] of [
    [{ status: 'gap', reason: 'Later on' }, 'Later on'],
    [undefined, 'cannot be built'],
    [{ tests: [CLOSES] }, 'closes the stream'],
  ]) {
    if (entry) box.map(entry);
    else box.write({ 'requirements/wire.mapping.json5': '{' });
    await soon(() => page.innerText('main')).toContain(text);
  }
});
