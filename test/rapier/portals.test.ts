import { describe, expect, it } from 'vitest';
import { Random } from '../support/random.js';
import { add, box, doorScene, near, ROOMS, setUp, speedOf, v, WEIGHTLESS, yaw } from './scenes.js';

const WALLED = Object.keys(ROOMS).filter((room) => room !== 'none');
const SLIPPERY = { describeCollider: (description) => description.setFriction(0) };

describe.each(Object.keys(ROOMS))('a turned door in %s', (room) => {
  it.each([2, 12, 90])('lets a crate through and back at %i m/s, with its speed and spin', (speed) => {
    const { world, physics, run, throwCrate, street, hall } = doorScene(room, WEIGHTLESS);
    const crate = throwCrate(street, v(0.2, 1.2, -3), v(0, 0, speed));
    const body = physics.body(crate);
    const crossings = [];
    world.on('crossed', ({ to }) => crossings.push(to.id));
    body.setAngularVelocity(v(0, 0, 2));
    const ticks = 360 / speed;
    run(ticks);
    expect(crate.scope).toBe(hall);
    expect(near(crate.position, v(103, 1.2, -0.2))).toBeLessThan(0.01);
    expect(near(body.velocity, v(speed))).toBeLessThan(1e-3);
    expect(near(body.angularVelocity, v(2))).toBeLessThan(1e-3);

    body.setVelocity(v(-speed));
    run(ticks);
    expect(crossings).toEqual(['hall', 'street']);
    expect(near(crate.position, v(0.2, 1.2, -3))).toBeLessThan(0.01);
    expect(near(body.velocity, v(0, 0, -speed))).toBeLessThan(1e-3);
  });

  it.each([3, 90])('stops a crate at %i m/s when closed', (speed) => {
    const { run, throwCrate, street, link } = doorScene(room, WEIGHTLESS);
    link.close();
    const crate = throwCrate(street, v(0, 1.2, -2), v(0, 0, speed));
    run(60, () => expect(crate.position.z).toBeLessThan(-0.19));
    expect(crate.scope).toBe(street);
  });
});

describe.each(WALLED)('a door flush on a wall of %s', (room) => {
  it.each([
    [0, 1],
    [0, 2.5],
    [0, 6],
    [-0.2, 1],
    [-0.2, 6],
  ])('with its sill at %d lets a crate slide over the floor both ways at %i m/s', (sill, speed) => {
    const { physics, run, throwCrate, street, hall } = doorScene(room, SLIPPERY, { sill });
    const crate = throwCrate(street, v(0, 0.25, -1.5));
    const body = physics.body(crate);
    run(10);
    for (const [velocity, scope] of [
      [v(0, 0, speed), hall],
      [v(-speed), street],
    ]) {
      body.setVelocity(velocity);
      run(180 / speed, () => {
        expect(Math.abs(crate.position.y - 0.25)).toBeLessThan(0.02);
      });
      expect(crate.scope).toBe(scope);
      expect(speedOf(body.velocity)).toBeCloseTo(speed, 1);
    }
  });

  it('holds a crate that rests in the doorway, and pushes it out on closing', () => {
    const { run, throwCrate, street, link } = doorScene(room);
    const crate = throwCrate(street, v(0, 0.3, -0.02));
    run(200);
    expect(near(crate.position, v(0, 0.25, -0.02))).toBeLessThan(0.025);
    link.close();
    run(120);
    expect(crate.scope).toBe(street);
    expect(crate.position.z).toBeLessThan(-0.24);
  });

  it.each([
    ['the left jamb', v(-1.1, 1.2, -2)],
    ['the right jamb', v(1.1, 1.2, -2)],
    ['the lintel', v(0, 2.5, -2)],
    ['the wall beside it', v(1.5, 1.2, -2)],
    ['the wall far from it', v(8, 1.2, -2)],
  ])('stops a crate at %s', (_, start) => {
    const { run, throwCrate, street } = doorScene(room, WEIGHTLESS);
    const crate = throwCrate(street, start, v(0, 0, 5));
    run(60);
    expect(crate.scope).toBe(street);
    expect(crate.position.z).toBeLessThan(-0.2);
  });

  it('keeps out a crate that is too wide', () => {
    const { physics, run, street } = doorScene(room, WEIGHTLESS);
    const plank = add(street, box(1.2, 0.2, 0.2), v(0, 1.2, -2), { body: 'rigid' });
    physics.body(plank).setVelocity(v(0, 0, 5));
    run(60);
    expect(plank.scope).toBe(street);
    expect(plank.position.z).toBeLessThan(-0.18);
  });

  it('never loses a crate in a wall or under a floor (seed 7)', () => {
    const { physics, run, throwCrate, street, hall } = doorScene(room);
    const random = new Random(7);
    const crates = [];
    run(400, (tick) => {
      if (tick % 5 === 0 && tick < 250) {
        const start = v(random.between(-1.5, 1.5), random.between(0.6, 2), -3);
        crates.push(throwCrate(street, start, v(random.between(-2, 2), 1, random.between(3, 14))));
        physics.body(crates.at(-1)).setAngularVelocity(v(random.between(-5, 5), random.between(-5, 5)));
      }
      for (const { scope, position } of crates) {
        const isOffFloor = Math.abs(position.z) > 9 || Math.abs(position.x - (scope === hall ? 100 : 0)) > 9;
        if (isOffFloor) continue;
        if (position.y < 0.1 || (scope === hall ? 100 - position.x : position.z) > 1e-3)
          expect.fail(`lost in ${scope.id} at ${JSON.stringify(position)}`);
      }
    });
    expect(crates.filter((crate) => crate.scope === hall).length).toBeGreaterThan(5);
  });
});

