// The game goes on hearing from a client, and hears it leave, whatever becomes of its entity and the workers.
import { memoryBus } from 'portalcast/cluster';
import { describe, expect, it } from 'vitest';
import { addBody, at, join, serve } from '../client/support.js';
import {
  breakable,
  checkpointed,
  eventually,
  holding,
  owns,
  QUICK,
  startForTest,
  ticksPass,
  townLevel,
} from '../cluster/town.js';

const stateOf = ({ entity }) => (entity === null ? 'none' : entity.destroyed ? 'destroyed' : 'live');

/** Each worker serves clients, who get `game.admission`. Its events go to `heard`, and its `line` can be cut. */
async function newGame() {
  const [bus, level, heard] = [memoryBus(), await townLevel(), []];
  const game = { bus, heard, admission: null, start };
  async function start(id, scopes, options = {}) {
    const line = breakable(options.bus ?? bus);
    const worker = await startForTest(id, scopes, level, line.bus, { ...QUICK, ...options });
    const server = serve(worker, { admit: () => game.admission });
    server.on('message', (client, message) => heard.push(`${id}: ${message}, ${stateOf(client)}`));
    server.on('leave', (client) => heard.push(`${id}: left, ${stateOf(client)}`));
    return Object.assign(worker, { server, line });
  }
  return game;
}

async function enter(game, owner, gateway) {
  const player = addBody(owner.world.scope('street'));
  game.admission = { entity: player.id };
  const client = await join(gateway.server, { reconnect: false });
  client.send('hello');
  await eventually(() => expect(game.heard.splice(0)).toEqual([`${owner.id}: hello, live`]));
  return { player, client };
}

async function expectToBeHeard({ heard }, client, where, state) {
  client.send('still here');
  client.close();
  await eventually(() => expect(heard).toEqual([`${where}: still here, ${state}`, `${where}: left, ${state}`]));
}

describe('a client is heard by the next owner', () => {
  const NO_CHECKPOINTS = { checkpointMs: 1e9 };

  it('if its entity was destroyed before that took over', async () => {
    const game = await newGame();
    const [a, b, gateway] = [
      await game.start('a', ['street']),
      await game.start('b', ['street']),
      await game.start('g', []),
    ];
    const { player, client } = await enter(game, a, gateway);
    player.destroy();
    await ticksPass(3, a, gateway);
    await a.stop();
    await owns(b, 'street');
    await expectToBeHeard(game, client, 'b', 'none');
  });

  it('if a crash undid the making of its entity', async () => {
    const game = await newGame();
    const a = await game.start('a', ['street'], NO_CHECKPOINTS);
    const [b, gateway] = [await game.start('b', ['street']), await game.start('g', [])];
    const { client } = await enter(game, a, gateway);
    a.line.cut();
    await owns(b, 'street');
    await expectToBeHeard(game, client, 'b', 'none');
  });

  it('if a crash undid the destruction of its entity', async () => {
    const game = await newGame();
    const first = await game.start('first', ['street']);
    const [a, gateway] = [await game.start('a', ['street'], NO_CHECKPOINTS), await game.start('g', [])];
    const { player, client } = await enter(game, first, gateway);
    await first.stop();
    await owns(a, 'street');
    const b = await game.start('b', ['street']);
    await ticksPass(70, a, gateway);
    a.entity(player.id).destroy();
    await ticksPass(3, a, gateway);
    a.line.cut();
    await owns(b, 'street');
    await expectToBeHeard(game, client, 'b', 'live');
  });

  it('with the resumed entity, if that is the same worker after an outage', async () => {
    const game = await newGame();
    const a = await game.start('a', ['street', 'hall']);
    const [b, gateway] = [await game.start('b', ['hall']), await game.start('g', [])];
    const { player, client } = await enter(game, a, gateway);
    await checkpointed(a);
    a.line.cut();
    await owns(b, 'hall');
    a.line.mend();
    await eventually(() => expect([player.destroyed, a.entity(player.id)?.destroyed]).toEqual([true, false]));
    await ticksPass(3, a, gateway);
    await expectToBeHeard(game, client, 'a', 'live');
  });
});

