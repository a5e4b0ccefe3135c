import { availableParallelism } from 'node:os';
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
  test: {
    include: ['test/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Many suites wait for leases and other processes, so even a small machine has room for two.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    // Loading the source anew for each file takes longer than most files' tests.
    isolate: false,
    globalSetup: ['test/support/name-skipped-suites.ts', 'test/support/share-build.ts'],
  },
});
