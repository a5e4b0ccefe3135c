import { expect, it } from 'vitest';
import { runBundled } from '../../support/built.js';

it('a damaged level either builds or is refused with a LevelError, within caps on time and memory', () => {
  const { outcomes, faults } = runBundled(new URL('main.ts', import.meta.url), ['--count', '300']);
  expect(faults).toEqual([]);
  for (const outcome of ['built', 'damaged-file', 'invalid-value', 'unknown-key'])
    expect(outcomes[outcome], outcome).toBeGreaterThan(5);
});
