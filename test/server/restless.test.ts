// Entities that change worker faster than word of them gets round. The clock is fake, so each race is run one way.
import { memoryBus } from 'portalcast/cluster';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { addBody, at, join, serve, TICK_MS } from '../client/support.js';
import { breakable, holding, lagging, QUICK, startForTest, townLevel } from '../cluster/town.js';

const pass = (ticks) => vi.advanceTimersByTimeAsync(Math.ceil(ticks * TICK_MS));

async function inTime(promise) {
  let isSettled = false;
  void Promise.allSettled([promise]).then(() => {
    isSettled = true;
  });
  do await pass(30);
  while (!isSettled);
  return promise;
}

/** Worker a has the street, and b the hall, cellar and attic. Each one's `inbox` and `appends` to the journal can be held up, and its `line` cut. */
async function newGame(options = {}, aheadMsOfB = 0) {
  const scopes = ['cellar', 'attic', 'porch'].map((id) => ({ id }));
  const [bus, level, heard] = [memoryBus(), await townLevel({ scopes }), []];
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const start = async (id, scopes, aheadMs = 0) => {
    let isHeld = false;
    const line = breakable({ ...bus, now: async () => (await bus.now()) + aheadMs });
    const inbox = lagging(line.bus, ['messages']);
    const journal = holding(inbox.bus, 'handovers', 'append', () => isHeld);
    let server = null;
    const game = (worker) => {
      server = serve(worker, { admit: ({ credentials }) => ({ entity: credentials }) });
      server.on('message', ({ entity }, message) => heard.push(`${id}: ${entity?.name} says ${message}`));
      server.on('leave', ({ entity }) => heard.push(`${id}: ${entity?.name} left`));
      worker.on('message', ({ entity, message }) => heard.push(`${id}: ${entity.name} gets ${message}`));
    };
    const worker = await inTime(startForTest(id, scopes, level, journal.bus, { ...options, game }));
    onTestFinished(async () => {
      journal.release();
      await inTime(worker.stop());
    });
    const hold = () => {
      isHeld = true;
    };
    const teleport = ({ id }, scope) => worker.entity(id).teleport(at(0), undefined, worker.world.scope(scope));
    return Object.assign(worker, { server, line, inbox, appends: { hold, release: journal.release }, teleport });
  };
  const a = await start('a', ['street']);
  const b = await start('b', ['hall', 'cellar', 'attic'], aheadMsOfB);
  const player = addBody(a.world.scope('street'), { name: 'player' });
  return { a, b, player, heard, start, bus };
}

describe('a letter', () => {
  it('waits for a slow handover on the worker that its entity has lately left', async () => {
    const { a, b, player, heard } = await newGame();
    a.teleport(player, 'cellar');
    await pass(5);
    b.teleport(player, 'street');
    await pass(5);
    a.appends.hold();
    a.server.on('join', () => a.teleport(player, 'cellar'));
    const client = await inTime(join(a.server, { credentials: player.id }));
    client.send('bye');
    client.close();
    await pass(60);
    a.appends.release();
    await pass(15 * 60);
    expect(heard).toEqual(['b: player says bye', 'b: player left']);
  });

  it('is not sent back by a worker whose clock is ahead, and that has yet to read of the latest move', async () => {
    const { a, b, player, heard } = await newGame({}, 2000);
    a.teleport(player, 'cellar');
    await pass(5);
    b.teleport(player, 'street');
    await pass(5);
    a.appends.hold();
    a.teleport(player, 'cellar');
    await pass(2);
    a.send(player, 'hello');
    await pass(60);
    a.appends.release();
    await pass(5);
    expect(heard).toEqual(['b: player gets hello']);
  });

  it('follows an entity that keeps a step ahead of it', async () => {
    const { a, b, player, heard } = await newGame();
    player.moveTo(at(0, 0, 4.5));
    await pass(10);
    a.inbox.hold();
    b.send(b.world.scope('street').find('player'), 'found you');
    for (let i = 0; i < 20; i++) {
      for (const [from, to, scope] of [
        [a, b, 'cellar'],
        [b, a, 'street'],
      ]) {
        from.teleport(player, scope);
        await pass(3);
        to.inbox.hold();
        from.inbox.release();
        await pass(3);
      }
    }
    expect(heard).toEqual([]);
    a.inbox.release();
    await pass(3);
    expect(heard).toEqual(['a: player gets found you']);
  });
});

