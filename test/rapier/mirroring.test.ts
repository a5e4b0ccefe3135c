import { createHit, EventVolume, World } from 'portalcast';
import { RapierPhysics } from 'portalcast/rapier';
import { describe, expect, it } from 'vitest';
import { add, box, doorScene, near, RAPIER, setUp, speedOf, v, WEIGHTLESS } from './scenes.js';

const CUBE = [-1, 1].flatMap((x) => [-1, 1].flatMap((y) => [0, 1].flatMap((z) => [x, z, y])));
const SQUARE = { positions: [-1, 1, -1, 1, 1, -1, 1, 1, 1, -1, 1, 1], indices: [0, 1, 2, 0, 2, 3] };
const floorOf = (scope) => add(scope, box(20, 0.5, 20), v(0, -0.5, 0));

describe('colliders', () => {
  it.each([
    ['sphere', { shape: { type: 'sphere', radius: 2 } }],
    ['box', { shape: box(1, 2, 3) }],
    ['capsule', { shape: { type: 'capsule', radius: 0.5, halfHeight: 1.5 } }],
    ['cylinder', { shape: { type: 'cylinder', radius: 0.5, halfHeight: 2 } }],
    ['scaled hull', { shape: { type: 'hull', positions: CUBE }, scale: v(1, 2, -1) }],
    ['mirrored hull', { shape: { type: 'hull', positions: CUBE }, scale: v(1, -2, 1) }],
    ['flat hull', { shape: { type: 'hull', positions: SQUARE.positions } }],
    ['scaled mesh', { shape: { type: 'mesh', ...SQUARE }, scale: v(2, -3, 1) }],
    ['turned box', { shape: box(1, 2, 3), position: v(0, 1), rotation: { x: 0.2, y: 0.3, z: 0.1, w: 1 } }],
  ])('put the top of a %s on a child where a ray finds it', (_, options) => {
    const { world, physics, run, street } = setUp();
    const parent = street.createEntity({ position: v(0, 3) });
    const collider = street.createEntity({ parent, position: v(0.1, 1) }).addCollider(options);
    run(1);
    const hit = createHit();
    expect(world.queries.raycast(null, street, v(0, 20, 0.1), v(0, -1), 50, hit)).toBe(true);
    const theirs = physics.worldOf(street).castRay(new RAPIER.Ray(v(0, 20, 0.1), v(0, -1)), 50, true);
    expect(theirs.timeOfImpact).toBeCloseTo(hit.distance, 2);
    expect(physics.colliderOf(street, theirs.collider.handle)).toBe(collider);
  });

  it.each([
    ['point', { type: 'hull', positions: [0, 0, 0] }],
    ['line', { type: 'hull', positions: [0, 0, 0, 1, 0, 0] }],
    ['flat hull', { type: 'hull', positions: SQUARE.positions }],
    ['open mesh', { type: 'mesh', ...SQUARE }],
    ['ball of no size', { type: 'sphere', radius: 0 }],
  ])('let a body that is only a %s fall', (_, shape) => {
    const { run, street } = setUp();
    const body = add(street, shape, v(), { body: 'rigid' });
    add(street, { type: 'mesh', positions: [0, 0, 0], indices: [0, 0, 0] }, v());
    run(60);
    expect(body.position.y).toBeCloseTo(-4.9, 0);
  });

  it.each([
    ['destroyed', (floor) => floor.destroy()],
    ['switched off', (floor) => Object.assign(floor, { active: false })],
    ['disabled', (floor) => Object.assign(floor.colliders[0], { enabled: false })],
    ['stripped', (floor) => floor.colliders[0].destroy()],
    ['reshaped', (floor) => floor.colliders[0].setShape(box(0.1))],
    ['teleported', (floor) => floor.teleport(v(0, -50))],
    ['moved', (floor) => floor.moveTo(v(0, -50))],
    ['sent to another scope', (floor, hall) => floor.teleport(floor.position, undefined, hall)],
    ['put on a layer that is left out', (floor) => Object.assign(floor, { layer: 5 })],
  ])('drop a sleeping crate when its floor is %s', (_, change) => {
    const { physics, run, throwCrate, street, hall } = setUp({ layers: 1 });
    const floor = floorOf(street);
    const crate = throwCrate(street, v(3, 0.3));
    run(200);
    expect(physics.body(crate).rigidBody.isSleeping()).toBe(true);
    change(floor, hall);
    run(30);
    expect(crate.position.y).toBeLessThan(-0.5);
  });

  it('leave out triggers, other scopes and the layers that a body ignores', () => {
    const { physics, run, throwCrate, street, hall } = setUp();
    const pool = street.createEntity();
    pool.addCollider({ shape: box(9, 0.5, 9), isTrigger: true });
    const volume = new EventVolume(pool);
    add(street, box(9, 0.5, 9), v(0, -1), { layer: 31 });
    floorOf(hall);
    const [held, dropped] = [throwCrate(street, v(0, 1)), throwCrate(street, v(2, 1))];
    physics.body(dropped).configure({ collidesWith: 1 });
    run(90);
    expect(held.position.y).toBeCloseTo(-0.25, 1);
    expect(dropped.position.y).toBeLessThan(-5);
    expect([...volume.visitors]).toEqual([held]);
  });

  it('are picked up from a world that was built first, and its 2D scopes are left alone', () => {
    const world = new World();
    const street = world.createScope('street');
    const flat = world.createScope('flat', { dimensions: 2 });
    const disc = add(flat, { type: 'circle', radius: 1 }, { x: 0, y: 0 }, { body: 'rigid' });
    floorOf(street);
    const crate = add(street, box(0.5), v(0, 1), { body: 'rigid' });
    const physics = new RapierPhysics(world, RAPIER);
    for (let i = 0; i < 60; i++) physics.step();
    expect([crate.position.y, disc.position.y]).toEqual([expect.closeTo(0.5, 1), 0]);
    expect(() => physics.body(disc)).toThrow(/3D scope/);
    expect(() => physics.worldOf(flat)).toThrow(/no Rapier world/);
  });
});