describe('an open face', () => {
  it('lets scenery beyond it stop a crate that is only part of the way in', () => {
    const { run, throwCrate, street, hall } = doorScene('boxes', WEIGHTLESS);
    const obstacle = add(hall, box(0.5, 2, 2), v(100.6, 1, 0));
    const crate = throwCrate(street, v(0, 1.2, -1), v(0, 0, 2));
    let deepest = -1;
    run(40, () => {
      deepest = Math.max(deepest, crate.position.z);
    });
    expect(crate.scope).toBe(street);
    expect(deepest).toBeCloseTo(-0.15, 1);
    expect(obstacle.scope).toBe(hall);
  });

  it('follows scenery that is switched off while a crate is at it', () => {
    const { physics, run, throwCrate, street, hall } = doorScene('boxes', WEIGHTLESS);
    const obstacle = add(hall, box(0.5, 2, 2), v(100.6, 1, 0));
    const crate = throwCrate(street, v(0, 1.2, -0.4));
    run(2);
    obstacle.active = false;
    physics.body(crate).setVelocity(v(0, 0, 3));
    run(30);
    expect(crate.scope).toBe(hall);
  });

  it('hides whoever stands behind it', () => {
    const { physics, run, throwCrate, street, hall } = doorScene('none', WEIGHTLESS);
    const behind = throwCrate(street, v(0, 1.2, 0.3));
    const crate = throwCrate(street, v(0, 1.2, -2), v(0, 0, 5));
    run(40);
    expect(crate.scope).toBe(hall);
    expect(speedOf(physics.body(behind).velocity)).toBe(0);
  });

  it.each([
    { type: 'sphere', radius: 3 },
    { type: 'cylinder', radius: 3, halfHeight: 3 },
    { type: 'capsule', radius: 3, halfHeight: 1 },
    { type: 'hull', positions: [-5, -5, -3, 5, -5, -3, 0, 9, -3, 0, 0, 3] },
  ])('leads through a $type', (shape) => {
    const { run, throwCrate, street, hall } = doorScene('none', WEIGHTLESS);
    add(street, shape, v(0, 1.2, 3));
    const crate = throwCrate(street, v(0, 1.2, -2), v(0, 0, 5));
    run(40);
    expect(crate.scope).toBe(hall);
  });

  it('turns the velocity of a body that the game itself moves through', () => {
    const { physics, run, throwCrate, street, hall } = doorScene('none', WEIGHTLESS);
    const crate = throwCrate(street, v(0, 1.2, -1), v(0, 0, 1));
    run(1);
    crate.moveTo(v(0, 1.2, 1));
    run(60);
    expect(crate.scope).toBe(hall);
    expect(near(physics.body(crate).velocity, v(1))).toBeLessThan(1e-5);
    expect(crate.position.x).toBeCloseTo(102, 2);
  });

  it('keeps the Rapier body, and turns a lasting force, when both faces are in one scope', () => {
    const { physics, run, throwCrate, street, link } = doorScene('none', WEIGHTLESS);
    link.setFar({ scope: street, position: v(50, 1.2, 0), rotation: yaw(Math.PI / 2) });
    const body = physics.body(throwCrate(street, v(0, 1.2, -1), v(0, 0, 4)));
    const { rigidBody } = body;
    rigidBody.addForce(v(0, 0, 0.1), true);
    run(30);
    expect(body.rigidBody).toBe(rigidBody);
    expect(body.entity.position.x).toBeGreaterThan(51);
    expect(near(rigidBody.userForce(), v(0.1))).toBeLessThan(1e-6);
  });
});