describe("a client's 'leave'", () => {
  /** The client's last message is held up on its way to a, while the player goes on to b. */
  async function sayBye(gatewayScopes = []) {
    const game = await newGame();
    const { a, player, start } = game;
    const gateway = await start('gateway', gatewayScopes);
    const client = await inTime(join(gateway.server, { credentials: player.id, reconnect: false }));
    a.inbox.hold();
    client.send('bye');
    await pass(2);
    a.teleport(player, gatewayScopes[0] ?? 'cellar');
    await pass(5);
    return { ...game, gateway, client };
  }

  it.each([
    ['b', []],
    ['gateway', ['porch']],
  ])('waits for a message that is still following its entity to %s', async (owner, scopes) => {
    const { a, client, heard } = await sayBye(scopes);
    client.close();
    await pass(30);
    a.inbox.release();
    await pass(5);
    expect(heard).toEqual([`${owner}: player says bye`, `${owner}: player left`]);
  });

  it('waits for a message to the entity that it had before', async () => {
    const { a, b, gateway, client, heard } = await sayBye();
    gateway.server.clients[0].assign({ entity: b.world.scope('hall').find('gong').id });
    await pass(10);
    client.close();
    await pass(30);
    a.inbox.release();
    await pass(5);
    expect(heard).toEqual(['b: player says bye', 'b: gong left']);
  });

  it('comes after the last message, and is not lost, if its server closes and its worker then stops', async () => {
    const { a, gateway, heard } = await sayBye();
    const stopped = gateway.server.close().then(() => gateway.stop());
    await pass(30);
    a.inbox.release();
    await inTime(stopped);
    expect(heard).toEqual(['b: player says bye', 'b: player left']);
  });

  it('does not wait for ever, and nothing comes after it', async () => {
    const { a, client, heard } = await sayBye();
    client.close();
    await pass(3 * 60);
    expect(heard).toEqual(['b: player left']);
    a.inbox.release();
    await pass(15 * 60);
    expect(heard).toEqual(['b: player left']);
  });

  it('does not wait for a message that was lost long before', async () => {
    const { client, heard } = await sayBye();
    await pass(3 * 60);
    client.send('back');
    client.close();
    await pass(5);
    expect(heard).toEqual(['b: player says back', 'b: player left']);
  });

  it('is sent by a worker that stops while it waits', async () => {
    const { gateway, client, heard } = await sayBye();
    client.close();
    await pass(5);
    await inTime(gateway.stop().then(gateway.line.cut));
    expect(heard).toEqual(['b: player left']);
  });

  it('has the entity that a message had it assigned to, however long it waits', async () => {
    const { b, client, heard } = await sayBye();
    b.server.on('message', (player) => player.assign({ entity: addBody(b.world.scope('attic'), { name: 'heir' }) }));
    client.send('respawn');
    client.close();
    await pass(3 * 60);
    expect(heard).toEqual(['b: player says respawn', 'b: heir left']);
  });

  it('fires on the last owner of an entity whose scope is destroyed while it waits', async () => {
    const { a, b, player, heard, start } = await newGame();
    const gateway = await start('gateway', []);
    const room = b.world.createScope('room');
    await pass(10);
    a.teleport(player, 'room');
    const client = await inTime(join(gateway.server, { credentials: player.id }));
    gateway.inbox.hold();
    b.server.on('message', () => room.destroy());
    client.send('bye');
    client.close();
    await pass(10);
    gateway.inbox.release();
    await pass(15 * 60);
    expect(heard).toEqual(['b: player says bye', 'b: player left']);
  });

  describe('that is waiting as the player comes back', () => {
    async function leave() {
      const game = await newGame();
      const { a, b, player, start } = game;
      const [gateway, other] = [await start('gateway', []), await start('other', [])];
      for (const { server } of [a, b]) server.on('leave', ({ entity }) => entity?.destroy());
      const client = await inTime(join(gateway.server, { credentials: player.id }));
      gateway.inbox.hold();
      client.send('bye');
      client.close();
      await pass(2);
      return { ...game, gateway, other };
    }

    it('spares the entity if its receipt comes while that is being looked for', async () => {
      const { gateway, player, heard } = await leave();
      const joining = join(gateway.server, { credentials: player.id });
      await pass(2);
      gateway.inbox.release();
      await inTime(joining);
      expect([player.destroyed, heard]).toEqual([false, ['a: player says bye', 'a: undefined left']]);
    });

    it('spares the entity though the new worker has yet to take a step', async () => {
      const { b, gateway, player, heard } = await leave();
      b.server.on('join', () => gateway.inbox.release());
      await inTime(join(b.server, { credentials: player.id }));
      expect([player.destroyed, heard]).toEqual([false, ['a: player says bye', 'a: undefined left']]);
    });

    it('spares an entity that it catches up with at the end of a handover', async () => {
      const { a, b, gateway, other, player, heard } = await leave();
      await inTime(join(other.server, { credentials: player.id }));
      a.appends.hold();
      a.teleport(player, 'cellar');
      await pass(2);
      gateway.inbox.release();
      await pass(5);
      a.appends.release();
      await pass(5);
      expect([b.entity(player.id)?.name, heard]).toEqual(['player', ['a: player says bye', 'b: undefined left']]);
    });
  });
});

