// A client keeps track of its own entity as that changes worker.
import { describe, expect, it } from 'vitest';
import { addBody, at, join } from '../client/support.js';
import { QUICK } from '../cluster/town.js';
import { inTime, newGame, pass } from './restless.js';

describe('a client finds its entity', () => {
  it('though it is between workers whenever they are asked', async () => {
    const { a, b, player, start } = await newGame();
    const gateway = await start('gateway', []);
    a.appends.hold();
    a.teleport(player, 'cellar');
    await pass(2);
    const joining = join(gateway.server, { credentials: player.id });
    // The last question has been asked by now.
    await pass(60);
    b.appends.hold();
    b.on('arrived', () => b.teleport(player, 'street'));
    a.appends.release();
    const client = await inTime(joining);
    b.appends.release();
    setInterval(() => client.update(), 8);
    await pass(20);
    expect(client.entity.scope.id).toBe('street');
  });

  it('by a worker that has just started, and read of a move that is long past', async () => {
    const { a, b, player, heard, start } = await newGame();
    a.teleport(player, 'cellar');
    await pass(10);
    b.teleport(player, 'attic');
    await pass(10);
    b.teleport(addBody(b.world.scope('cellar')), 'attic');
    await pass(10 * 60);
    const gateway = await start('gateway', []);
    const client = await inTime(join(gateway.server, { credentials: player.id }));
    setInterval(() => client.update(), 8);
    client.send('hello');
    await pass(20);
    expect([client.world.scopes.map(({ id }) => id), heard]).toEqual([['attic'], ['b: player says hello']]);
  });

  it('after a handover that its worker began is undone', async () => {
    const { a, player, heard, start } = await newGame(QUICK);
    await start('standby', ['street']);
    const client = await inTime(join(a.server, { credentials: player.id }));
    setInterval(() => client.update(), 8);
    a.line.cut();
    a.teleport(player, 'cellar');
    await pass(4 * 60);
    a.line.mend();
    await pass(2 * 60);
    client.send('hello');
    await pass(2 * 60);
    expect([client.entity?.scope.id, heard]).toEqual(['street', ['standby: player says hello']]);
  });
});