it("misses a dead worker's clients wherever their entities go next, and no others", async () => {
  const game = await newGame();
  const [a, b] = [await game.start('a', ['street']), await game.start('b', ['hall', 'street'])];
  const [doomed, sound] = [await game.start('g', []), await game.start('h', [])];
  const left = [];
  b.server.on('leave', ({ entity }) => left.push(entity.id));
  const resumed = await enter(game, a, a);
  const handedOver = await enter(game, a, doomed);
  await enter(game, a, sound);
  const reassigned = await enter(game, a, sound);
  doomed.line.cut();
  handedOver.player.moveTo(at(0, 0, 6));
  await checkpointed(a);
  a.line.cut();
  sound.server.clients.at(-1).assign({ scope: 'hall' });
  await eventually(() => expect(left).toHaveLength(2));
  await ticksPass(90, b);
  expect([left.sort(), b.entity(reassigned.player.id)?.destroyed]).toEqual([
    [resumed.player.id, handedOver.player.id].sort(),
    false,
  ]);
});

it('hears a client with its entity, though its handover takes long', async () => {
  const game = await newGame();
  let isSlow = false;
  const slow = holding(game.bus, 'handovers', 'append', () => isSlow);
  const a = await game.start('a', ['street'], { bus: slow.bus, leaseMs: 20_000 });
  const b = await game.start('b', ['hall'], { leaseMs: 20_000 });
  const { player, client } = await enter(game, a, a);
  isSlow = true;
  player.moveTo(at(0, 0, 6));
  await slow.reached();
  const heard = expectToBeHeard(game, client, 'b', 'live');
  await ticksPass(90, b);
  slow.release();
  await heard;
});

it.each(['stays', 'goes on'])('hears no late letter of a client that has left, if its entity %s', async (fate) => {
  const game = await newGame();
  const sent = [];
  const publish = (...letter) => {
    sent.push(letter);
    game.bus.messages.publish(...letter);
  };
  const [a, b] = [await game.start('a', ['street']), await game.start('b', ['hall'])];
  const gateway = await game.start('g', [], { bus: { ...game.bus, messages: { ...game.bus.messages, publish } } });
  const { player, client } = await enter(game, a, gateway);
  const earlier = sent.splice(0);
  await expectToBeHeard(game, client, 'a', 'live');
  if (fate === 'goes on') {
    player.moveTo(at(0, 0, 6));
    await eventually(() => expect(b.entity(player.id)).toBeDefined());
  }
  for (const letter of earlier) game.bus.messages.publish(...letter);
  await ticksPass(3, a, b);
  expect(game.heard).toHaveLength(2);
});

it('misses no client whose own worker destroys its room, and then assigns or drops it', async () => {
  const game = await newGame();
  const [a, b] = [await game.start('a', ['street']), await game.start('b', ['hall'])];
  const [assigned, dropped] = [await enter(game, a, b), await enter(game, a, b)];
  // With no receipt to wait for, the 'leave' sets off before the owner can ask for it.
  await ticksPass(5, a, b);
  b.world.scope('street').destroy();
  b.server.clients[0].assign({ entity: addBody(b.world.scope('hall')) });
  b.server.clients[1].drop();
  await ticksPass(12 * 60, a);
  expect([assigned.client.state, dropped.client.state, game.heard]).toEqual(['connected', 'closed', ['b: left, none']]);
});

it('after an outage that lost their letters, says once of each client that has gone that it left', async () => {
  const game = await newGame();
  const [a, gateway] = [await game.start('a', ['street']), await game.start('g', [])];
  const [dead, reassigned, staying] = [
    await enter(game, a, gateway),
    await enter(game, a, gateway),
    await enter(game, a, gateway),
  ];
  for (const { player } of [dead, staying]) player.destroy();
  await ticksPass(3, a, gateway);
  gateway.line.cut();
  gateway.server.clients[1].assign({ scope: 'hall' });
  for (const { client } of [dead, reassigned]) client.close();
  await ticksPass(4 * 60, a);
  gateway.line.mend();
  await ticksPass(8 * 60, a);
  staying.client.send('back');
  await eventually(() => expect(game.heard).toEqual(['g: left, none', 'a: left, destroyed', 'a: back, destroyed']));
});

