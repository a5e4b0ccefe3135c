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

const BALL = { type: 'sphere', radius: 1 };

/** The vault's own crate stands on a plate, which opens the vault's exit and lights a lamp in the yard. */
const withPlate = () => ({
  version: 1,
  scopes: [
    { id: 'street' },
    { id: 'yard', entities: [{ name: 'lamp', active: false }] },
    {
      id: 'vault',
      template: true,
      entities: [
        { body: 'rigid', colliders: [{ shape: BALL }] },
        {
          colliders: [{ shape: BALL, isTrigger: true }],
          trigger: { kind: 'pressurePlate', portal: 'exit', targets: [{ scope: 'yard', name: 'lamp' }] },
        },
      ],
    },
  ],
  portals: [
    doorway('door', 'street', [{ far: { scope: 'vault' } }]),
    doorway('exit', 'vault', [{ far: { scope: 'yard' } }]),
  ],
});

test("a copy's plate opens that party's link for a body with no party", async () => {
  const world = await build(withPlate());
  world.portal('door').open('red');
  world.step();
  expect(world.portal('exit@red').linkFor('red').isOpen).toBe(true);
});

test("a copy's trigger finds a target that has changed scope", async () => {
  const world = await build(withPlate());
  const lamp = world.scope('yard').find('lamp');
  lamp.teleport(lamp.position, undefined, world.scope('street'));
  world.portal('door').open('red');
  world.step();
  expect(lamp.active).toBe(true);
});

test.each([
  ['its target', (yard) => yard.find('lamp').destroy(), 1],
  ['the scope that it leads to', (yard) => yard.destroy(), 0],
])('a copy is made though %s has been destroyed', async (_, destroy, links) => {
  const world = await build(withPlate());
  destroy(world.scope('yard'));
  expect(world.portal('door').open('red').far.scope.id).toBe('vault@red');
  world.step();
  expect(world.portal('exit@red').links).toHaveLength(links);
});

test('a party in a level may be a number', async () => {
  const links = [1, '1'].map((party, x) => ({ party, far: { scope: 'hall', position: { x, y: 0, z: 0 } } }));
  const scopes = [{ id: 'street', entities: [{ name: 'guard', party: 1 }] }, { id: 'hall' }];
  const world = await build({ version: 1, scopes, portals: [doorway('door', 'street', links)] });
  const { party } = world.scope('street').find('guard');
  expect([party, world.portal('door').linkFor(party).far.position.x]).toEqual([1, 0]);
});
