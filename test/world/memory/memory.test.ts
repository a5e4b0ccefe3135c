import { expect, it } from 'vitest';
import { builtCore } from '../../support/built.js';
import { QUERY_NAMES } from '../../support/queries.js';

const run = builtCore();
const measure = (script) => run(new URL(script, import.meta.url));

it('warm queries and steady ticks leave no garbage', () => {
  const { queries, tick } = measure('garbage.mjs');
  expect(new Set(queries.map(({ name }) => name))).toEqual(new Set(QUERY_NAMES));
  for (const { name, mode, bytes, hits, misses, throughPortals } of queries) {
    const label = `${name}, ${mode}`;
    expect.soft(bytes, `bytes per ${label}`).toBeLessThan(1);
    expect(Math.min(hits, misses), `hits and misses of ${label}`).toBeGreaterThan(0);
    expect(throughPortals > 0, `portals in ${label}`).toBe(mode !== 'plain');
  }
  expect(tick.crossings).toBeGreaterThan(0);
  expect(tick.bytes, 'bytes per tick').toBeLessThan(1);
});

it('a program that mixes all shapes, all queries and many classes of vector leaves no garbage', () => {
  const { bytes, seen } = measure('mixed.mjs');
  for (const [name, count] of Object.entries(seen)) expect(count, name).toBeGreaterThan(100);
  expect(bytes, 'bytes per query or tick').toBeLessThan(1);
});

it('a sliver that is seldom met leaves no garbage', () => {
  const { bytes, onSliver } = measure('slivers.mjs');
  expect(onSliver).toBeGreaterThan(0);
  expect(bytes, 'bytes per query').toBeLessThan(1);
});

it('a dropped world takes its meshes and hulls with it, and a destroyed scope its entities', () => {
  const { mesh, hull, levels, emptied } = measure('dropped.mjs');
  expect.soft(levels.held, 'destroyed levels that are held').toBe(0);
  expect.soft(emptied.bytesPerCollider, 'bytes that a destroyed scope holds per collider').toBeLessThan(8);
  for (const [name, { held, isCollected }] of Object.entries({ mesh, hull })) {
    expect.soft(isCollected, `the world with the ${name} is collected`).toBe(true);
    expect.soft(held, `bytes held of the ${name}`).toBeLessThan(100_000);
  }
});

it('memory goes with what moves, and is flat while things come and go', () => {
  const { growthPerTick, historyPerMove, historyPerRestingProp, historyPerSettledProp } = measure('retained.mjs');
  expect.soft(growthPerTick, 'bytes kept per tick of spawning and destroying').toBeLessThan(8);
  expect.soft(historyPerMove, 'bytes per moved entity per kept tick').toBeLessThanOrEqual(100);
  // Keeping a place in each frame would take 2,000, and runs differ by about 20.
  expect.soft(historyPerSettledProp, 'bytes of history per prop that moved long ago').toBeLessThan(100);
  expect.soft(historyPerRestingProp, 'bytes of history per resting prop').toBeLessThan(8);
});
