import { CharacterMover, createHit, createHits, HitFlags } from 'portalcast';
import { memoryBus } from 'portalcast/cluster';
import { describe, expect, it } from 'vitest';
import { NO_TURN, ORIGIN, range, vec } from '../support/math.js';
import { BUSES } from '../support/nats-server.js';
import { box, boxMesh, capsule, sphere } from '../support/shapes.js';
import {
  addBall,
  eventually,
  FORWARD,
  lagging,
  shoot,
  solid,
  startForTest,
  startTown,
  ticksPass,
  townLevel,
} from './town.js';

const { Aperture, Rewound, ThroughPortal, Truncated } = HitFlags;
const near = (x, y, z) => ({ x: expect.closeTo(x, 9), y: expect.closeTo(y, 9), z: expect.closeTo(z, 9) });

describe.each(BUSES)('the band, on $name', ({ use }) => {
  const newGame = use();

  it('ends a cast on its edge, which is no miss', async () => {
    const { a, street } = await startTown(newGame());
    await eventually(() => {
      expect(shoot(a, street)).toMatchObject({
        flags: ThroughPortal | Truncated,
        distance: 7,
        point: near(0, 0, 7),
        pointInScope: near(0, 0, 107),
        normal: near(0, 0, -1),
        scope: a.world.scope('hall'),
        link: a.world.portal('door').links[0],
        entity: null,
        collider: null,
        portalCount: 1,
      });
      expect(shoot(a, street, { distance: 7 })).toBeNull();
      // Out by the side, 2 beyond the rim.
      expect(shoot(a, street, { from: vec(-4, 0, 4), along: vec(4, 0, 1) }).pointInScope).toEqual(near(3, 0, 105.75));
      // A shape is cut short as it starts to leave, since what it would touch next is not known.
      const hit = createHit();
      expect(a.queries.sweepSphere(null, street, ORIGIN, 0.5, FORWARD, 100, hit)).toBe(true);
      expect(hit).toMatchObject({ flags: ThroughPortal | Truncated, distance: 6.5, point: near(0, 0, 7) });
    });
    expect(a.stats.truncations).toBeGreaterThanOrEqual(3);
  });

  it('is as deep as the worker asks, whatever the owner was told', async () => {
    const [connect, level] = [newGame(), await townLevel()];
    const a = await startForTest('a', ['street'], level, await connect(), { bandDepth: 20 });
    await startForTest('b', ['hall'], level, await connect());
    await eventually(() => expect(shoot(a, a.world.scope('street')).entity?.name).toBe('gong'));
  });

  it('is cut on the plane while nobody owns the far scope', async () => {
    const { a, b, street, hall } = await startTown(newGame());
    addBall(hall, 'guard', vec(0, 0, 106));
    await eventually(() => expect(shoot(a, street).entity?.name).toBe('guard'));
    await b.stop();
    await eventually(() => expect(shoot(a, street)).toMatchObject({ flags: ThroughPortal | Truncated, distance: 5 }));
    const hits = createHits(4);
    expect(a.queries.overlapSphere(null, street, vec(0, 0, 4.8), 1.5, hits)).toBe(1);
    expect(hits[0]).toMatchObject({ flags: ThroughPortal | Truncated, point: near(0, 0, 5) });
  });

  it('holds read-only ghosts of the bodies and the scenery in it, and nothing else', async () => {
    const wall = solid('wall', vec(0.8, 0, 106.5), boxMesh(0.1));
    const { a, street, hall } = await startTown(newGame(), { hall: [wall] });
    const guard = addBall(hall, 'guard', vec(0, 0, 106), { tag: 'Guard', data: { health: 3 } });
    const head = hall.createEntity({ name: 'head', parent: guard, position: vec(0, 0.7, 0) });
    head.addCollider({ shape: sphere(0.1), data: 'soft' });
    addBall(hall, 'cook', vec(0, 0, 130));
    const far = a.world.scope('hall');
    await eventually(() => expect(far.entities.map(({ name }) => name).sort()).toEqual(['guard', 'head', 'wall']));

    const ghost = far.find('guard');
    expect(ghost).toMatchObject({ id: guard.id, ghost: true, tag: 'Guard', data: { health: 3 }, body: 'rigid' });
    await eventually(() => {
      const { entity, distance, flags } = shoot(a, street);
      expect([entity === ghost, distance, flags]).toEqual([true, 5.75, ThroughPortal]);
      expect(shoot(a, street, { from: vec(0, 0.7, 0) }).collider.data).toBe('soft');
      expect(shoot(a, street, { from: vec(0.8, 0, 0) }).entity.name).toBe('wall');
    });
    const changes = [
      () => ghost.moveTo(ORIGIN),
      () => ghost.destroy(),
      () => ghost.addCollider({ shape: sphere(1) }),
      () => ghost.colliders[0].setShape(sphere(1)),
      () => far.createEntity({ parent: ghost }),
      () => Object.assign(ghost, { tag: 'Cook' }),
    ];
    for (const change of changes) expect(change).toThrow(/read-only ghost/);
    expect(() => far.createEntity()).toThrow(/"hall" is not owned/);

    guard.data.health = 2;
    guard.colliders[0].setShape(box(0.5));
    hall.find('wall').destroy();
    await eventually(() =>
      expect([shoot(a, street).distance, ghost.data.health, far.find('wall')]).toEqual([5.5, 2, undefined]),
    );
    guard.moveTo(vec(0, 0, 140));
    await eventually(() => expect([ghost.destroyed, a.stats.ghosts]).toEqual([true, 0]));
  });

  it('lists all hits up to the truncation, and adds one to an overlap that reaches past it', async () => {
    const { a, street, hall } = await startTown(newGame());
    addBall(hall, 'guard', vec(0, 0, 106));
    addBall(hall, 'beyond', vec(0, 0, 107.3));
    const hits = createHits(8);
    const list = (count) => hits.slice(0, count).map(({ entity, distance }) => [entity?.name, +distance.toFixed(6)]);
    await eventually(() => {
      expect(list(a.queries.raycastAll(null, street, ORIGIN, FORWARD, 100, hits))).toEqual([
        ['guard', 5.75],
        [undefined, 7],
      ]);
      expect(list(a.queries.overlapSphere(null, street, vec(0, 0, 4.5), 2.4, hits))).toEqual([['guard', 1.25]]);
      expect(list(a.queries.overlapBox(null, street, vec(0, 0, 4.5), vec(1, 1, 2.52), NO_TURN, hits))).toEqual([
        ['guard', 1.25],
        [undefined, 2.5],
      ]);
      expect(hits[1].flags).toBe(ThroughPortal | Truncated);
    });
  });

  it('keeps the truncation in a short buffer whenever what it cannot see might be among the nearest', async () => {
    const { a, street, hall } = await startTown(newGame());
    addBall(hall, 'guard', vec(0, 0, 106));
    addBall(street, 'behind', vec(0, 0, 1));
    const nearest = (capacity) => {
      const hits = createHits(capacity);
      expect(a.queries.overlapSphere(null, street, vec(0, 0, 4.5), 4, hits)).toBe(capacity);
      return hits.map(({ entity, flags }) => (flags & Truncated ? 'truncation' : entity.name));
    };
    await eventually(() => expect(nearest(3)).toEqual(['guard', 'truncation', 'behind']));
    expect(nearest(2)).toEqual(['guard', 'truncation']);
    expect(nearest(1)).toEqual(['guard']);
  });

  it('shows ghosts at the same past tick as their owner does, and at most two ticks old', async () => {
    const { a, b, street, hall } = await startTown(newGame(), {}, { tickRate: 20 });
    const depthAt = (tick) => 1 + 0.05 * (tick % 10);
    const guard = addBall(hall, 'guard', vec(0, 0, 106));
    b.on('tick', ({ tick }) => guard.moveTo(vec(0, 0, 105 + depthAt(tick))));
    await ticksPass(8, a, b);
    // A stall of this process can make frames late, so a run of ticks without one is waited for.
    await eventually(() => {
      const now = a.world.tick;
      expect([0, 1, 2].map((age) => expect.closeTo(4.75 + depthAt(now - age), 9))).toContainEqual(
        shoot(a, street).distance,
      );
      for (const tick of [now - 5, now - 4.5, now - 3.25, now - 2]) {
        const truth = shoot(b, hall, { from: vec(0, 0, 105.1), tick }).distance + 5.1;
        expect(shoot(a, street, { tick })).toMatchObject({
          distance: expect.closeTo(truth, 9),
          tick,
          flags: ThroughPortal | Rewound,
        });
      }
    });
  });

  it('lets a character walk through, and stops it at a door whose far side is down', async () => {
    const floor = (z) => solid('floor', vec(0, -1.5, z), box(20, 0.5, 20));
    const { a, b, street } = await startTown(newGame(), { street: [floor(0)], hall: [floor(105)] });
    const walk = (name) => {
      const entity = street.createEntity({ name, body: 'character', position: vec(0, -0.29, 3.5) });
      entity.addCollider({ shape: capsule(0.3, 0.4) });
      const mover = new CharacterMover(entity);
      a.on('tick', () => entity.destroyed || mover.move(vec(0, -0.05, 0.2)));
      return entity;
    };
    walk('first');
    const { position } = await eventually(() => b.world.scope('hall').find('first') ?? expect.fail());
    expect(position.y).toBeCloseTo(-0.3, 2);
    await b.stop();
    await eventually(() => expect(shoot(a, street).distance).toBe(5));
    const second = walk('second');
    await eventually(() => expect(second.position.z).toBeCloseTo(4.7, 2));
    await ticksPass(3, a);
    expect(second.scope).toBe(street);
  });

  it('is fresh for the next tick after both workers have skipped some', async () => {
    const { a, b, street } = await startTown(newGame(), {}, { tickRate: 10 });
    const seen = [];
    a.on('tick', () => seen.push(shoot(a, street).distance));
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 700);
    await ticksPass(10, a, b);
    expect([a.stats.skippedTicks > 0, new Set(seen)]).toEqual([true, new Set([7])]);
  });

  it('cuts a shape short where it pokes through a further door that it does not hold', async () => {
    const hatch = { id: 'hatch', near: { scope: 'hall', position: vec(0, 0, 106.8) }, halfWidth: 1, halfHeight: 1 };
    const portals = [{ ...hatch, links: [{ far: { scope: 'loft' }, open: true }] }];
    const { a, street } = await startTown(newGame(), { scopes: [{ id: 'loft' }], portals });
    const hit = createHit();
    await eventually(() => {
      expect(a.queries.sweepSphere(null, street, ORIGIN, 0.5, FORWARD, 6.4, hit, { maxPortals: 2 })).toBe(true);
      expect(hit).toMatchObject({ flags: ThroughPortal | Truncated, distance: expect.closeTo(6.3, 9) });
    });
  });

  it('works in 2D', async () => {
    const flat = (id) => ({ id, dimensions: 2 });
    const gate = { id: 'gate', near: { scope: 'left', position: { x: 50, y: 0 } }, halfWidth: 20 };
    const links = [{ far: { scope: 'right', rotation: Math.PI / 2 }, open: true }];
    const level = await townLevel({ scopes: [flat('left'), flat('right')], portals: [{ ...gate, links }] });
    const connect = newGame();
    const a = await startForTest('a', ['left'], level, await connect(), { bandDepth: 30 });
    const b = await startForTest('b', ['right'], level, await connect());
    const crate = b.world.scope('right').createEntity({ position: { x: 10, y: 20 }, rotation: 1 });
    crate.addCollider({ shape: { type: 'circle', radius: 4 } });
    const left = a.world.scope('left');
    const hits = createHits(2);
    await eventually(() => {
      expect(shoot(a, left, { from: { x: 0, y: -10 }, along: { x: 1, y: 0 } }).distance).toBeCloseTo(66, 9);
      expect(shoot(a, left, { from: { x: 0, y: 10 }, along: { x: 1, y: 0 } }).distance).toBeCloseTo(80, 9);
      expect(a.queries.overlapSphere(null, left, { x: 49, y: 0 }, 35, hits)).toBe(2);
      expect(hits[1]).toMatchObject({ flags: ThroughPortal | Truncated, distance: expect.closeTo(31, 4) });
    });
  });
});

