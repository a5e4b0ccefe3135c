// Exact queries of changes that some worker hears of late.
import { createCrossings, createHit, createHits, HitFlags } from 'portalcast';
import { type Bus, memoryBus } from 'portalcast/cluster';
import { createWorld } from 'portalcast/level';
import { describe, expect, it } from 'vitest';
import { ORIGIN, range, turn, vec, Y } from '../support/math.js';
import { sphere } from '../support/shapes.js';
import {
  addBall,
  breakable,
  eventually,
  FORWARD,
  holding,
  lagging,
  shootExactly,
  solid,
  startForTest,
  ticksPass,
  townLevel,
} from './town.js';

const SCOPES = ['street', 'hall', 'cellar'];
const OPTIONS = { historyTicks: 4000 };
const EVERYTHING = ['messages', 'shared', 'handovers'];

/** A worker for each scope, of which the `odd` one has a bus of its own, and one world to compare them with. */
async function startWith<Line extends { bus: Bus }>(odd: string, tamper: (bus: Bus) => Line, options = {}) {
  const level = await townLevel({
    street: [solid('lamp', vec(0, 0, 30), sphere(1))],
    scopes: [{ id: 'cellar', entities: [solid('barrel', vec(0, 0, 8), sphere(1))] }],
  });
  const bus = memoryBus();
  const line = tamper(bus);
  const workers = [];
  for (const id of SCOPES)
    workers.push(await startForTest(id, [id], level, id === odd ? line.bus : bus, { ...OPTIONS, ...options }));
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

const startWithLag = (late: string, parts: string[]) => startWith(late, (bus) => lagging(bus, parts));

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
  it.each(Object.keys(CHANGES))('queries of those ticks, asked before or after, are right if it %s', async (name) => {
    const town = await startWithLag(late, ['shared']);
    town.line.hold();
    const tick = await town.change(town[maker], CHANGES[name]);
    const pierceEach = (asker) => Promise.all(range(4).map((i) => pierce(asker, 'street', ORIGIN, tick + i)));
    const early = pierceEach(town.street);
    await ticksPass(2, ...town.workers);
    town.line.release();
    const expected = await pierceEach(alone(town.single));
    expect(await early).toEqual(expected);
    await ticksPass(1, ...town.workers);
    expect(await pierceEach(town.street)).toEqual(expected);
  });
});