describe("a client's own entity", () => {
  /** The client has the player, or else the hat that rides on it. */
  async function play(own = 'player', gateway = 'a', options = {}) {
    const game = await newGame(options);
    const { player } = game;
    const hat = addBody(player.scope, { name: 'hat', body: 'none', parent: player });
    const client = await inTime(join(game[gateway].server, { credentials: { player, hat }[own].id }));
    const removed = [];
    client.on('removed', ({ name }) => name === 'gong' || removed.push(name));
    setInterval(() => client.update(), 8);
    await pass(20);
    return { ...game, hat, client, removed };
  }

  /** The player goes by the cellar to the hall, and so the street is fetched anew. Of the hall there is no word yet. */
  async function goRound({ a, b, player }) {
    b.inbox.hold();
    a.teleport(player, 'cellar');
    await pass(10);
    b.teleport(player, 'hall');
    await pass(20);
  }

  it.each(['player', 'hat'])('outlasts a new full state of the scope that it has left, as the %s', async (own) => {
    const game = await play(own);
    await goRound(game);
    game.b.inbox.release();
    await pass(20);
    expect([game.removed, game.client.entity.scope.id]).toEqual([[], 'hall']);
  });

  it('loses a child that was destroyed out of sight as soon as it is seen again', async () => {
    const game = await play();
    await goRound(game);
    game.b.entity(game.hat.id).destroy();
    game.b.inbox.release();
    await pass(20);
    expect(game.removed).toEqual(['hat']);
  });

  it('is removed in the end if it was destroyed out of sight', async () => {
    const game = await play();
    await goRound(game);
    game.b.entity(game.player.id).destroy();
    game.b.inbox.release();
    await pass(130);
    expect([game.removed.sort(), game.client.entity]).toEqual([['hat', 'player'], null]);
  });

  /** The player walks into the hall, where `onArrival` meets it, while the client is connected there. */
  async function walkIn(own, onArrival) {
    const game = await play(own, 'b');
    game.b.on('arrived', () => onArrival(game));
    game.a.appends.hold();
    game.player.moveTo(at(0, 0, 6));
    await pass(3);
    game.a.appends.release();
    await pass(30);
    return game.removed.sort();
  }

  it('is removed at once if it is destroyed as it comes through a door', async () => {
    expect(await walkIn('player', ({ b, player }) => b.entity(player.id).destroy())).toEqual(['hat', 'player']);
  });

  it('outlasts a carrier that is destroyed as it jumps off', async () => {
    const removed = await walkIn('hat', ({ b, player, hat }) => {
      b.entity(hat.id).setParent(null);
      b.teleport(hat, 'street');
      b.entity(player.id).destroy();
    });
    expect(removed).toEqual(['player']);
  });

  it('outlasts a carrier that is destroyed as its own carrier jumps off', async () => {
    const { a, b, player, hat, client, removed } = await play('hat', 'b');
    const seat = addBody(player.scope, { name: 'seat', body: 'none', parent: player });
    hat.setParent(seat);
    await pass(10);
    b.on('arrived', () => {
      b.entity(seat.id).setParent(null);
      b.teleport(seat, 'street');
      b.entity(player.id).destroy();
    });
    a.appends.hold();
    player.moveTo(at(0, 0, 6));
    await pass(3);
    a.appends.release();
    await pass(30);
    expect([removed.includes('hat'), client.entity.parent.name]).toEqual([false, 'seat']);
  });

  it('outlasts a carrier that is destroyed as it teleports off to another worker', async () => {
    const { a, player, hat, client, removed } = await play('hat');
    hat.setParent(null);
    a.teleport(hat, 'hall');
    player.destroy();
    await pass(30);
    expect([removed, client.entity.scope.id]).toEqual([['player'], 'hall']);
  });

  it('is held if it leaves its carrier as they arrive, and teleports on', async () => {
    const { a, b, player, hat, client, removed } = await play('hat');
    b.on('arrived', () => {
      b.entity(hat.id).setParent(null);
      b.teleport(hat, 'attic');
    });
    a.teleport(player, 'cellar');
    await pass(60);
    expect([removed, client.entity.scope.id]).toEqual([['player'], 'attic']);
  });

  it('is held for as long as it goes from scope to scope out of sight', async () => {
    const game = await play();
    const { b, player, client, removed } = game;
    await goRound(game);
    for (const scope of ['cellar', 'attic', 'cellar', 'attic']) {
      b.teleport(player, scope);
      await pass(60);
    }
    b.inbox.release();
    await pass(20);
    expect([removed, client.entity.scope.id]).toEqual([[], 'attic']);
  });

  /** The player teleports to the cellar just as its owner dies, and a standby starts well after that. */
  async function outlastOwner(own) {
    const { a, b, player, client, removed, start } = await play(own, 'a', QUICK);
    b.line.cut();
    a.teleport(player, 'cellar');
    await pass(6 * 60);
    const meanwhile = [client.entity?.name, client.scope.id, client.scope.remote];
    await start('standby', ['hall', 'cellar', 'attic']);
    await pass(3 * 60);
    b.line.mend();
    return { client, removed, meanwhile };
  }

  it.each(['player', 'hat'])('is held through a failover of the scope that it teleports to, as the %s', async (own) => {
    const { client, removed, meanwhile } = await outlastOwner(own);
    expect([meanwhile, removed]).toEqual([[own, 'street', true], []]);
    expect([client.world.scopes.map(({ id }) => id), client.scope.remote]).toEqual([['cellar'], false]);
  });

  it('is removed if the scope that it waits for is destroyed', async () => {
    const { a, b, player, client, removed } = await play('player', 'a', QUICK);
    b.line.cut();
    a.teleport(player, 'cellar');
    await pass(3 * 60);
    a.world.scope('cellar').destroy();
    await pass(10);
    b.line.mend();
    expect([removed.sort(), client.entity, client.world.scopes]).toEqual([['hat', 'player'], null, []]);
  });

  it.each(['player', 'hat'])('is held through two slow handovers in a row, as the %s', async (own) => {
    const { a, b, player, client, removed } = await play(own);
    for (const { appends } of [a, b]) appends.hold();
    b.on('arrived', () => b.teleport(player, 'street'));
    player.moveTo(at(0, 0, 6));
    for (const { appends } of [a, b]) {
      await pass(90);
      appends.release();
    }
    await pass(20);
    expect([removed, client.entity.scope.id]).toEqual([[], 'street']);
  });
});
