import { createHit } from 'portalcast';
import { memoryBus, startWorker } from 'portalcast/cluster';
import { loadLevel } from 'portalcast/level';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { addBody, at, BALL, idsOf, join, serve } from '../client/support.js';

const FILE = {
  version: 1,
  scopes: [
    { id: 'street' },
    { id: 'hall', entities: [{ name: 'statue', position: at(3, 0, 120), colliders: [{ shape: BALL }] }] },
    { id: 'cellar' },
    { id: 'attic' },
  ],
  portals: [
    {
      id: 'door',
      near: { scope: 'street', position: at(0, 0, 1) },
      halfWidth: 5,
      halfHeight: 2,
      links: [{ far: { scope: 'hall', position: at(0, 0, 101) }, open: true }],
    },
  ],
};

const until = (condition) => vi.waitUntil(condition, { interval: 5, timeout: 20_000 });

/** Worker a has the street and the client, and b all else. Every worker logs its events and obeys messages. */
async function cluster() {
  const level = await loadLevel(Buffer.from(JSON.stringify(FILE)), { onWarning() {} });
  const bus = memoryBus();
  const log = [];
  const start = async (id, scopes) => {
    const errors = [];
    const worker = await startWorker({ id, level, scopes, bus, onError: (error) => errors.push(error) });
    onTestFinished(async () => {
      await worker.stop();
      expect(errors).toEqual([]);
    });
    const server = serve(worker, { admit: ({ credentials }) => ({ party: 'red', entity: credentials }) });
    server.on('leave', (client, reason) => log.push(`${id}: ${client.entity?.name} left, ${reason}`));
    server.on('message', (client, { to, scope, action }) => {
      client.send(id);
      if (to) client.entity.teleport(to, undefined, worker.world.scope(scope));
      if (action === 'die') client.entity.destroy();
      if (action === 'respawn') client.assign({ entity: addBody(worker.world.scope('attic'), { name: 'heir' }) });
      if (action === 'follow') client.assign({ entity: client.entity });
      if (action === 'defect') client.entity.party = 'blue';
      if (action === 'cheat') client.drop('cheating');
    });
    return Object.assign(worker, { server });
  };
  const a = await start('a', ['street']);
  const b = await start('b', ['hall', 'cellar', 'attic']);
  const player = addBody(a.world.scope('street'), { name: 'player' });
  const hat = addBody(player.scope, { name: 'hat', body: 'none', parent: player, position: at(0, 1) });
  const client = await join(a.server, { credentials: player.id });
  const frames = new Set();
  const drawing = setInterval(() => {
    client.update();
    for (const frame of frames) frame();
  }, 4);
  onTestFinished(() => clearInterval(drawing));
  await until(() => client.world.scope('hall')?.find('statue'));
  const ask = (message = {}) =>
    new Promise((resolve) => {
      const stop = client.on('message', (answer) => resolve(stop() ?? answer));
      client.send(message);
    });
  return { a, b, start, player, hat, client, frames, log, ask };
}

