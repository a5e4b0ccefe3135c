// A client's 'leave' is held back for its last messages.
import { describe, expect, it } from 'vitest';
import { addBody, join } from '../client/support.js';
import { holding } from '../cluster/town.js';
import { inTime, newGame, pass } from './restless.js';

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

  it.each(['a', 'b'])('has the entity that its last message had it assigned to, if connected to %s', async (id) => {
    const game = await newGame();
    const { a, player, heard } = game;
    const client = await inTime(join(game[id].server, { credentials: player.id }));
    a.server.on('leave', ({ entity }) => entity.destroy());
    a.server.on('message', (served) => {
      player.destroy();
      served.assign({ entity: addBody(a.world.scope('street'), { name: 'heir' }) });
    });
    game[id].inbox.hold();
    client.send('respawn');
    client.close();
    await pass(5);
    game[id].inbox.release();
    await pass(2 * 60);
    expect([heard, game[id].server.errors]).toEqual([['a: player says respawn', 'a: heir left'], []]);
  });

  it('has the entity that it was assigned to, though a later message was sent to the one before', async () => {
    const { a, player, heard } = await newGame();
    const client = await inTime(join(a.server, { credentials: player.id }));
    a.server.on('message', (served, message) => {
      if (message !== 'respawn') return;
      player.destroy();
      served.assign({ entity: addBody(a.world.scope('street'), { name: 'heir' }) });
    });
    client.send('respawn');
    client.send('bye');
    client.close();
    await pass(13 * 60);
    expect(heard).toEqual(['a: player says respawn', 'a: heir says bye', 'a: heir left']);
  });

  it('is not lost on its way to an owner that has destroyed its entity, and then stops', async () => {
    const { a, b, player, heard, start } = await newGame();
    await start('standby', ['street']);
    const client = await inTime(join(b.server, { credentials: player.id }));
    player.destroy();
    await pass(5);
    client.send('hello');
    await pass(5);
    a.inbox.hold();
    client.close();
    await pass(2);
    await inTime(a.stop());
    await pass(2 * 60);
    expect(heard).toEqual(['a: player says hello', 'standby: undefined left']);
  });

  /** The player is in a room of b's, and the gateway is slow to hear what becomes of it. */
  async function enterRoom() {
    const { a, b, player, heard, start } = await newGame();
    const gateway = await start('gateway', []);
    const room = b.world.createScope('room');
    await pass(10);
    a.teleport(player, 'room');
    const client = await inTime(join(gateway.server, { credentials: player.id }));
    gateway.inbox.hold();
    return { b, gateway, room, client, heard };
  }

  it('fires once, though its last message was heard where it was connected for want of a scope', async () => {
    const { gateway, room, client, heard } = await enterRoom();
    room.destroy();
    await pass(5);
    client.send('bye');
    client.close();
    await pass(5);
    gateway.inbox.release();
    await pass(13 * 60);
    expect(heard).toEqual(['gateway: undefined says bye', 'b: player left']);
  });

  it('fires on the last owner of an entity whose scope is destroyed while it waits', async () => {
    const { b, gateway, room, client, heard } = await enterRoom();
    b.server.on('message', () => room.destroy());
    client.send('bye');
    client.close();
    await pass(10);
    gateway.inbox.release();
    await pass(15 * 60);
    expect(heard).toEqual(['b: player says bye', 'b: player left']);
  });

  it('fires once, with no entity, if it reaches a worker that has handed that over to a scope which has gone', async () => {
    const { a, b, player, heard } = await newGame();
    const room = b.world.createScope('room');
    const client = await inTime(join(b.server, { credentials: player.id }));
    a.inbox.hold();
    a.teleport(player, 'room');
    client.close();
    await pass(2);
    room.destroy();
    await pass(5);
    a.inbox.release();
    await pass(14 * 60);
    expect(heard).toEqual(['a: undefined left']);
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

    /** The owner finds the entity for the other worker, and the old 'leave' gets there before that has the answer. */
    async function overtake({ gateway, other }, comeBack) {
      other.inbox.hold();
      const joining = comeBack();
      await pass(1);
      gateway.inbox.release();
      await pass(1);
      other.inbox.release();
      await inTime(joining);
    }

    it('spares an entity that has just been found for another worker', async () => {
      const game = await leave();
      const { other, player, heard } = game;
      await overtake(game, () => join(other.server, { credentials: player.id }));
      expect([player.destroyed, heard]).toEqual([false, ['a: player says bye', 'a: undefined left']]);
    });

    it('spares an entity that has just been found for a client to be assigned to', async () => {
      const game = await leave();
      const { other, player, heard } = game;
      await inTime(join(other.server));
      await overtake(game, () => other.server.clients[0].assign({ entity: player.id }));
      expect([player.destroyed, heard]).toEqual([false, ['a: player says bye', 'a: undefined left']]);
    });

    it('has the entity after all, if the worker that it was found for never lets the player in', async () => {
      const { gateway, other, player, heard } = await leave();
      other.inbox.hold();
      const joining = join(other.server, { credentials: player.id });
      await pass(1);
      gateway.inbox.release();
      await expect(inTime(joining)).rejects.toThrow('not admitted');
      expect([other.server.errors.length, player.destroyed]).toEqual([1, false]);
      other.server.errors.pop();
      await pass(11 * 60);
      expect([player.destroyed, heard]).toEqual([true, ['a: player says bye', 'a: player left']]);
    });

    /** The owner stops while the old 'leave' waits for the player to be let in. */
    async function stopOwner() {
      const game = await leave();
      const { a, gateway, other, player, start } = game;
      await start('standby', ['street']);
      other.inbox.hold();
      const joining = join(other.server, { credentials: player.id });
      await pass(1);
      gateway.inbox.release();
      await pass(1);
      void a.stop();
      return { ...game, joining };
    }

    it('fires on the next owner if its own stops, with no entity if the player is let in', async () => {
      const { other, joining, heard } = await stopOwner();
      other.inbox.release();
      await inTime(joining);
      await pass(15 * 60);
      expect(heard).toEqual(['a: player says bye', 'standby: undefined left']);
    });

    it('fires on the next owner if its own stops, with the entity if the player never is', async () => {
      const { other, joining, heard } = await stopOwner();
      await expect(inTime(joining)).rejects.toThrow('not admitted');
      other.server.errors.pop();
      await pass(15 * 60);
      expect(heard).toEqual(['a: player says bye', 'standby: player left']);
    });

    it('takes the entity from nobody who asks for it after the last checkpoint of an owner that stops', async () => {
      const { a, gateway, other, player, start, bus } = await leave();
      const standby = await start('standby', ['street']);
      standby.server.on('leave', ({ entity }) => entity?.destroy());
      const slow = holding({ files: { ...bus.files } }, 'files', 'save');
      bus.files.save = slow.bus.files.save;
      player.data = 'not yet saved';
      void a.stop();
      await pass(1);
      gateway.inbox.release();
      other.server.on('join', () => {
        other.line.cut();
        setTimeout(other.line.mend, 500);
      });
      const joining = join(other.server, { credentials: player.id }).catch(() => other.server.errors.pop());
      await pass(10);
      slow.release();
      await inTime(joining);
      expect(other.server.clients.length === 1).toBe(standby.entity(player.id) !== undefined);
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
