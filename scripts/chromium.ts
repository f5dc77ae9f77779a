import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The system's browser, for the browser tests and the screenshot. Playwright downloads none. */
export function findChromium(): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const found =
    process.env.CHROMIUM ??
    ['google-chrome', 'chromium', 'chromium-browser', 'chrome.exe']
      .flatMap((name) => folders.map((folder) => join(folder, name)))
      .find((path) => existsSync(path));
  if (!found) throw new Error('This needs chromium on PATH, or its path in CHROMIUM.');
  return found;
}
