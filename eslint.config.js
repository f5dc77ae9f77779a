import js from '@eslint/js';
import astro from 'eslint-plugin-astro';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

/** The folders of `src/`, each free to import only those before it. */
const LAYERS =
  'model files project pin changes extract tests mapping results check attest grade report search upkeep mcp cli'.split(
    ' ',
  );

const importDirection = LAYERS.slice(0, -1).map((layer, index) => ({
  files: [`src/${layer}/**/*.ts`],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            regex: `^(\\.\\./)+(${LAYERS.slice(index + 1).join('|')})/`,
            message: `Imports point toward the data types: ${LAYERS.join(' < ')}.`,
          },
        ],
      },
    ],
  },
}));

export default defineConfig(
  { ignores: ['**/dist/', '**/.astro/', '**/.spec-matrix/', '**/matrix-site/', 'test/fixtures/'] },
  js.configs.recommended,
  ts.configs.recommended,
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] } },
  {
    files: ['{src,scripts,bench,site}/**/*.ts'],
    ignores: ['**/*.astro/*.ts'],
    extends: [ts.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  astro.configs.recommended,
  // Text from specs, tests and reports stays text. Markup.astro alone passes on what `toMarkup` has escaped.
  {
    files: ['site/**/*.astro'],
    ignores: ['site/components/Markup.astro'],
    rules: { 'astro/no-set-html-directive': 'error' },
  },
  importDirection,
);
