import { copyId, destroyCopy } from 'portalcast/level';
import { expect, test } from 'vitest';
import { build, doorway, load, refusal } from './fixtures.js';

const bank = (...others) => ({
  version: 1,
  scopes: [{ id: 'street' }, { id: 'vault', template: true }, ...others],
  portals: [doorway('door', 'street', [{ far: { scope: 'vault' } }])],
});

test('parties that print alike get a room each', async () => {
  const world = await build(bank());
  const parties = [1, '1', '"1"'];
  const rooms = parties.map((party) => world.portal('door').open(party).far.scope);
  expect(new Set(rooms).size).toBe(3);
  expect(rooms.map(({ id }) => id)).toEqual(parties.map((party) => copyId('vault', party)));
  destroyCopy(world, 'vault', '1');
  expect(rooms.map(({ destroyed }) => destroyed)).toEqual([false, true, false]);
});

test('no scope can have the id of a copy for a party with an @ in its name', async () => {
  expect(await refusal(load(bank({ id: copyId('vault', 'ada@home') })))).toMatchObject([{ code: 'duplicate' }]);
});
