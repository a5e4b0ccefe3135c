import { CharacterMover, createHit, HitFlags } from 'portalcast';
import { describe, expect, it, vi } from 'vitest';
import { addBody, at, BALL, idsOf, join, run, settle, TICK_MS, town } from './support.js';

const hit = createHit();
const lookAhead = (client) => {
  client.queries.raycast(client.entity, client.scope, at(0), at(0, 0, 1), 50, hit, { maxPortals: 4 });
  return [hit.flags & ~HitFlags.ThroughPortal, Number(hit.distance.toFixed(6))];
};

describe('a client', () => {
  it('holds its scope and the next, and a query past those is truncated or meets a closed door', async () => {
    const { world, server, link, stairs } = town();
    const client = await join(server);
    expect([client.party, client.entity, client.scope]).toEqual(['red', null, null]);
    run(world, [client]);
    const street = client.scope;
    expect(idsOf(client.world.scopes)).toEqual(['hall', 'street']);
    expect(lookAhead(client)).toEqual([HitFlags.Truncated, 15]);

    stairs.close();
    run(world, [client]);
    expect(lookAhead(client)).toEqual([HitFlags.Aperture, 15]);

    const hall = client.world.scope('hall');
    link.close();
    run(world, [client]);
    expect(lookAhead(client)).toEqual([HitFlags.Aperture, 5]);
    expect(hall.destroyed).toBe(true);
    expect(client.world.scopes).toEqual([street]);
    expect(idsOf(client.world.portals)).toEqual(['door']);
  });

  it('follows its entity through a door at an even pace, and hears of it in the frame that shows it', async () => {
    const { world, server, player } = town();
    const client = await join(server);
    run(world, [client]);
    const { entity, scope: street } = client;
    const start = world.tick;
    let heardOf = street;
    client.world.on('crossed', ({ to }) => {
      heardOf = to;
    });
    const beforeStep = () => {
      const { x, z } = player.position;
      player.moveTo(player.scope.id === 'street' ? at(0, 0, z + 0.13) : at(x + 0.13));
    };
    let last = client.renderTick;
    const afterFrame = () => {
      const walked = client.scope === street ? entity.position.z : entity.position.x - 95;
      expect(walked).toBeCloseTo(0.13 * Math.max(0, client.renderTick - start), 3);
      expect(client.scope).toBe(walked > 5 ? client.world.scope('hall') : street);
      expect(client.scope).toBe(heardOf);
      expect(Math.abs((client.renderTick - last) * 3 - 1)).toBeLessThan(0.21);
      last = client.renderTick;
    };
    run(world, [client], 90, { beforeStep, afterFrame });
    expect(client.entity).toBe(entity);
    expect(client.world.scope('street')).toBe(street);
    expect(idsOf(client.world.scopes)).toEqual(['cellar', 'hall', 'street']);
    expect(Math.abs(world.tick - client.renderTick - 3)).toBeLessThan(0.6);
  });

  it('draws a crossing that starts nearer to the face than the grid can tell', async () => {
    const { world, server, player, door } = town();
    door.setNear({ scope: player.scope, position: at(0, 0, 4.9999) });
    const client = await join(server);
    run(world, [client]);
    player.moveTo(at(0, 0, 4.9998));
    run(world, [client]);
    player.moveTo(at(0, 0, 6));
    const afterFrame = () => expect(client.entity.position.z).toBeLessThan(5.001);
    run(world, [client], 8, { afterFrame });
    expect(client.scope.id).toBe('hall');
  });

  it('pays at most 16 bytes for an entity that moves and turns, and nothing for one at rest', async () => {
    const { world, server, street } = town();
    const crowd = Array.from({ length: 1000 }, (_, i) => addBody(street, { position: at(i, 9), replicated: { i } }));
    const client = await join(server);
    const bytesOfTick = (movers) => {
      const before = client.wire.received.length;
      for (const [i, entity] of movers.entries())
        entity.moveTo(at(i + 3, 12, -3), { x: Math.sin(i), y: Math.cos(3 * i), z: 0.3, w: 0.5 });
      world.step();
      return client.wire.received.slice(before).reduce((sum, { length }) => sum + length, 0);
    };
    run(world, [client]);
    expect(bytesOfTick([])).toBe(9);
    const perMover = bytesOfTick(crowd) / crowd.length;
    expect(perMover).toBeGreaterThan(12);
    expect(perMover).toBeLessThanOrEqual(16);
    expect(bytesOfTick([])).toBe(9);
  });

  it('is sent the very bytes that the others in its scope are', async () => {
    const { world, server, player } = town();
    const clients = [await join(server), await join(server)];
    run(world, clients);
    player.moveTo(at(1));
    world.step();
    expect(clients[0].wire.received.at(-1)).toBe(clients[1].wire.received.at(-1));
  });

  it('tells a renderer what comes, changes and goes, and leaves its data alone', async () => {
    const { world, server, hall, link } = town();
    const client = await join(server);
    run(world, [client]);
    const log = [];
    for (const name of ['added', 'changed', 'removed', 'layout'])
      client.on(name, (entity) => log.push(`${name} ${entity?.name ?? ''}`.trim()));
    const crate = addBody(hall, { name: 'crate', replicated: { paint: 'red' } });
    run(world, [client]);
    const replica = client.find(crate.id);
    replica.data = 'a mesh';
    crate.moveTo(at(1));
    run(world, [client]);
    crate.replicated.paint = 'blue';
    run(world, [client]);
    expect([replica.replicated, replica.data]).toEqual([{ paint: 'blue' }, 'a mesh']);
    expect(() => replica.moveTo(at(2))).toThrow(/read-only/);
    link.close();
    run(world, [client]);
    expect(log).toEqual(['added crate', 'changed crate', 'layout', 'removed crate']);
  });

  it('lets the game walk an entity of its own through a door, until that scope is dropped', async () => {
    const { world, server, link } = town();
    const client = await join(server);
    run(world, [client]);
    const own = client.scope.createEntity({ body: 'character', position: at(0, 0, 4) });
    own.addCollider({ shape: { type: 'capsule', radius: 0.3, halfHeight: 0.4 } });
    const mover = new CharacterMover(own);
    mover.move(at(0, 0, 2));
    run(world, [client]);
    expect([own.id < 0, own.scope.id, own.destroyed]).toEqual([true, 'hall', false]);
    link.close();
    run(world, [client]);
    expect(own.destroyed).toBe(true);
  });

  it('keeps within about a second of the server with no updates, and stops when nothing comes', async () => {
    const { world, server, player } = town();
    const client = await join(server);
    run(world, [client]);
    run(world, [], 500, { beforeStep: () => player.moveTo(at(world.tick + 1)) });
    expect(world.tick - client.renderTick).toBeLessThan(70);
    client.update(world.tick * TICK_MS);
    expect(client.renderTick).toBe(world.tick - 3);
    for (let i = 1; i < 20; i++) client.update((world.tick + i) * TICK_MS);
    expect([client.renderTick, client.entity.position.x]).toEqual([world.tick, world.tick]);
  });

  it('joins a world that has long been running', async () => {
    const { world, server, player } = town();
    run(world, [], 5000);
    const client = await join(server);
    player.moveTo(at(2));
    run(world, [client], 1);
    expect([client.world.tick, client.entity.position.x]).toEqual([5001, 2]);
  });

  it('can be a spectator, and be given an entity and a party later', async () => {
    const { world, server, cellar } = town({ admit: () => ({ scope: 'street' }) });
    const client = await join(server);
    run(world, [client]);
    expect([client.entity, client.party, client.scope.id]).toEqual([null, null, 'street']);
    const rat = addBody(cellar);
    server.clients[0].assign({ entity: rat.id, party: 'blue' });
    await settle();
    run(world, [client]);
    expect([client.entity.id, client.party, client.scope.id]).toEqual([rat.id, 'blue', 'cellar']);
    expect(server.clients[0].entity).toBe(rat);
    rat.destroy();
    run(world, [client]);
    expect([client.entity, client.scope.id]).toEqual([null, 'cellar']);
    cellar.destroy();
    run(world, [client]);
    expect([client.scope, client.world.scopes]).toEqual([null, []]);
  });
});

