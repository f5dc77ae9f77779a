/// <reference types="astro/client" />
import type { SiteLocals } from '../src/report/site/locals.js';

declare global {
  namespace App {
    // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- Astro's type is extended by merging.
    interface Locals extends SiteLocals {}
  }
}