it('has a client that it gave up on join again, if its gateway was only held up', async () => {
  const game = await newGame();
  const [a, gateway] = [await game.start('a', ['street']), await game.start('g', [])];
  const { client } = await enter(game, a, gateway);
  const reasons = [];
  client.on('disconnect', (reason) => reasons.push(reason));
  gateway.line.cut();
  await ticksPass(12 * 60, a);
  gateway.line.mend();
  client.send('back');
  await eventually(() => expect(reasons).toEqual(['timed out: its worker was silent for too long']));
  await ticksPass(5, a, gateway);
  expect(game.heard).toEqual(['a: left, live']);
});

it('has clients that it gave up on leave only once, wherever their entities go next', async () => {
  const game = await newGame();
  const options = { leaseMs: 60_000 };
  const [a, b] = [await game.start('a', ['street'], options), await game.start('b', ['hall', 'street'], options)];
  const gateway = await game.start('g', [], options);
  const yard = gateway.world.createScope('yard');
  const entered = [];
  for (let i = 0; i < 4; i++) entered.push(await enter(game, a, gateway));
  const [handedOver, destroyed, sentToGateway, _resumed] = entered.map(({ player }) => player);
  await eventually(() => expect(a.world.scope(yard.id)).toBeDefined());
  gateway.line.cut();
  for (let tick = 0; tick < 12 * 60; tick++) a.world.step();
  b.on('arrived', ({ entity }) => entity.id === destroyed.id && entity.destroy());
  for (const player of [handedOver, destroyed]) player.moveTo(at(0, 0, 6));
  sentToGateway.teleport(at(0), undefined, a.world.scope(yard.id));
  a.world.step();
  await a.stop();
  await owns(b, 'street', 'hall');
  gateway.line.mend();
  await eventually(() => expect(entered.map(({ client }) => client.state)).toEqual(Array(4).fill('closed')));
  await ticksPass(5, b, gateway);
  expect(game.heard).toEqual(Array(4).fill('a: left, live'));
});

it('gives, as a client leaves, the entity that it has just been assigned to', async () => {
  const game = await newGame();
  const [a, gateway] = [await game.start('a', ['street']), await game.start('g', [])];
  const { player, client } = await enter(game, a, gateway);
  a.server.on('message', (served) => {
    player.destroy();
    served.assign({ entity: addBody(a.world.scope('street')) });
  });
  client.send('respawn');
  client.close();
  await eventually(() => expect(game.heard).toEqual(['a: respawn, live', 'a: left, live']));
});

it('gives the entity that a client really had, if the order to assign it was lost', async () => {
  const game = await newGame();
  const [a, gateway] = [await game.start('a', ['street']), await game.start('g', [])];
  const { player, client } = await enter(game, a, gateway);
  const left = [];
  a.server.on('leave', ({ entity }) => left.push(entity.id));
  a.server.on('message', (served) => {
    gateway.line.cut();
    served.assign({ entity: addBody(a.world.scope('street')) });
    ticksPass(3, a).then(gateway.line.mend);
  });
  client.send('respawn');
  await ticksPass(80, a);
  client.close();
  await eventually(() => expect(left).toEqual([player.id]));
});

it.each(['entity', 'scope'])("assigns a gateway's client by its %s to a room that has just been made", async (by) => {
  const game = await newGame();
  const [a, gateway] = [await game.start('a', ['street']), await game.start('g', [])];
  const { client } = await enter(game, a, gateway);
  a.server.on('message', (player) => {
    const scope = a.world.createScope('match');
    player.assign(by === 'scope' ? { scope } : { entity: addBody(scope) });
  });
  client.send('start');
  await eventually(() => {
    client.update();
    expect(client.scope?.id).toBe('match');
  });
});

it('resets a client that finds another cluster when it connects again', async () => {
  const games = [await newGame(), await newGame()];
  const [one, other] = [await games[0].start('a', ['street']), await games[1].start('a', ['street'])];
  for (const game of games) game.admission = { scope: 'street' };
  const client = await join(one.server);
  const events = [];
  for (const name of ['reset', 'reconnect']) client.on(name, () => events.push(name));
  client.wire.server = other.server;
  client.wire.cut();
  await eventually(() => expect(events).toEqual(['reset', 'reconnect']));
});