describe('what a client is sent', () => {
  it("has nothing of another party's room, of a scope behind a closed door, or of any data", async () => {
    const { world, server, street, hall, player, link } = town();
    const MARKED = 7654.321;
    const gate = world.createPortal({ near: { scope: street, position: at(0, 0, -5) }, halfWidth: 1, halfHeight: 1 });
    const rooms = { red: world.createScope('our-room'), SECRETS: world.createScope('SECRET-room') };
    gate.createLink({ party: 'red', far: { scope: rooms.red } }).open();
    const theirs = gate.createLink({ party: 'SECRETS', far: { scope: rooms.SECRETS, position: at(MARKED) } });
    theirs.open();
    const vault = world.createScope('SECRET-vault');
    const safe = world.createPortal({ near: { scope: hall }, halfWidth: 1, halfHeight: 1 });
    safe.createLink({ far: { scope: vault, position: at(MARKED) } });
    const exit = world.createPortal({ id: 'SECRET-exit', near: { scope: vault }, halfWidth: MARKED, halfHeight: 1 });
    exit.createLink({ party: 'SECRETS', far: { scope: street, position: at(MARKED) } }).open();
    const loot = addBody(rooms.SECRETS, { name: 'SECRET-loot', position: at(MARKED) });
    addBody(rooms.red, { name: 'our-loot', data: 'SECRET', replicated: 'our-news' });
    player.addCollider({ shape: { ...BALL, note: 'SECRET' }, data: 'SECRET' });
    player.data = { password: 'SECRET' };
    const spy = addBody(street, { position: at(0, 0, -6) });
    const client = await join(server);
    run(world, [client]);

    const quiet = client.wire.received.length;
    theirs.close();
    loot.moveTo(at(MARKED, 1));
    run(world, [client]);
    expect(client.wire.received.slice(quiet).map(({ length }) => length)).toEqual(Array(8).fill(9));

    theirs.open();
    spy.party = 'SECRETS';
    spy.moveTo(at(0, 0, -4));
    expect(spy.scope).toBe(rooms.SECRETS);
    link.close();
    addBody(hall, { name: 'SECRET-latecomer' });
    run(world, [client]);
    expect(client.find(spy.id)).toBeUndefined();

    // Whole buffers, since a transport might pass those on.
    const bytes = Buffer.concat(client.wire.received.map(({ buffer }) => Buffer.from(buffer)));
    const double = (value) => Buffer.from(Float64Array.of(value).buffer).reverse();
    for (const known of ['our-room', 'our-loot', 'our-news', double(Math.SQRT1_2).subarray(0, 6)])
      expect(bytes.includes(known)).toBe(true);
    for (const secret of ['SECRET', 'cellar', double(MARKED)]) expect(bytes.includes(secret)).toBe(false);
  });
});

