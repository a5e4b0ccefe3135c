// Exact queries of changes that some worker hears of late.
import { createHits } from 'portalcast';
import { memoryBus } from 'portalcast/cluster';
import { createWorld } from 'portalcast/level';
import { describe, expect, it } from 'vitest';
import { ORIGIN, range, vec } from '../support/math.js';
import { sphere } from '../support/shapes.js';
import { eventually, FORWARD, lagging, solid, startForTest, ticksPass, townLevel } from './town.js';

const SCOPES = ['street', 'hall', 'cellar'];
const OPTIONS = { historyTicks: 4000 };

/** A worker for each scope, one of which can be kept from hearing, and one world to compare them with. */
async function startWithLag(late: string, parts: string[], bus = memoryBus(), options = {}) {
  const level = await townLevel({
    street: [solid('lamp', vec(0, 0, 30), sphere(1))],
    scopes: [{ id: 'cellar', entities: [solid('barrel', vec(0, 0, 8), sphere(1))] }],
  });
  const line = lagging(bus, parts);
  const workers = [];
  for (const id of SCOPES)
    workers.push(await startForTest(id, [id], level, id === late ? line.bus : bus, { ...OPTIONS, ...options }));
  const [street, hall, cellar] = workers;
  const single = createWorld(level, OPTIONS);
  const keepUp = ({ tick }) => {
    while (single.tick < tick) single.step();
  };
  /** Resolves, once all have stepped well past it, to the tick before a change made on a worker and in the one world. */
  const change = async (worker, make) => {
    const tick = await eventually(() => {
      const { tick } = worker.world;
      expect(workers.map(({ world }) => world.tick)).toEqual([tick, tick, tick]);
      keepUp(worker.world);
      for (const world of [worker.world, single]) make(world);
      return tick;
    });
    await ticksPass(4, ...workers);
    keepUp(worker.world);
    return tick;
  };
  await ticksPass(2, ...workers);
  return { street, hall, cellar, workers, single, line, change };
}

/** All that a ray along z meets. */
async function pierce({ world, exact }, scopeId: string, from, tick?: number) {
  const hits = createHits(4);
  const count = await exact.raycastAll(null, world.scope(scopeId), from, FORWARD, 100, hits, { tick });
  return hits.slice(0, count).map(({ entity, distance, flags }) => [entity?.name, distance.toFixed(4), flags]);
}

const alone = (world) => ({ world, exact: world.queries });
const doorOf = (world) => world.portal('door');
const linkOf = (world) => doorOf(world).links[0];
const face = (world, scopeId: string, z: number, x = 0) => ({ scope: world.scope(scopeId), position: vec(x, 0, z) });

const CHANGES = {
  'moves the far face': (world) => linkOf(world).setFar(face(world, 'hall', 110)),
  'leads the link to a third scope': (world) => linkOf(world).setFar(face(world, 'cellar', 0)),
  'moves the near face out of the way': (world) => doorOf(world).setNear(face(world, 'street', 5, 9)),
  'closes the link': (world) => linkOf(world).close(),
  'destroys the link': (world) => linkOf(world).destroy(),
  'destroys the portal': (world) => doorOf(world).destroy(),
  'puts a new portal in the way': (world) =>
    world
      .createPortal({ id: 'hatch', near: face(world, 'street', 2), halfWidth: 1, halfHeight: 1 })
      .createLink({ far: face(world, 'cellar', 0) })
      .open(),
};

const LAGS = [
  ['street', 'hall'],
  ['hall', 'street'],
  ['cellar', 'street'],
];

describe.each(LAGS)('when the owner of the %s changes the layout, and that of the %s hears late', (maker, late) => {
  it.each(Object.keys(CHANGES))('history has it at its own tick if it %s', async (name) => {
    const town = await startWithLag(late, ['shared']);
    town.line.hold();
    const tick = await town.change(town[maker], CHANGES[name]);
    town.line.release();
    await ticksPass(1, ...town.workers);
    for (const time of range(4).map((i) => tick + i))
      expect(await pierce(town.street, 'street', ORIGIN, time)).toEqual(
        await pierce(alone(town.single), 'street', ORIGIN, time),
      );
  });
});
