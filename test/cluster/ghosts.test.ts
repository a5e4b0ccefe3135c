import { CharacterMover, createHit, createHits, HitFlags } from 'portalcast';
import { describe, expect, it } from 'vitest';
import { NO_TURN, ORIGIN, vec } from '../support/math.js';
import { BUSES } from '../support/nats-server.js';
import { box, boxMesh, capsule, sphere } from '../support/shapes.js';
import { addBall, eventually, FORWARD, shoot, solid, startForTest, startTown, ticksPass, townLevel } from './town.js';

const { Rewound, ThroughPortal, Truncated } = HitFlags;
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
