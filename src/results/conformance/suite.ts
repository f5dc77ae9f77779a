import type { OutsideSuite } from '../outside-suite.js';
import { lookUp } from './look-up.js';
import { SUITE, testOf } from './reference.js';
import { shippedFiles } from './settings.js';
import { storedReferences } from './stored-list.js';

/** The official MCP conformance suite, `@modelcontextprotocol/conformance`. */
export const conformance: OutsideSuite = {
  name: SUITE,
  references: storedReferences,
  testOf,
  lookUp,
  isConfigured: ({ config }) => config.conformance !== undefined,
  shipped: shippedFiles,
  inspect: async (project) => (await import('./inspect.js')).inspect(project),
  reader: async () => ({
    take: (await import('./folders.js')).takeFolders,
    judge: (await import('./evidence.js')).judgeReports,
  }),
};