describe('a query of the present', () => {
  it.each(Object.keys(CHANGES))('goes by one layout, if an owner %s while it travels', async (name) => {
    const town = await startWithLag('hall', ['messages']);
    town.line.hold();
    const answer = pierce(town.street, 'street', ORIGIN);
    await town.change(town.hall, CHANGES[name]);
    town.line.release();
    expect(await answer).toEqual(await pierce(alone(town.single), 'street', ORIGIN));
  });

  it('is answered through a face that has always moved on by the time that the owner looks', async () => {
    const { street, hall, line } = await startWithLag('hall', ['messages']);
    const exits = new Map();
    line.hold();
    hall.on('tick', ({ tick }) => {
      exits.set(tick, 106 + exits.size / 64);
      linkOf(hall.world).setFar(face(hall.world, 'hall', exits.get(tick)));
      line.release();
      line.hold();
    });
    const { flags, distance } = await shootExactly(street, street.world.scope('street'));
    expect(flags).toBe(HitFlags.ThroughPortal);
    expect([...exits.values()]).toContain(124 - distance);
  });

  it('writes its crossings with its hit, as the last try found them', async () => {
    const { street, hall, line, change } = await startWithLag('hall', ['messages']);
    const crossings = createCrossings(2);
    line.hold();
    const answer = street.exact.raycast(
      null,
      street.world.scope('street'),
      ORIGIN,
      FORWARD,
      100,
      createHit(),
      {},
      crossings,
    );
    await change(hall, CHANGES['moves the far face']);
    expect(crossings[0].link).toBe(null);
    line.release();
    await answer;
    expect(crossings.map(({ exitPoint }) => exitPoint.z)).toEqual([110, 0]);
  });

  it('keeps its asker and options when it has to look again', async () => {
    const { street, hall, line, change } = await startWithLag('hall', ['messages']);
    const shooter = addBall(street.world.scope('street'), 'shooter', ORIGIN);
    const [hits, asker, options] = [createHits(4), { entity: shooter }, { maxPortals: 1 }];
    line.hold();
    const answer = street.exact.raycastAll(asker, shooter.scope, ORIGIN, FORWARD, 100, hits, options);
    Object.assign(asker, { entity: null });
    options.maxPortals = 0;
    await change(hall, CHANGES['moves the far face']);
    line.release();
    expect(hits.slice(0, await answer)).toMatchObject([{ entity: { name: 'gong' }, distance: 14 }]);
  });

  it('lists a body once, though it has passed the door by the time that the far owner looks', async () => {
    const { street, hall, line } = await startWithLag('hall', ['messages']);
    const runner = addBall(street.world.scope('street'), 'runner', vec(0, 0, 3));
    line.hold();
    const answer = pierce(street, 'street', ORIGIN);
    runner.moveTo(vec(0, 0, 9));
    await eventually(() => expect(hall.entity(runner.id)).toBeDefined());
    line.release();
    expect((await answer).map(([name]) => name)).toEqual(['runner', 'gong']);
  });

  it('finds a body that is handed over while it travels, even once its ghost has gone', async () => {
    const { street, hall, workers, line } = await startWithLag('hall', ['messages']);
    const runner = addBall(hall.world.scope('hall'), 'runner', vec(0, 0, 106));
    line.hold();
    const answer = shootExactly(street, street.world.scope('street'));
    runner.moveTo(vec(0, 0, 101));
    await eventually(() => expect(street.entity(runner.id)).toBeDefined());
    await eventually(() => expect(hall.world.scope('street').find('runner')).toBeUndefined());
    await ticksPass(1, ...workers);
    line.release();
    expect(await answer).toMatchObject({ entity: { id: runner.id }, distance: 0.75 });
  });
});

it('is truncated at a tick that the owner has no layout for, as the bus took only the move after', async () => {
  let isSlow = false;
  const town = await startWith('street', (bus) => holding(bus, 'shared', 'write', () => isSlow));
  isSlow = true;
  const ticks = [];
  for (const [id, z] of [
    ['hall', 106],
    ['cellar', 0],
    ['hall', 108],
  ])
    ticks.push(await town.change(town.street, (world) => linkOf(world).setFar(face(world, id, z))));
  town.line.release();
  await eventually(() => expect(linkOf(town.hall.world).far.position.z).toBe(108));
  const [first, skipped, last] = await Promise.all(
    ticks.map((tick) => pierce(town.street, 'street', ORIGIN, tick + 1)),
  );
  expect([first, last].map(([[, distance]]) => distance)).toEqual(['18.0000', '16.0000']);
  expect(skipped.map(([, , flags]) => flags & HitFlags.Truncated)).toEqual([HitFlags.Truncated]);
  expect(town.street.stats.unanswered).toBe(1);
});

it('workers agree on a face that has moved by a hair', async () => {
  const { street, hall, change } = await startWithLag('hall', []);
  for (const x of [0.5 - 4e-15, 0.5])
    await change(street, (world) => doorOf(world).setNear(face(world, 'street', 5, x)));
  expect(doorOf(hall.world).near.position.x).toBe(0.5);
});

it('workers agree on which of two far faces in one place a stranger takes, whichever each made first', async () => {
  const { street, hall, workers, change } = await startWithLag('hall', []);
  await change(street, (world) => linkOf(world).destroy());
  for (const [{ world }, party] of [
    [street, 'red'],
    [hall, 'blue'],
  ])
    doorOf(world)
      .createLink({ party, far: face(world, 'hall', 105) })
      .open();
  await eventually(() => expect(workers.map(({ world }) => doorOf(world).links.length)).toEqual([2, 2, 2]));
  const hit = createHit();
  await hall.exact.raycast(null, hall.world.scope('hall'), vec(0, 0, 110), vec(0, 0, -1), 9, hit);
  expect([hit.flags, hit.link.party, hall.stats.unanswered]).toEqual([0, 'blue', 0]);
});