describe.each(BUSES)('the layout, on $name', ({ use }) => {
  const newGame = use();

  it('has one tick on every worker, however late it starts', async () => {
    const { a, start } = await startTown(newGame());
    await ticksPass(10, a);
    const c = await start('c', []);
    await eventually(() => expect(c.world.tick).toBe(a.world.tick));
  });

  it('takes a change of a link from either side, from the tick at which it was made', async () => {
    const { a, b, street } = await startTown(newGame());
    const [here, there] = [a, b].map(({ world }) => world.portal('door').links[0]);
    const closedAt = b.world.tick + 1;
    there.close();
    await eventually(() => expect(shoot(a, street).flags).toBe(Aperture));
    await ticksPass(2, a, b);
    expect(shoot(a, street, { tick: closedAt + 1 }).flags & Aperture).toBe(Aperture);
    expect(shoot(a, street, { tick: closedAt - 1 }).flags & Aperture).toBe(0);
    here.open();
    await eventually(() => expect(there.isOpen).toBe(true));
  });

  it('settles changes that cross on their way', async () => {
    const { a, b } = await startTown(newGame());
    const links = [a, b].map(({ world }) => world.portal('door').links[0]);
    for (const [i, link] of links.entries()) link.setFar({ scope: link.far.scope, position: vec(0, 0, 200 + i) });
    await eventually(() => expect(links[0].far.position.z).toBe(links[1].far.position.z));
  });

  it('shares scopes, portals and links that are made, moved and destroyed as the game runs', async () => {
    const { a, b, street, start } = await startTown(newGame());
    const attic = b.world.createScope('the attic.* >');
    addBall(attic, 'bat', vec(0, 0, 1));
    const far = await eventually(() => a.world.scope('the attic.* >') ?? expect.fail());
    const hatch = a.world.createPortal({
      near: { scope: street, position: vec(9, 0, 5) },
      halfWidth: 1,
      halfHeight: 1,
    });
    hatch.createLink({ party: 7, far: { scope: far } }).open();
    await eventually(() =>
      expect(shoot(a, street, { from: vec(9, 0, 0), asker: { party: 7 } }).entity?.name).toBe('bat'),
    );

    hatch.setNear({ scope: street, position: vec(19, 0, 5) });
    const late = await start('c', []);
    await eventually(() => expect(late.world.portal(hatch.id).near.position.x).toBe(19));
    expect(late.world.portal(hatch.id).linkFor(7).isOpen).toBe(true);
    far.destroy();
    await eventually(() => expect([attic.destroyed, late.world.portal(hatch.id).links]).toEqual([true, []]));
  });
});

