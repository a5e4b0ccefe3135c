import { expect, it } from 'vitest';
import { builtCore } from '../support/built.js';

const run = builtCore();

it('queries on a worker and on a client leave no garbage, through bands and past their ends', () => {
  const { bytes, counts } = run(new URL('garbage.mjs', import.meta.url));
  expect(counts.ghosts).toBeGreaterThan(1000);
  expect(counts.truncated).toBeGreaterThan(1000);
  for (const name of ['worker', 'client']) expect.soft(bytes[name], `bytes per query on a ${name}`).toBeLessThan(1);
});
