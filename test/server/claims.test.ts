// An owner keeps an entity for the client that it has found it for, who may then never come.
import { memoryBus } from 'portalcast/cluster';
import { RapierPhysics } from 'portalcast/rapier';
import { expect, it } from 'vitest';
import { at, join, serve } from '../client/support.js';
import { solid, startForTest, townLevel } from '../cluster/town.js';
import { glb, load } from '../level/fixtures.js';
import { RAPIER } from '../rapier/scenes.js';
import { sphere } from '../support/shapes.js';
import { inTime, newGame, pass, useFakeTime } from './restless.js';

async function playerAndSpectator() {
  const game = await newGame();
  const gateway = await game.start('gateway', []);
  const client = await inTime(join(gateway.server, { credentials: game.player.id }));
  await inTime(join(gateway.server));
  return { ...game, gateway, client, spectator: gateway.server.clients[1] };
}

it('keeps nothing for an assignment that a later one has overruled', async () => {
  const { a, player, heard, client, spectator } = await playerAndSpectator();
  spectator.assign({ entity: player.id });
  spectator.assign({ scope: 'hall' });
  await pass(5);
  client.close();
  await pass(5);
  a.teleport(player, 'cellar');
  await pass(5);
  expect(heard).toEqual(['a: player left']);
});

it("sends a 'leave' that waits along with its entity, and gives it that if nobody comes", async () => {
  const { a, b, player, heard, gateway, client, spectator } = await playerAndSpectator();
  const [{ id }, left] = [gateway.server.clients[0], []];
  for (const { server } of [a, b]) server.on('leave', (client, reason) => left.push([client.id, reason]));
  gateway.inbox.hold();
  spectator.assign({ entity: player.id });
  spectator.assign({ scope: 'hall' });
  gateway.server.clients[0].drop('idle');
  await pass(2);
  a.teleport(player, 'cellar');
  await pass(5);
  expect(heard).toEqual([]);
  gateway.inbox.release();
  await pass(5);
  b.teleport(player, 'street');
  await pass(5);
  expect([heard, left, client.state]).toEqual([['b: player left'], [[id, 'idle']], 'closed']);
});

it("gives the entity to only the last 'leave', if the player who comes back hangs up before being let in", async () => {
  const { a, player, heard, client, start } = await playerAndSpectator();
  const other = await start('other', []);
  a.server.on('leave', ({ entity }) => entity?.destroy());
  other.server.on('join', (served) => served.drop());
  other.inbox.hold();
  const joining = join(other.server, { credentials: player.id, reconnect: false }).catch(() => {});
  await pass(1);
  client.close();
  await pass(1);
  other.inbox.release();
  await inTime(joining);
  expect(heard).toEqual(['a: undefined left', 'a: player left']);
});

/** Starts and stops a street whose statue is found for a client, and whose gateway never hears so. */
async function claimInVain(seconds) {
  const bus = memoryBus();
  const levelWith = (x) => townLevel({ street: [solid('statue', at(x), sphere(1))] });
  const [level, edited] = [await levelWith(1), await levelWith(2)];
  useFakeTime();
  const start = (id, scopes, level, bus, options) => inTime(startForTest(id, scopes, level, bus, options));
  const a = await start('a', ['street'], level, bus);
  const { id } = a.world.scope('street').find('statue');
  const deaf = { ...bus, messages: { ...bus.messages, subscribe: () => () => {} } };
  const gateway = await start('gateway', [], level, deaf);
  await pass(20 * 60);
  const server = serve(gateway, { admit: () => ({ entity: id }), onError() {} });
  await expect(inTime(join(server))).rejects.toThrow('not admitted');
  await pass(seconds * 60);
  await inTime(Promise.all([a.stop(), gateway.stop()]));
  return { id, restart: (options) => start('a', ['street'], edited, bus, options) };
}

it('leaves no mark on an entity of the level, which so follows a later edit', async () => {
  const { id, restart } = await claimInVain(11);
  const a = await restart();
  const { x } = a.entity(id).position;
  await inTime(a.stop());
  expect(x).toBe(2);
});

it('keeps nothing after a restart at another tick rate, where ticks count anew', async () => {
  const { id, restart } = await claimInVain(0);
  const a = await restart({ tickRate: 30 });
  const left = [];
  const server = serve(a, { admit: () => ({ entity: id }) });
  server.on('leave', ({ entity }) => left.push(entity?.name));
  (await inTime(join(server))).close();
  await pass(11 * 60);
  const leftInTime = [...left];
  await inTime(a.stop());
  expect(leftInTime).toEqual(['statue']);
});

it('shows no client the id of another', async () => {
  const { a, player, client, gateway, spectator } = await playerAndSpectator();
  spectator.assign({ entity: player.id });
  await pass(5);
  a.teleport(player, 'hall');
  await pass(30);
  const received = Buffer.concat(client.wire.received);
  expect([received.includes('player'), gateway.server.clients.some(({ id }) => received.includes(id))]).toEqual([
    true,
    false,
  ]);
});

/** The player's client has left, and its 'leave' waits for a spectator whose gateway has yet to hear that it was found. */
async function waitingLeave(options?) {
  const game = await newGame(options);
  const gateway = await game.start('gateway', []);
  await inTime(join(gateway.server, { credentials: game.player.id }));
  await inTime(join(gateway.server));
  const [first, spectator] = gateway.server.clients;
  gateway.inbox.hold();
  spectator.assign({ entity: game.player.id });
  first.drop();
  await pass(2);
  return { ...game, gateway };
}