function oneBus() {
  const bus = memoryBus();
  return () => bus;
}

describe('what a worker does not hold is never a miss', () => {
  const sweep = (worker, scope, from, direction, distance) => {
    const hit = createHit();
    return worker.queries.sweepSphere(null, scope, from, 0.5, direction, distance, hit) ? hit : null;
  };

  it('for a ball that slides in a doorway while the owner is down', async () => {
    const { a, b, street } = await startTown(oneBus());
    const slide = () => sweep(a, street, vec(-0.3, 0, 4.9), vec(1, 0, 0), 0.6);
    await eventually(() => expect(slide()).toBeNull());
    await b.stop();
    await eventually(() => expect(slide()).toMatchObject({ flags: ThroughPortal | Truncated, distance: 0 }));
  });

  it('but a ball that is wider than the band may back out of a doorway', async () => {
    const { a, street } = await startTown(oneBus(), {}, { bandDepth: 0.4 });
    await eventually(() => expect(sweep(a, street, vec(0, 0, 4.7), vec(0, 0, -1), 2)).toBeNull());
    expect(sweep(a, street, vec(0, 0, 4.95), vec(0, 0, -1), 2)).toMatchObject({
      distance: 0,
      flags: ThroughPortal | Truncated,
    });
  });

  it('for a ball whose back leaves the band after its centre has gone through the face', async () => {
    const { a } = await startTown(oneBus());
    const graze = () => sweep(a, a.world.scope('hall'), vec(-1, 0, 105.05), vec(1, 0, -0.05), 10);
    await eventually(() => expect(graze()).toMatchObject({ flags: Truncated, distance: expect.closeTo(3.5, 1) }));
  });

  it('for a ball that pokes into the far scope beside the band, on its way to the door', async () => {
    const { a, street } = await startTown(oneBus(), { hall: [solid('crate', vec(-4.2, 0, 105.3), box(0.3))] });
    await eventually(() => expect(shoot(a, street).distance).toBe(7));
    expect(sweep(a, street, vec(-10, 0, 4.6), vec(10, 0, 0.4), 11)).toMatchObject({
      flags: ThroughPortal | Truncated,
      distance: 0,
    });
  });

  it('for a cast of no length outside any band', async () => {
    const { a } = await startTown(oneBus());
    expect(shoot(a, a.world.scope('hall'), { from: vec(0, 0, 120), distance: 0 })?.flags).toBe(Truncated);
  });

  it.each([1, 6])('behind a face that moves on each tick, if its owner hears of that every %i', async (lag) => {
    const [connect, posts] = [oneBus(), range(200).map((i) => solid('post', vec(0, 0, 106.9 + 2 * i), sphere(0.01)))];
    const level = await townLevel({ hall: posts });
    const a = await startForTest('a', ['street'], level, connect());
    const line = lagging(connect(), ['shared']);
    await startForTest('b', ['hall'], level, line.bus);
    const [street, hall, [link]] = [a.world.scope('street'), a.world.scope('hall'), a.world.portal('door').links];
    await eventually(() => expect(shoot(a, street).entity?.name).toBe('post'));
    const seen = [];
    line.hold();
    a.on('tick', () => {
      if (seen.length === 60) return;
      if (seen.length % lag === 0) {
        line.release();
        line.hold();
      }
      link.setFar({ scope: hall, position: vec(0, 0, 105 + 0.25 * seen.length) });
      const hit = shoot(a, street, { distance: 7 });
      seen.push(hit === null ? 'miss' : (hit.entity?.name ?? 'cut'));
    });
    await eventually(() => expect(seen.length).toBe(60));
    line.release();
    expect([seen.includes('miss'), seen.includes('post')]).toEqual([false, true]);
  });

  it('between the ticks at which an owner comes back after its ghosts were dropped', async () => {
    const hall = [solid('post', vec(0, 0, 106), sphere(0.5))];
    const { a, b, street, start } = await startTown(oneBus(), { hall }, { historyTicks: 2000 });
    const look = (tick) => shoot(a, street, { distance: 6.5, tick });
    await eventually(() => expect(look(undefined).entity?.name).toBe('post'));
    await b.stop();
    await ticksPass(70, a);
    const since = a.world.tick;
    await start('c', ['hall']);
    await eventually(() => expect(look(a.world.tick - 2)?.entity?.name).toBe('post'));
    expect(range(a.world.tick - since).map((i) => look(since + i + 0.5))).not.toContain(null);
  });

  it('while the band of a face that has jumped is filled', async () => {
    const { a, street } = await startTown(oneBus(), { hall: [solid('wall', vec(50, 0, 1), box(3, 3, 0.1))] });
    const [link] = a.world.portal('door').links;
    const moveTo = (x) => link.setFar({ scope: a.world.scope('hall'), position: vec(x, 0, 0) });
    moveTo(50);
    expect(shoot(a, street, { distance: 6.5 })).toMatchObject({ flags: ThroughPortal | Truncated, distance: 5 });
    await eventually(() => {
      expect(shoot(a, street).entity?.name).toBe('wall');
      moveTo(50.1);
    });
    expect(shoot(a, street).entity?.name).toBe('wall');
  });
});

