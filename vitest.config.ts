import { defineConfig } from 'vitest/config';

const testTimeout = 60_000;

export default defineConfig({
  test: {
    projects: [
      {
        test: { name: 'unit', include: ['test/**/*.test.ts'], exclude: ['test/{fixtures,corpus}/**'], testTimeout },
      },
      { test: { name: 'corpus', include: ['test/corpus/**/*.test.ts'], testTimeout } },
    ],
  },
});