describe('a message by id', () => {
  it('waits for a handover that outlasts the search for its entity', async () => {
    const { a, player, heard } = await newGame();
    a.appends.hold();
    a.teleport(player, 'cellar');
    await pass(2);
    a.send(player.id, 'hello');
    await pass(2 * 60);
    a.appends.release();
    await pass(5);
    expect(heard).toEqual(['b: player gets hello']);
  });

  it('finds an owner that starts late in the search', async () => {
    const { a, b, player, heard, start } = await newGame();
    await inTime(a.stop());
    b.send(player.id, 'hello');
    await pass(50);
    await start('next', ['street']);
    await pass(2 * 60);
    expect(heard).toEqual(['next: player gets hello']);
  });
});

describe('a worker that stops', () => {
  it('does not wait out its search for an entity that is gone', async () => {
    const { a, player } = await newGame();
    player.destroy();
    a.send(player.id, 'hello');
    const stopped = vi.fn();
    a.stop().then(stopped);
    await pass(15);
    expect(stopped).toHaveBeenCalled();
  });

  it('no longer says where an entity is once another worker has it', async () => {
    const { a, b, player, start } = await newGame();
    const standby = await start('standby', ['street']);
    const silent = await start('silent', ['porch']);
    a.send(addBody(silent.world.scope('porch')).id, 'hello');
    await pass(5);
    // Waiting for this one's receipt keeps it on the bus.
    silent.inbox.hold();
    void a.stop();
    await pass(10);
    standby.entity(player.id).destroy();
    await expect(inTime(join(b.server, { credentials: player.id }))).rejects.toThrow();
    expect(b.server.errors.pop().message).toContain('does not exist');
  });

  it('no longer says where an entity is while it waits to hear that its scope is free', async () => {
    const { a, b, player, start, bus } = await newGame();
    const standby = await start('standby', ['street']);
    const { write } = bus.leases;
    let answer = () => {};
    const answered = new Promise<void>((resolve) => {
      answer = resolve;
    });
    // Its last checkpoint is the first write, and the second frees the street.
    let writes = 0;
    bus.leases.write = async (key, ...rest) => {
      const revision = await write(key, ...rest);
      if (key === 'street' && ++writes === 2) await answered;
      return revision;
    };
    void a.stop();
    await pass(20);
    standby.entity(player.id).destroy();
    const joined = inTime(join(b.server, { credentials: player.id }).then(() => 'joined')).finally(answer);
    await expect(joined).rejects.toThrow();
    expect(b.server.errors.pop().message).toContain('does not exist');
  });

  it('loses none of the messages on their way to it, and repeats none', async () => {
    const { a, b, player, heard, start } = await newGame();
    await start('standby', ['street']);
    const client = await inTime(join(b.server, { credentials: player.id }));
    client.send(1);
    await pass(2);
    a.inbox.hold();
    client.send(2);
    await pass(2);
    await inTime(a.stop().then(() => client.send(3)));
    expect(heard).toEqual(['a: player says 1', 'standby: player says 2', 'standby: player says 3']);
  });

  it('keeps the order of those that wait for the next owner', async () => {
    const { a, b, player, heard, start } = await newGame();
    const client = await inTime(join(b.server, { credentials: player.id }));
    let sent = 0;
    const talking = setInterval(() => client.send(sent++), 4);
    await inTime(a.stop());
    await start('next', ['street']);
    clearInterval(talking);
    await pass(5);
    expect(heard.map((line) => Number(line.split(' ').at(-1)))).toEqual([...Array(sent).keys()]);
  });

  it('passes on those that it holds, and its own last ones', async () => {
    const { a, b, player, heard, start } = await newGame();
    const gong = b.world.scope('hall').find('gong');
    const client = await inTime(join(a.server, { credentials: player.id }));
    a.appends.hold();
    a.teleport(player, 'cellar');
    await pass(2);
    client.send('hello');
    await pass(2);
    b.send(gong, 'by object');
    b.send(gong.id, 'by id');
    await inTime(b.stop());
    a.appends.release();
    await start('next', ['hall', 'cellar']);
    expect(heard.sort()).toEqual(['next: gong gets by id', 'next: gong gets by object', 'next: player says hello']);
  });
});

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
  async function play(own = 'player', gateway = 'a') {
    const game = await newGame();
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