it('a rewound leg in a band sees its faces as they were at that tick', async () => {
  const [near, far] = [
    { scope: 'hall', position: vec(0, 0, 106) },
    { scope: 'street', position: vec(50, 0, 0) },
  ];
  const portals = [{ id: 'inner', near, halfWidth: 1, halfHeight: 1, links: [{ far, open: true }] }];
  const { a, b, street } = await startTown(oneBus(), { portals }, { historyTicks: 2000 });
  const passes = (tick) => shoot(a, street, { tick, maxPortals: 2 }) === null;
  const tick = await eventually(() => {
    expect([passes(), passes(a.world.tick - 1)]).toEqual([true, true]);
    a.world.portal('inner').links[0].close();
    return a.world.tick;
  });
  await ticksPass(3, a, b);
  expect(shoot(a, street, { tick, maxPortals: 2 })?.portal?.id).not.toBe('inner');
  expect(shoot(a, street, { tick: tick + 1, maxPortals: 2 })?.flags ?? 0).not.toBe(0);
});

it('a new link leaves alone the ticks at which an earlier one had the same band', async () => {
  const [near, far] = [{ scope: 'hall' }, { scope: 'street', position: vec(50, 0, 0) }];
  const portals = [{ id: 'gate', near, halfWidth: 1, halfHeight: 1, links: [{ far, open: true }] }];
  const hall = [solid('post', vec(0, 0, -1), sphere(0.5))];
  const { a, b, street } = await startTown(oneBus(), { portals, hall }, { historyTicks: 2000 });
  const back = (tick) => shoot(a, street, { from: vec(50, 0, 3), along: vec(0, 0, -1), tick });
  const gate = a.world.portal('gate');
  const tick = await eventually(() => {
    expect(back(a.world.tick - 2)?.entity?.name).toBe('post');
    gate.links[0].destroy();
    return a.world.tick - 2;
  });
  await ticksPass(8, a, b);
  gate.createLink({ far: { ...far, scope: street } }).open();
  expect(back(undefined).flags).toBe(ThroughPortal | Truncated);
  expect(back(tick).entity?.name).toBe('post');
});