describe('what the game moves', () => {
  it.each(['character', 'none', 'rigid'])("pushes a crate, if its body is '%s'", (body) => {
    const { run, throwCrate, street } = setUp({ bodySettings: ({ name }) => ({ kinematic: name === 'pusher' }) });
    floorOf(street);
    const pusher = street.createEntity({ name: 'pusher', body, position: v(-2, 0.5) });
    add(street, box(0.5), v(), { parent: pusher });
    const crate = throwCrate(street, v(0, 0.25));
    run(120, (tick) => pusher.moveTo(v(-2 + tick / 30, 0.5)));
    expect(crate.position.x).toBeGreaterThan(2.6);
    expect(pusher.position.y).toBe(0.5);
  });

  it('carries a crate, also when it is moved after the physics step', () => {
    const { world, physics, throwCrate, street } = setUp();
    const lift = floorOf(street);
    const crate = throwCrate(street, v(0, 0.25));
    for (let tick = 1; tick <= 120; tick++) {
      physics.step();
      lift.moveTo(v(0, tick / 60 - 0.5));
      world.step();
    }
    expect(crate.position.y).toBeCloseTo(2.25, 1);
    expect(physics.body(crate).velocity.y).toBeCloseTo(1, 1);
  });

  it('does not fling a crate by teleporting up to it', () => {
    const { physics, run, throwCrate, street } = setUp(WEIGHTLESS);
    const walker = add(street, box(0.5), v(-20), { body: 'character' });
    const crate = throwCrate(street, v());
    run(2, (tick) => walker.moveTo(v(-19 + tick)));
    walker.teleport(v(-0.74));
    run(5);
    expect(speedOf(physics.body(crate).velocity)).toBeLessThan(0.5);
  });

  it('is an obstacle in the scope that it walks into, and no longer in the one it left', () => {
    const { physics, run, throwCrate, street, hall } = doorScene('none', WEIGHTLESS);
    const walker = add(street, box(0.5), v(0, 1.2, -1), { body: 'character' });
    run(1);
    walker.moveTo(v(0, 1.2, 4));
    const crate = throwCrate(hall, v(107, 1.2), v(-5));
    run(60);
    expect(crate.position.x).toBeGreaterThan(104.7);
    expect(physics.worldOf(street).bodies.len()).toBe(0);
  });
});

