import { existsSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { packageFile } from '../src/files/package.js';
import { findChromium } from './chromium.js';

const matrix = packageFile('matrix-site/matrix.html');
if (!existsSync(matrix)) throw new Error('There is no site to take a picture of. Run `npm run site` first.');

const browser = await chromium.launch({ executablePath: findChromium() });
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, colorScheme: 'light' });
  await page.goto(pathToFileURL(matrix).href);
  // One row is open, to show its tests.
  await page.locator('.matrix tbody summary').nth(1).click();
  await page.mouse.move(0, 0);
  writeFileSync(packageFile('docs/images/matrix.png'), await page.screenshot({ animations: 'disabled' }));
} finally {
  await browser.close();
}
