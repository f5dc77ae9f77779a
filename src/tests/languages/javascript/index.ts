import type { Language } from '../language.js';
import { listDeclarations } from './declarations.js';
import { readScopes } from './read-scopes.js';

/** The grammar takes the type argument of a tagged table for a comparison. */
const TABLE_TYPE = /(?<=\.(?:each|for))<[^`()]{1,1000}>(?=`)/g;

/** JavaScript and TypeScript: Vitest, Jest, node:test, Mocha and Playwright. */
export const javascript: Language = {
  name: 'javascript',
  grammars: {
    '.js': 'javascript',
    '.mjs': 'javascript',
    '.cjs': 'javascript',
    '.jsx': 'javascript',
    '.ts': 'typescript',
    '.mts': 'typescript',
    '.cts': 'typescript',
    '.tsx': 'tsx',
  },
  usualPlaces: /(^|\/)(tests?|__tests__|specs?|e2e)\/|(^|[/._-])(test|spec|e2e|cy)\.\w+$|(^|\/)test-[^/]*$/,
  prepare: (text) => text.replace(TABLE_TYPE, (type) => type.replace(/[^\n]/g, ' ')),
  declarations: (root, source) => listDeclarations(readScopes(root, source), source.text),
};
