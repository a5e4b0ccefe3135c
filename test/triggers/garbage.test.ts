import { expect, it } from 'vitest';
import { builtCore } from '../support/built.js';

const run = builtCore();

it('steady ticks with trigger calls, and 2D queries, leave no garbage', () => {
  const { bytes, calls } = run(new URL('garbage.mjs', import.meta.url));
  expect(Math.min(calls.enters, calls.exits)).toBeGreaterThan(10_000);
  for (const name of ['3D tick', '2D tick', 'cut path', 'crowded tick', '2D query'])
    expect.soft(bytes[name], `bytes per ${name}`).toBeLessThan(1);
});