describe('a body', () => {
  it('keeps its settings, and what was set on the Rapier body, through a door', () => {
    const { physics, run, throwCrate, street, hall } = doorScene('boxes');
    const body = physics.body(throwCrate(street, v(0, 1.2, -1))).configure({ mass: 20, restitution: 0.5 });
    body.rigidBody.setGravityScale(0, true);
    body.applyImpulse(v(0, 0, 100));
    run(60);
    expect(physics.body(body.entity)).toBe(body);
    expect(body.entity.scope).toBe(hall);
    expect(near(body.velocity, v(5))).toBeLessThan(1e-3);
    expect([body.rigidBody.mass(), body.rigidBody.collider(0).restitution()]).toEqual([expect.closeTo(20, 3), 0.5]);
  });

  it('has the colliders of its subtree, wherever they move', () => {
    const { run, throwCrate, street } = setUp();
    floorOf(street);
    const table = throwCrate(street, v(0, 1.3));
    const base = add(street, box(1, 0.25, 1), v(0, -1), { parent: table });
    run(60);
    expect(table.position.y).toBeCloseTo(1.25, 1);
    base.moveTo(v(0, -0.5));
    run(200);
    expect(table.position.y).toBeCloseTo(0.75, 1);
    base.setParent(null);
    base.teleport(v(9));
    run(60);
    expect(table.position.y).toBeCloseTo(0.25, 1);
  });

  it('can be picked up, carried and thrown', () => {
    const { physics, run, throwCrate, street } = setUp();
    const hand = street.createEntity({ body: 'character' });
    const crate = throwCrate(street, v(0, 1));
    const body = physics.body(crate);
    crate.setParent(hand);
    run(30, (tick) => hand.moveTo(v(tick)));
    expect([body.rigidBody, crate.worldPosition.y]).toEqual([null, 1]);
    crate.setParent(null);
    body.setVelocity(v(0, 0, 6));
    run(10);
    expect(near(crate.position, v(29, 0.86, 1))).toBeLessThan(0.02);
  });

  it('can be pooled, and teleported to another scope', () => {
    const { physics, run, throwCrate, street, hall } = setUp(WEIGHTLESS);
    const crate = throwCrate(street, v(), v(6));
    run(10);
    crate.active = false;
    run(10);
    expect(crate.position.x).toBeCloseTo(1, 3);
    crate.teleport(v(), undefined, hall);
    physics.body(crate).setVelocity(v(0, 6));
    crate.active = true;
    run(10);
    expect(near(crate.position, v(0, 1))).toBeLessThan(1e-3);
    expect([street, hall].map((scope) => physics.worldOf(scope).colliders.len())).toEqual([0, 1]);
  });

  it('is seen by queries in the past', () => {
    const { world, run, throwCrate, street } = setUp(WEIGHTLESS);
    throwCrate(street, v(), v(6));
    run(30);
    const hit = createHit();
    world.queries.raycast(null, street, v(-1), v(1), 50, hit, { tick: 10 });
    expect(hit.distance).toBeCloseTo(1.75, 3);
  });

  it('leaves nothing behind at a door', () => {
    const { physics, run, throwCrate, street, hall } = doorScene('boxes', WEIGHTLESS);
    const crate = throwCrate(street, v(0, 1.2, -1), v(0, 0, 5));
    run(15);
    crate.destroy();
    run(130);
    expect([street, hall].map((scope) => physics.worldOf(scope).colliders.len())).toEqual([2, 2]);
  });

  it('meets a wall again once the scope behind its door is destroyed', () => {
    const { run, throwCrate, street, hall } = doorScene('boxes', WEIGHTLESS);
    const crate = throwCrate(street, v(0, 1.2, -0.7), v(0, 0, 2));
    throwCrate(hall, v(100.5, 1.2, 0.6));
    run(2);
    hall.destroy();
    run(60);
    expect(crate.position.z).toBeLessThan(-0.23);
  });

  it('reports collisions to those who ask', () => {
    const { physics, run, throwCrate, street } = setUp({
      describeCollider: (description) => description.setActiveEvents(RAPIER.ActiveEvents.COLLISION_EVENTS),
    });
    const floor = floorOf(street);
    const crate = throwCrate(street, v(0, 1));
    const met = new Set();
    run(60, () =>
      physics.eventsOf(street).drainCollisionEvents((...handles) => {
        for (const handle of handles.slice(0, 2)) met.add(physics.colliderOf(street, handle).entity.id);
      }),
    );
    expect(met).toEqual(new Set([floor.id, crate.id]));
  });
});

