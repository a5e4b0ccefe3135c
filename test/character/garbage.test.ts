import { expect, it } from 'vitest';
import { builtCore } from '../support/built.js';

const run = builtCore();

it('warm moves leave no garbage: on steps, slopes and walls, in the air, through doors and out of floors', () => {
  const { bytes, counts } = run(new URL('garbage.mjs', import.meta.url));
  for (const [name, count] of Object.entries(counts)) expect(count, name).toBeGreaterThan(100);
  expect(bytes, 'bytes per move').toBeLessThan(1);
});
