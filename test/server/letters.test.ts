// Messages to entities that change worker, and to workers that stop.
import { describe, expect, it, vi } from 'vitest';
import { addBody, at, join } from '../client/support.js';
import { inTime, newGame, pass } from './restless.js';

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
