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

it('finds the oldest of a name after a resumption too', async () => {
  const [bus, level] = [memoryBus(), await townLevel()];
  const a = await startForTest('a', ['street'], level, bus);
  const street = a.world.scope('street');
  const parent = street.createEntity();
  street.createEntity({ name: 'spawn', data: 'first', parent });
  street.createEntity({ name: 'spawn', data: 'second' });
  await a.stop();
  const b = await startForTest('b', ['street'], level, bus);
  expect(b.world.scope('street').find('spawn').data).toBe('first');
});
