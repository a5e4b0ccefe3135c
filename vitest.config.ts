import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = (path) => fileURLToPath(new URL(`src/${path}`, import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^portalcast$/, replacement: source('index.ts') },
      { find: /^portalcast\/(.+)$/, replacement: source('$1/index.ts') },
    ],
  },
  test: { include: ['test/**/*.test.ts'], testTimeout: 120_000, globalSetup: 'test/support/name-skipped-suites.ts' },
});
