import { memoryBus } from 'portalcast/cluster';
import { expect, it } from 'vitest';
import { range, vec } from '../support/math.js';
import { startForTest, townLevel } from './town.js';

it.each([0, 100])("finds the level's first of a name, with %i more of it in another scope", async (others) => {
  const spawns = (count) => range(count).map((x) => ({ name: 'spawn', position: vec(x) }));
  const level = await townLevel({ street: spawns(others), hall: spawns(20) });
  const { world } = await startForTest('a', ['street', 'hall'], level, memoryBus());
  expect(world.scope('hall').find('spawn').position.x).toBe(0);
});