describe('a client at a door with a room for each party', () => {
  async function atTheGate(options) {
    const scene = town(options);
    const { world, server, street } = scene;
    const gate = world.createPortal({ near: { scope: street, position: at(0, 0, -5) }, halfWidth: 1, halfHeight: 1 });
    for (const party of ['red', 'blue']) gate.createLink({ party, far: { scope: world.createScope(party) } }).open();
    const client = await join(server);
    run(world, [client]);
    return { ...scene, client };
  }

  it('changes rooms when its entity changes sides', async () => {
    const { world, player, client } = await atTheGate();
    expect(idsOf(client.world.scopes)).toEqual(['hall', 'red', 'street']);
    player.party = 'blue';
    addBody(world.scope('red'), { name: 'SECRET' });
    run(world, [client]);
    expect([client.party, ...idsOf(client.world.scopes)]).toEqual(['blue', 'blue', 'hall', 'street']);
    expect(Buffer.concat(client.wire.received).includes('SECRET')).toBe(false);
  });

  it('keeps a party that it was given', async () => {
    const { world, server, player, client } = await atTheGate();
    server.clients[0].assign({ entity: player, party: 'red' });
    await settle();
    player.party = 'blue';
    run(world, [client]);
    expect([client.party, ...idsOf(client.world.scopes)]).toEqual(['red', 'hall', 'red', 'street']);
  });

  it("does not take a body that left by another party's link for blocked", async () => {
    const { world, street, client } = await atTheGate();
    const rival = addBody(street, { party: 'blue', position: at(0, 0, -6) });
    run(world, [client]);
    const onBlocked = vi.fn();
    client.world.on('blocked', onBlocked);
    rival.moveTo(at(0, 0, -4));
    run(world, [client]);
    expect(client.find(rival.id)).toBeUndefined();
    expect(onBlocked).not.toHaveBeenCalled();
  });
});