it('keeps an entity for its new client through a long stall of its owner', async () => {
  const { a, player, heard, gateway } = await waitingLeave({ leaseMs: 1000 });
  a.server.on('leave', ({ entity }) => entity?.destroy());
  a.line.cut();
  gateway.inbox.release();
  await pass(15 * 60);
  a.line.mend();
  await pass(3 * 60);
  expect([heard, player.destroyed]).toEqual([['a: undefined left'], false]);
});

it('keeps an entity for its new client while its scope has no owner', async () => {
  const { a, heard, gateway, start } = await waitingLeave({ leaseMs: 1000, checkpointMs: 50, onError() {} });
  await pass(10);
  a.line.cut();
  gateway.inbox.release();
  await pass(15 * 60);
  gateway.line.cut();
  await start('standby', ['street']);
  gateway.line.mend();
  await pass(3 * 60);
  const early = [...heard];
  a.line.mend();
  expect(early).toEqual(['standby: undefined left']);
});

it.each([0, 15])('lets an entity of the level follow an edit, %i s after its client has left', async (seconds) => {
  const bus = memoryBus();
  const levels = await Promise.all([1, 2, 3].map((x) => townLevel({ street: [solid('statue', at(x), sphere(1))] })));
  useFakeTime();
  const [places, left] = [[], []];
  for (const level of levels) {
    const a = await inTime(startForTest('a', ['street'], level, bus));
    const entity = a.world.scope('street').find('statue');
    const server = serve(a, { admit: () => ({ entity }) });
    server.on('leave', ({ entity }) => left.push(entity?.name));
    places.push(entity.position.x);
    (await inTime(join(server))).close();
    await pass(1 + seconds * 60);
    await inTime(server.close().then(() => a.stop()));
  }
  expect([places, left]).toEqual([
    [1, 2, 3],
    ['statue', 'statue', 'statue'],
  ]);
});

it.each([
  ['kinematic', 'dynamic', 'no client'],
  ['kinematic', 'dynamic', 'a client'],
  ['dynamic', 'kinematic', 'a client'],
])('lets a %s body of the level follow an edit that makes it %s, after it has had %s', async (before, after, had) => {
  const levelWith = (type, x) => {
    const extensions = { OMI_physics_body: { motion: { type }, collider: { shape: 0 } } };
    const lift = { name: 'lift', translation: [x, 0, 0], extensions };
    return load(glb([lift], { extensions: { OMI_physics_shape: { shapes: [{ type: 'box' }] } } }));
  };
  const [bus, level, edited] = [memoryBus(), await levelWith(before, 1), await levelWith(after, 2)];
  useFakeTime();
  const first = await inTime(startForTest('a', ['main'], level, bus));
  const server = serve(first, { admit: () => ({ entity: first.world.scope('main').find('lift') }) });
  if (had === 'a client') await inTime(join(server, { reconnect: false }));
  await inTime(server.close().then(() => first.stop()));

  const second = await inTime(startForTest('a', ['main'], edited, bus));
  const physics = new RapierPhysics(second.world, RAPIER);
  second.on('tick', () => physics.step());
  await pass(10);
  const { x, y } = second.world.scope('main').find('lift').position;
  await inTime(second.stop());
  expect([x, y < 0]).toEqual([2, after === 'dynamic']);
});

it("makes up for the 'leave' of a client of an untouched entity, if its gateway has died and its owner then stops", async () => {
  const { b, heard, start } = await newGame();
  const [gateway] = [await start('gateway', []), await start('standby', ['hall'])];
  await inTime(join(gateway.server, { credentials: b.world.scope('hall').find('gong').id }));
  gateway.line.cut();
  await inTime(b.stop());
  await pass(13 * 60);
  const inSilence = [...heard];
  gateway.line.mend();
  expect(inSilence).toEqual(['standby: gong left']);
});

it.each([
  ['its owner, before the entity comes', 'b', false],
  ['another worker, before the entity comes', 'gateway', false],
  ['its owner, as the entity comes', 'b', true],
])("fires a 'leave' that waits once, if it is sent to a scope that is destroyed by %s", async (_, id, comes) => {
  const game = await waitingLeave();
  const { a, b, player, heard } = game;
  const destroy = () => game[id].world.scope('cellar').destroy();
  a.appends.hold();
  a.teleport(player, 'cellar');
  await pass(2);
  if (comes) b.on('arrived', destroy);
  else destroy();
  await pass(5);
  a.appends.release();
  await pass(15 * 60);
  expect([heard, game.gateway.server.errors.splice(0).length]).toEqual([['b: undefined left'], 1]);
});

it("leaves a 'leave' that waits to the standby, if the destruction of its entity's next scope is undone", async () => {
  const { a, b, player, heard, gateway, start } = await waitingLeave({ leaseMs: 1000, onError() {} });
  await start('standby', ['hall', 'cellar', 'attic']);
  b.line.cut();
  b.world.scope('cellar').destroy();
  a.teleport(player, 'cellar');
  await pass(3 * 60);
  b.line.mend();
  await pass(15 * 60);
  expect([heard, gateway.server.errors.splice(0).length]).toEqual([['standby: player left'], 1]);
});
