import type { AstroGlobal, SSRManifest, SSRResult } from 'astro';

/**
 * What Astro keeps while it renders one page. Its own `App` would make this from a `Request`, but that loads Node's
 * whole HTTP client, and a router, cookies and sessions that no page here has. So a page may use only `Astro.props`,
 * `Astro.locals` and slots.
 */
export function renderingState({ compressHTML }: SSRManifest, locals: App.Locals): SSRResult {
  const state: Partial<SSRResult> = {
    compressHTML,
    createAstro: (_site, props) => ({ props, locals }) as AstroGlobal,
    clientDirectives: new Map(),
    componentMetadata: new Map(),
    links: new Set(),
    scripts: new Set(),
    styles: new Set(),
    _metadata: {
      extraHead: [],
      extraScriptHashes: [],
      extraStyleHashes: [],
      hasDirectives: new Set(),
      hasHydrationScript: false,
      hasRenderedHead: false,
      hasRenderedServerIslandRuntime: false,
      headInTree: false,
      propagators: new Set(),
      renderedScripts: new Set(),
      rendererSpecificHydrationScripts: new Set(),
    },
  };
  return state as SSRResult;
}