describe('a closed face', () => {
  it.each(['none', 'boxes'])('in %s stops only the parties that it is closed to', (room) => {
    const { run, throwCrate, street, hall } = doorScene(room, WEIGHTLESS, { party: 'red' });
    const red = throwCrate(street, v(-0.5, 1.2, -2), v(0, 0, 5), { party: 'red' });
    const blue = throwCrate(street, v(0.5, 1.2, -2), v(0, 0, 5), { party: 'blue' });
    run(50);
    expect([red.scope, blue.scope]).toEqual([hall, street]);
    expect(blue.position.z).toBeLessThan(-0.23);
  });

  it('is not there from behind', () => {
    const { physics, run, throwCrate, street, link } = doorScene('none', WEIGHTLESS);
    link.close();
    const crate = throwCrate(street, v(0, 1.2, 1), v(0, 0, -1));
    run(90);
    expect(crate.position.z).toBeCloseTo(-0.5, 3);
    physics.body(crate).setVelocity(v(0, 0, 1));
    run(60);
    expect(crate.position.z).toBeLessThan(-0.23);
  });

  it("gives way to a party's own open face in the same place", () => {
    const { run, throwCrate, street, hall, door, link } = doorScene('none', WEIGHTLESS, { party: 'red' });
    door.createLink({ party: 'blue', far: link.far });
    const red = throwCrate(hall, v(102, 1.2, 0.5), v(-5), { party: 'red' });
    const blue = throwCrate(hall, v(102, 1.2, -0.5), v(-5), { party: 'blue' });
    run(50);
    expect([red.scope, blue.scope]).toEqual([street, hall]);
  });

  it('stops a crate beside a small open face in its middle, and not one in front of that', () => {
    const { world, run, throwCrate, street, hall, door } = doorScene('none', WEIGHTLESS);
    world.createPortal({ near: door.near, halfWidth: 5, halfHeight: 1.2 });
    const [beside, inFront] = [3, 0].map((x) => throwCrate(street, v(x, 1.2, -2), v(0, 0, 5)));
    run(50, () => expect(beside.position.z).toBeLessThan(-0.15));
    expect([beside.scope, inFront.scope]).toEqual([street, hall]);
  });

  it('is not hidden by an open one that only shares an edge with it', () => {
    const { world, run, throwCrate, street } = doorScene('none', WEIGHTLESS);
    world.createPortal({ near: { scope: street, position: v(2, 1.2, 0) }, halfWidth: 1, halfHeight: 1.2 });
    const crate = throwCrate(street, v(0.95, 1.2, -1), v(0, 0, 2));
    run(30, () => expect(crate.position.z).toBeLessThan(-0.15));
  });

  describe.each([0.0005, 0.05, 0.2])('%f m behind an open one', (gap) => {
    it.each([2, 12, 90])('lets a crate through and back at %i m/s, with its speed', (speed) => {
      const { world, physics, run, throwCrate, street, hall } = doorScene('none', WEIGHTLESS);
      const size = { halfWidth: 1, halfHeight: 1.2 };
      world.createPortal({ near: { scope: street, position: v(0, 1.2, gap) }, ...size });
      world.createPortal({ near: { scope: hall, position: v(100 - gap, 1.2), rotation: yaw(-Math.PI / 2) }, ...size });
      const crate = throwCrate(street, v(0.2, 1.2, -1), v(0, 0, speed));
      const body = physics.body(crate);
      run(Math.ceil(120 / speed));
      expect(crate.scope).toBe(hall);
      expect(near(body.velocity, v(speed))).toBeLessThan(1e-4);
      body.setVelocity(v(-speed));
      run(Math.ceil(120 / speed));
      expect(crate.scope).toBe(street);
      expect(near(body.velocity, v(0, 0, -speed))).toBeLessThan(1e-4);
    });

    it('stops crates beside the opening and over its rim', () => {
      const { world, run, throwCrate, street, hall } = doorScene('none', WEIGHTLESS);
      world.createPortal({ near: { scope: street, position: v(0, 1.2, gap) }, halfWidth: 5, halfHeight: 1.2 });
      const [through, ...stopped] = [0, 1.05, -1.5].map((x) => throwCrate(street, v(x, 1.2, -1), v(0, 0, 2)));
      run(45);
      expect(through.scope).toBe(hall);
      for (const crate of stopped) expect([crate.scope.id, crate.position.z < gap - 0.2]).toEqual(['street', true]);
    });
  });

  it('is whole in front of an open one, and for a crate that is between the two', () => {
    const { world, run, throwCrate, street } = doorScene('none', WEIGHTLESS);
    for (const z of [0.6, -0.05])
      world.createPortal({ near: { scope: street, position: v(0, 1.2, z) }, halfWidth: 1, halfHeight: 1.2 });
    const [between, before] = [v(0.5, 1.2, 0.25), v(-0.5, 1.2, -1)].map((at) => throwCrate(street, at, v(0, 0, 2)));
    run(60);
    expect(between.position.z).toBeLessThan(0.37);
    expect([before.scope.id, before.position.z < -0.28]).toEqual(['street', true]);
  });

  it('bears a sleeping crate until it opens', () => {
    const { world, physics, run, throwCrate, street, hall } = setUp();
    const rotation = { x: Math.SQRT1_2, y: 0, z: 0, w: Math.SQRT1_2 };
    const hatch = world.createPortal({ near: { scope: street, rotation }, halfWidth: 1, halfHeight: 1 });
    const link = hatch.createLink({ far: { scope: hall, rotation } });
    const crate = throwCrate(street, v(0, 1, 0));
    run(300);
    expect(physics.body(crate).rigidBody.isSleeping()).toBe(true);
    expect(crate.position.y).toBeCloseTo(0.25, 1);
    link.open();
    run(30);
    expect(crate.scope).toBe(hall);
  });
});

it('a crate that loses a trailing collider in the doorway still goes through', () => {
  const { run, throwCrate, street, hall } = doorScene(WALLED[0], WEIGHTLESS);
  const crate = throwCrate(street, v(0, 1.2, -1), v(0, 0, 3));
  const tail = crate.addCollider({ shape: box(0.2), position: v(0, 0, -1) });
  run(24);
  expect([crate.scope.id, crate.position.z > 0.1]).toEqual(['street', true]);
  tail.destroy();
  run(30);
  expect(crate.scope).toBe(hall);
});