describe('a client that loses its connection', () => {
  it('comes back with the same replicas, brought up to date', async () => {
    const { world, server, street, player } = town();
    const crate = addBody(street);
    const client = await join(server);
    run(world, [client]);
    const { entity, scope, world: replicas } = client;
    const log = [];
    client.on('disconnect', (_, willReconnect) => log.push(`disconnect ${willReconnect}`));
    for (const name of ['reconnect', 'reset', 'added', 'removed']) client.on(name, () => log.push(name));
    client.wire.cut();
    expect(client.send('lost')).toBe(false);
    crate.destroy();
    player.moveTo(at(3));
    run(world, [client], 200);
    await vi.waitUntil(() => client.state === 'connected', 10_000);
    run(world, [client]);
    expect(log).toEqual(['disconnect true', 'reconnect', 'removed']);
    for (const [now, before] of [
      [client.entity, entity],
      [client.scope, scope],
      [client.world, replicas],
    ])
      expect(now).toBe(before);
    expect(entity.position.x).toBe(3);
  });

  it('notices a silent server, and has its old connection ended before it is admitted again', async () => {
    const log = [];
    const { world, server } = town({ admit: () => log.push('admit') && { scope: 'street' } });
    server.on('leave', (_, reason) => log.push(reason));
    const client = await join(server, { timeout: 2 });
    client.wire.isCloseLost = true;
    client.on('disconnect', (reason) => log.push(reason));
    for (let second = 0; second < 4; second++) client.update(second * 1000);
    await vi.waitUntil(() => client.state === 'connected', 10_000);
    run(world, [client]);
    expect(log).toEqual(['admit', 'timed out: nothing came for 2 s', 'the client connected again', 'admit']);
  });

  it('starts afresh if the server has another world', async () => {
    const [first, second] = [town(), town()];
    const client = await join(first.server);
    run(first.world, [client], 100);
    const { entity } = client;
    const log = [];
    for (const name of ['reconnect', 'reset', 'added', 'removed']) client.on(name, () => log.push(name));
    client.wire.server = second.server;
    await first.server.close();
    await vi.waitUntil(() => client.state === 'connected', 10_000);
    run(second.world, [client]);
    expect(log).toEqual(['removed', 'reset', 'reconnect', 'added']);
    expect([entity.destroyed, client.entity.destroyed, client.renderTick <= 8]).toEqual([true, false, true]);
  });

  it('stays away when it was dropped', async () => {
    const { server } = town();
    const client = await join(server);
    const onDisconnect = vi.fn();
    client.on('disconnect', onDisconnect);
    server.clients[0].drop('cheating');
    expect(onDisconnect.mock.calls).toEqual([['cheating', false]]);
    expect(client.state).toBe('closed');
  });
});
