import { defineConfig } from 'vitest/config';

/** These checks meet the built package as its users do, so its names have no aliases here. */
export default defineConfig({
  test: {
    include: ['test/{package,docs}/*.check.ts'],
    testTimeout: 300_000,
    hookTimeout: 300_000,
    maxConcurrency: 3,
    globalSetup: 'test/support/name-skipped-suites.ts',
  },
});