it('an overlap lists both faces of a closed portal, though they are equally far', async () => {
  const { street, single, change } = await startWithLag('hall', []);
  const at = (world, x, angle) => ({ ...face(world, 'hall', 50, x), rotation: turn(Y, angle) });
  await change(street, (world) =>
    world
      .createPortal({ id: 'hatch', near: at(world, 1, Math.PI / 2), halfWidth: 1, halfHeight: 1 })
      .createLink({ far: at(world, -1, Math.PI / 2) }),
  );
  const count = ({ world, exact }) => exact.overlapSphere(null, world.scope('hall'), vec(0, 0, 50), 2, createHits(4));
  expect([await count(street), count(alone(single))]).toEqual([2, 2]);
});

it('a portal that is made anew at another size keeps its new link on every worker', async () => {
  const { street, single, change } = await startWithLag('hall', []);
  await change(street, (world) => {
    doorOf(world).destroy();
    world
      .createPortal({ id: 'door', near: face(world, 'street', 5), halfWidth: 3, halfHeight: 1 })
      .createLink({ far: face(world, 'hall', 105) })
      .open();
  });
  expect(await pierce(street, 'street', ORIGIN)).toEqual(await pierce(alone(single), 'street', ORIGIN));
});

/** What is done in one step to a ball that stands before the door. */
const TRIPS = {
  'goes in': (ball) => ball.moveTo(vec(0, 0, 12)),
  'goes in and comes out': (ball) => [vec(0, 0, 12), vec(0, 0, 104)].map((goal) => ball.moveTo(goal)),
  'teleports in': (ball) => ball.teleport(vec(0, 0, 112), undefined, ball.scope.world.scope('hall')),
};

describe.each(['hall', 'cellar'])('before word of a step has reached the owner of the %s', (late) => {
  describe.each([[EVERYTHING], [['handovers']]])('by %s', (parts) => {
    it.each(Object.keys(TRIPS))('its rewound query finds a body that %s', async (name) => {
      const town = await startWithLag(late, parts);
      const inStreet = (world) => world.scope('street');
      await town.change(town.street, (world) => addBall(inStreet(world), 'ball', vec(0, 0, 4)));
      town.line.hold();
      const tick = await town.change(town.street, (world) => TRIPS[name](inStreet(world).find('ball')));
      const pierceEach = (asker) =>
        Promise.all([0.5, 1, 2].map((i) => pierce(asker, 'hall', vec(0, 0, 106), tick + i)));
      const answer = pierceEach(town[late]);
      await ticksPass(2, ...town.workers);
      town.line.release();
      expect(await answer).toEqual(await pierceEach(alone(town.single)));
    });
  });
});

it('asks around once for the ticks so far, and waits only once for a worker that is silent', async () => {
  const { hall, street, line } = await startWith('cellar', breakable, { exactTimeoutMs: 500 });
  const gong = [['gong', '13.0000', HitFlags.Rewound]];
  const look = (tick) => pierce(hall, 'hall', vec(0, 0, 106), tick);
  /** On this bus, what waits for no timer is over before the event loop turns. */
  const atOnce = (answer) => Promise.race([answer, new Promise(setImmediate)]);
  await ticksPass(4, hall, street);
  const { tick } = hall.world;
  await look(tick);
  line.cut();
  expect(await atOnce(look(tick - 1))).toEqual(gong);
  for (const wrap of [(answer) => answer, atOnce]) {
    await ticksPass(3, hall, street);
    expect(await wrap(look(Math.min(hall.world.tick, street.world.tick)))).toEqual(gong);
  }
  line.mend();
});