describe('bad input', () => {
  it('is refused by name, and changes nothing', () => {
    const { world, physics, throwCrate, street } = setUp();
    const body = physics.body(throwCrate(street, v(), v(1)));
    expect(() => body.setVelocity(v(NaN))).toThrow(/velocity\.x/);
    expect(() => body.configure({ gravityScale: 0, mass: -1 })).toThrow(/settings\.mass/);
    expect(() => body.configure({ weight: 1 })).toThrow(/"weight"/);
    expect([body.velocity.x, body.rigidBody.gravityScale()]).toEqual([1, 1]);
    expect(() => physics.body(street.createEntity())).toThrow(/'rigid' body/);
    expect(() => physics.body(setUp().street.createEntity({ body: 'rigid' }))).toThrow(/another world/);
    expect(() => new RapierPhysics(world, {})).toThrow(/3D build/);
    expect(() => new RapierPhysics(world, RAPIER, { gravity: -9.81 })).toThrow(/gravity/);
    body.entity.destroy();
    expect(body.rigidBody).toBe(null);
    expect(() => body.applyImpulse(v(1))).toThrow(/destroyed/);
  });

  it('from a callback stops the step, and no body is lost', () => {
    let mass = -1;
    const { run, street } = setUp({ bodySettings: () => ({ mass }) });
    const crate = add(street, box(1), v(), { body: 'rigid' });
    expect(() => run(1)).toThrow(/settings\.mass/);
    mass = 1;
    run(60);
    expect(crate.position.y).toBeCloseTo(-4.9, 0);
  });

  it('includes any use after the end', () => {
    const { physics, run, throwCrate, street } = setUp();
    const body = physics.body(throwCrate(street, v()));
    run(1);
    physics.destroy();
    physics.destroy();
    body.entity.moveTo(v(1));
    expect(body.rigidBody).toBe(null);
    expect(() => physics.step()).toThrow(/destroyed/);
  });
});

describe('settings', () => {
  const read = ({ rigidBody }) => [
    rigidBody.collider(0).friction(),
    rigidBody.collider(0).restitution(),
    rigidBody.mass(),
  ];

  it.each([
    ['box', box(0.25)],
    ['mesh with no volume', { type: 'mesh', ...SQUARE }],
  ])('give way to what is set later on the Rapier collider of a %s, until they are given again', (_, shape) => {
    const { physics, run, street, hall } = setUp(WEIGHTLESS);
    const crate = add(street, shape, v(), { body: 'rigid' });
    const body = physics.body(crate).configure({ friction: 0.125, restitution: 0.125, mass: 10 });
    const collider = body.rigidBody.collider(0);
    collider.setFriction(2);
    collider.setRestitution(0.75);
    collider.setMass(50);
    for (const change of [() => Object.assign(crate, { tag: 'new' }), () => crate.teleport(v(), undefined, hall)]) {
      change();
      run(1);
      expect(read(body)).toEqual([2, 0.75, expect.closeTo(50, 3)]);
    }
    expect(read(body.configure({ friction: 1, mass: 4 }))).toEqual([1, 0.75, expect.closeTo(4, 3)]);
  });

  it.each([
    ['its layer changes', (floor) => Object.assign(floor, { layer: 3 })],
    ['it no longer collides with it', (floor, physics) => physics.body(floor).configure({ collidesWith: 2 })],
  ])('drop a sleeping body through a kinematic floor when %s', (_, change) => {
    const { physics, run, street, throwCrate } = setUp();
    const floor = add(street, box(20, 0.5, 20), v(0, -0.5, 0), { body: 'rigid' });
    physics.body(floor).configure({ kinematic: true });
    const crate = throwCrate(street, v(0, 0.25, 0));
    const body = physics.body(crate).configure({ collidesWith: 1 });
    run(300);
    expect(body.rigidBody.isSleeping()).toBe(true);
    change(floor, physics);
    run(60);
    expect(crate.position.y).toBeLessThan(-2);
  });

  it('are asked for a body that starts below a parent', () => {
    const { physics, run, street } = setUp({ bodySettings: () => ({ friction: 0 }) });
    add(street, box(1), v(), { body: 'rigid', parent: street.createEntity() });
    run(1);
    expect(physics.worldOf(street).colliders.getAll()[0].friction()).toBe(0);
  });

  it("reach a kinematic body's colliders", () => {
    const { physics, run, street } = setUp();
    const ice = add(street, box(1), v(), { body: 'rigid' });
    physics.body(ice).configure({ kinematic: true, friction: 0, restitution: 1 });
    run(1);
    const [collider] = physics.worldOf(street).colliders.getAll();
    expect([collider.friction(), collider.restitution()]).toEqual([0, 1]);
  });
});
