/// <reference types="astro/client" />
import type { SiteLocals } from '../src/report/site/locals.js';

declare global {
  namespace App {
    interface Locals extends SiteLocals {
      /** Gives a mark to render, which this markup replaces once Astro is done with the page. */
      hold: (markup: string) => string;
    }
  }
}
