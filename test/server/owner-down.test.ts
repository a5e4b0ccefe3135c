import { createHit, HitFlags } from 'portalcast';
import { memoryBus, startWorker } from 'portalcast/cluster';
import { loadLevel } from 'portalcast/level';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Say } from '../../src/replication/protocol.js';
import { at, BALL, join, serve } from '../client/support.js';

const FILE = {
  version: 1,
  scopes: [
    { id: 'street' },
    { id: 'hall', entities: [{ name: 'statue', position: at(0, 0, 9), colliders: [{ shape: BALL }] }] },
  ],
  portals: [
    {
      id: 'door',
      near: { scope: 'street' },
      halfWidth: 1,
      halfHeight: 1,
      links: [{ far: { scope: 'hall' }, open: true }],
    },
  ],
};

/** A client in the street looks at the statue in the hall, whose owner can be silenced. */
async function watchHall(options = {}) {
  const level = await loadLevel(Buffer.from(JSON.stringify(FILE)), { onWarning() {} });
  const bus = memoryBus();
  const start = async (id, scopes, own = bus) => {
    const worker = await startWorker({ id, level, scopes, bus: own, tickRate: 60 });
    onTestFinished(() => worker.stop());
    return worker;
  };
  const line = { isSilent: false };
  const messages = Object.assign(Object.create(bus.messages), {
    publish: (...values) => line.isSilent || bus.messages.publish(...values),
  });
  const owner = await start('b', ['hall'], Object.assign(Object.create(bus), { messages }));
  const neighbour = await start('a', ['street']);
  const client = await join(serve(neighbour, { admit: () => ({ scope: 'street' }) }), options);
  const hit = createHit();
  const look = () => {
    client.update();
    if (!client.scope || !client.queries.raycast(null, client.scope, at(0, 0, -1), at(0, 0, 1), 50, hit)) return null;
    return [hit.flags & HitFlags.Truncated ? 'truncated' : hit.entity.name, hit.distance];
  };
  const sees = (...expected) => expect.poll(look, { interval: 5, timeout: 20_000 }).toEqual(expected);
  await sees('statue', 9.75);
  return { start, neighbour, owner, line, client, sees };
}

describe("a client's view of another worker's scope", () => {
  it('is truncated on the plane while that has no owner, and keeps its replicas for the next', async () => {
    const { start, owner, client, sees } = await watchHall();
    const statue = client.world.scope('hall').find('statue');
    const onLayout = vi.fn();
    client.on('layout', onLayout);
    await owner.stop();
    await sees('truncated', 1);
    expect([statue.scope.remote, onLayout.mock.calls.length > 0]).toEqual([true, true]);
    await start('c', ['hall']);
    await sees('statue', 9.75);
    expect(client.world.scope('hall').find('statue')).toBe(statue);
  });

  it('keeps the replica of a body that waits long to be handed over', async () => {
    const { start, neighbour, owner, client, sees } = await watchHall();
    const walker = neighbour.world.scope('street').createEntity({ body: 'character', position: at(0.8, 0, -1) });
    const find = () => {
      client.update();
      return client.find(walker.id);
    };
    await expect.poll(find).toBeDefined();
    const [replica, tick] = [find(), neighbour.world.tick];
    await owner.stop();
    walker.moveTo(at(0.8, 0, 1));
    await expect.poll(() => !find() || client.renderTick > tick + 160, { timeout: 20_000 }).toBe(true);
    await start('c', ['hall']);
    await sees('statue', 9.75);
    expect(find()).toBe(replica);
  });

  it('is truncated while an owner that still has its lease is silent', async () => {
    const { line, sees } = await watchHall();
    line.isSilent = true;
    await sees('truncated', 1);
    line.isSilent = false;
    await sees('statue', 9.75);
  });

  it('does not run ahead of render time after its own worker has stalled', async () => {
    const { owner, client } = await watchHall({ delay: 0.5 });
    const [statue, replica] = [owner, client].map(({ world }) => world.scope('hall').find('statue'));
    const start = owner.world.tick;
    owner.on('tick', ({ tick }) => statue.moveTo(at(tick - start, 0, 9)));
    const until = (condition) => vi.waitUntil(condition, { interval: 5, timeout: 20_000 });
    client.wire.alter = (bytes) => (bytes[0] === Say.Tick && owner.world.tick < start + 100 ? [] : [bytes]);
    await until(() => {
      client.update();
      return client.renderTick > start + 65 && replica.position.x > 0;
    });
    expect(replica.position.x).toBeLessThan(client.renderTick - start + 0.01);
  });
});