describe('a client of a cluster', () => {
  it('takes the party that its entity is given on another worker', async () => {
    const { client, ask } = await cluster();
    await ask({ action: 'follow' });
    await until(() => client.party === null);
    await ask({ to: at(0), scope: 'cellar' });
    await until(() => client.scope?.id === 'cellar');
    expect(await ask({ action: 'defect' })).toBe('b');
    await until(() => client.party === 'blue');
  });

  it("sees all of another worker's scope, and follows its entity there with no gap or jump", async () => {
    const { a, b, player, hat, client, frames, log, ask } = await cluster();
    const hit = createHit();
    client.queries.raycast(client.entity, client.scope, at(3), at(0, 0, 1), 50, hit);
    expect([hit.entity.name, hit.distance]).toEqual(['statue', 19.75]);
    expect(await ask()).toBe('a');

    const replicas = [client.entity, client.find(hat.id)];
    for (const worker of [a, b]) {
      worker.on('tick', () => {
        const entity = worker.entity(player.id);
        entity?.moveTo(at(0, 0, entity.position.z + 0.07));
      });
    }
    const way = [];
    frames.add(() => way.push([client.renderTick, replicas[0].position.z % 100]));
    await until(() => way.at(-1)?.[1] > 2.5);
    expect(replicas.map(({ destroyed, scope }) => [destroyed, scope.id])).toEqual(Array(2).fill([false, 'hall']));
    expect(client.entity).toBe(replicas[0]);
    for (let i = 1; i < way.length; i++) expect(way[i][1]).toBeGreaterThan(way[i - 1][1] - 1e-3);
    // It never gets ahead of its pace, though it may wait for its new owner.
    for (const [tick, z] of way) expect(z - way[0][1]).toBeLessThan(0.07 * (tick - way[0][0] + 1));

    expect(await ask()).toBe('b');
    await ask({ action: 'cheat' });
    await until(() => log.length > 0);
    expect([log, client.state]).toEqual([['b: player left, cheating'], 'closed']);
  });

  it('keeps no replica of a body that is handed over to a scope which it lacks', async () => {
    const { a, b, client, frames } = await cluster();
    const hall = b.world.scope('hall');
    a.world.createScope('yard');
    const far = { scope: await until(() => b.world.scope('yard')) };
    const near = { scope: hall, position: at(0, 0, 110) };
    b.world.createPortal({ near, halfWidth: 1, halfHeight: 1 }).createLink({ far }).open();
    const walker = addBody(hall, { position: at(0, 0, 109) });
    const replica = await until(() => client.world.portals.length === 2 && client.find(walker.id));
    const ticksBeyond = new Set();
    frames.add(() => replica.destroyed || replica.scope.id === 'hall' || ticksBeyond.add(client.world.tick));
    walker.moveTo(at(0, 0, 111));
    await until(() => replica.destroyed);
    expect(ticksBeyond.size).toBeLessThanOrEqual(1);
  });

  it('loses at once a body that is destroyed in its first step after a handover', async () => {
    const { a, b, client, frames } = await cluster();
    const bullet = addBody(a.world.scope('street'));
    const replica = await until(() => client.find(bullet.id));
    const ticksBeyond = new Set();
    frames.add(() => replica.destroyed || replica.scope.id === 'street' || ticksBeyond.add(client.world.tick));
    b.on('tick', () => b.entity(bullet.id)?.destroy());
    bullet.moveTo(at(0, 0, 2));
    await until(() => replica.destroyed);
    expect(ticksBeyond.size).toBeLessThan(60);
  });

  it('keeps its entity and a scope through teleports to, within and from another worker', async () => {
    const { a, b, player, hat, client, frames, log, ask } = await cluster();
    const replicas = [client.entity, client.find(hat.id)];
    let gaps = 0;
    frames.add(() => {
      if (client.entity !== replicas[0] || client.scope.remote || replicas[1].destroyed) gaps++;
    });
    const trips = [
      ['cellar', 'a'],
      ['attic', 'b'],
      ['hall', 'b'],
      ['street', 'b'],
      ['hall', 'a'],
      ['street', 'b'],
    ];
    for (const [scope, owner] of trips) {
      expect(await ask({ scope, to: at(7) })).toBe(owner);
      await until(() => client.scope.id === scope && (scope === 'street' ? a : b).entity(player.id));
      await until(() => client.world.scopes.length === (scope === 'hall' || scope === 'street' ? 2 : 1));
    }
    expect([gaps, client.entity.position.x, idsOf(client.world.scopes)]).toEqual([0, 7, ['hall', 'street']]);

    const [joined] = a.server.clients;
    const left = new Promise((resolve) => a.server.on('leave', resolve));
    await a.server.close();
    expect(await left).toBe(joined);
    expect(log).toEqual(['a: player left, the server has closed']);
  });

  it('is still heard when its entity has been destroyed on another worker, and can be given a new one', async () => {
    const { b, player, client, log, ask } = await cluster();
    await ask({ scope: 'cellar', to: at(0) });
    await until(() => b.entity(player.id) && client.scope.id === 'cellar');
    await ask({ action: 'die' });
    await until(() => client.entity === null);
    const { tick } = b.world;
    await until(() => b.world.tick > tick + 2);
    expect(await ask({ action: 'respawn' })).toBe('b');
    await until(() => client.entity?.name === 'heir');
    client.close();
    await until(() => log.length > 0);
    expect([log, client.scope.id]).toEqual([['b: heir left, the client left'], 'attic']);
  });

  it('loses no message that is on its way as its entity is destroyed on another worker', async () => {
    const { b, player, client, ask } = await cluster();
    await ask({ scope: 'cellar', to: at(0) });
    await until(() => b.entity(player.id) && client.scope.id === 'cellar');
    const heard = [];
    b.server.on('message', (_client, { count }) => heard.push(count));
    client.send({ count: 0, action: 'die' });
    for (const count of [1, 2]) client.send({ count });
    await until(() => client.entity === null);
    await ask({ count: 3 });
    await until(() => heard.includes(3));
    expect(heard).toEqual([0, 1, 2, 3]);
  });

  it('is still heard when its entity is destroyed just before it would be handed over', async () => {
    const { client, ask } = await cluster();
    await ask({ scope: 'cellar', to: at(0), action: 'die' });
    await until(() => client.entity === null);
    expect(await ask()).toBe('a');
  });

  it('leaves when the worker that it is connected to falls silent', async () => {
    const { a, b, player, log, ask } = await cluster();
    await ask({ scope: 'cellar', to: at(0) });
    await until(() => b.entity(player.id));
    expect(await ask()).toBe('b');
    await a.stop();
    for (let tick = 0; tick < 9 * 60; tick++) b.world.step();
    expect(log).toEqual([]);
    for (let tick = 0; tick < 3 * 60; tick++) b.world.step();
    expect(log).toEqual(['b: player left, the worker that it was connected to has gone']);
  });

  it('leaves with no entity, if it has come back through another worker before its first is missed', async () => {
    const { a, b, player, ask } = await cluster();
    await ask({ scope: 'cellar', to: at(0) });
    await until(() => b.entity(player.id));
    await ask();
    await a.stop();
    await join(b.server, { credentials: player.id });
    const left = [];
    b.server.on('leave', ({ entity }) => left.push(entity));
    for (let tick = 0; tick < 12 * 60; tick++) b.world.step();
    expect(left).toEqual([null]);
  });

  it("has its entity's party, when it is admitted by that entity's id", async () => {
    const { a, b } = await cluster();
    const server = serve(a, { admit: ({ credentials }) => ({ entity: credentials }) });
    for (const [scope, party] of [
      [a.world.scope('street'), 'green'],
      [b.world.scope('hall'), 'blue'],
    ])
      expect((await join(server, { credentials: addBody(scope, { party }).id })).party).toBe(party);
  });

  it('carries on when a standby takes over the scope that it is in', async () => {
    const { a, b, start, player, client, ask } = await cluster();
    const { entity } = client;
    const statue = client.world.scope('hall').find('statue');
    const c = await start('c', ['hall']);
    await ask({ scope: 'hall', to: at(1) });
    await until(() => b.entity(player.id));
    const late = await join(a.server, { credentials: player.id });
    await b.stop();
    await until(() => c.entity(player.id));
    expect(await ask({ scope: 'hall', to: at(2) })).toBe('c');
    await until(() => entity.position.x === 2);
    await until(() => late.update() ?? late.entity?.position.x === 2);
    expect([client.entity === entity, statue.destroyed]).toEqual([true, false]);
  });
});
