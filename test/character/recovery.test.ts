import { describe, expect, it } from 'vitest';
import { expectNear } from '../support/expectations.js';
import { ORIGIN, range, vec } from '../support/math.js';
import { CLOSE, MATERIALS, RADIUS, Site, WAIST } from './course.js';

describe.each(MATERIALS)('a character that starts inside %s', (_, make) => {
  it.each([0, 0.0003, 0.01, 0.3, 0.8, WAIST])('rises out of a floor that it is %f into, and then moves', (depth) => {
    const walker = new Site(make).floor().spawn(vec(0, -depth, 0));
    expectNear(walker.walk(vec(0.1, 0, 0), 1).feet, vec(0.1, 0, 0), CLOSE);
    expect(walker.mover.grounded).toBe(true);
  });

  it.each([-1, 1])('leaves a thin wall on the side of its centre, %i, though it pushes the other way', (side) => {
    const site = new Site(make).floor();
    site.block([-0.01, 0.01], [0, 5]);
    const walker = site.spawn(vec(0.05 * side, 0, 0)).walk(vec(-side, 0, 0), 3);
    expectNear(walker.feet, vec((RADIUS + 0.01) * side, 0, 0), CLOSE);
  });

  it('leaves a floor and two walls at once', () => {
    const site = new Site(make).floor();
    site.block([0.2, 1], [0, 5]);
    site.block([-9, 9], [0, 5], [0.2, 1]);
    expectNear(site.spawn(vec(0, -0.2, 0)).walk(ORIGIN, 5).feet, vec(-0.2, 0, -0.2), 0.01);
  });

  it('is pushed along by a wall and lifted by a platform', () => {
    const site = new Site(make);
    const [lift, wall] = [site.block([-9, 9], [-1, 0]), site.block([-2, -1], [0, 9])];
    const walker = site.stand(ORIGIN);
    for (const tick of range(101)) {
      lift.moveTo(vec(0, tick * 0.02 - 0.5, 0));
      wall.moveTo(vec(tick * 0.02 - 1.5, 4.5, 0));
      walker.walk(ORIGIN, 1);
    }
    expectNear(walker.feet, vec(1 + RADIUS, 2, 0), 0.03);
    expect(walker.airTicks).toBe(0);
  });

  it('stays put under a wide press that dips into it', () => {
    const site = new Site(make).floor();
    const walker = site.stand(ORIGIN);
    site.block([-5, 5], [1.75, 3], [-5, 5]);
    expectNear(walker.walk(ORIGIN, 2).feet, ORIGIN, CLOSE);
  });

  it('is not squeezed through the walls of a cell by a closing gap', () => {
    const site = new Site(make).floor();
    site.block([1, 1.02], [0, 3]);
    site.block([-9, 9], [3, 3.02]);
    for (const z of [-1, 1]) site.block([-9, 9], [0, 3], [z, z + 0.02]);
    const press = site.block([-3, -1], [0, 3]);
    const walker = site.stand(ORIGIN);
    for (const tick of range(100)) {
      press.moveTo(vec(tick * 0.02 - 2, 1.5, 0));
      const { x, y, z } = walker.walk(vec(0.05, 0, 0), 1).entity.position;
      expect([x < 1, y > 0 && y < 3, Math.abs(z) < 1]).toEqual([true, true, true]);
    }
  });
});

it('a character deep in a solid leaves by the nearest side that no wall bars', () => {
  const site = new Site().floor();
  site.block([-2, 3], [0, 9]);
  expectNear(site.spawn(vec(0, 0.001, 0)).walk(ORIGIN, 1).feet, vec(-2.4, 0, 0), CLOSE);
  site.block([-1.9, -1.8], [0, 9]);
  expectNear(site.spawn(vec(0, 0.001, 0)).walk(ORIGIN, 1).feet, vec(3.4, 0, 0), CLOSE);
});

it('two characters on one spot part', () => {
  const site = new Site().floor();
  const walkers = [site.spawn(ORIGIN), site.spawn(ORIGIN)].map((walker) => walker.walk(ORIGIN, 5));
  expectNear(Math.hypot(walkers[0].feet.x, walkers[0].feet.z), 2 * RADIUS, CLOSE);
});

describe('a character that is teleported off a slope', () => {
  it('makes its next move on the ground that it is on now', () => {
    const site = new Site().floor().ramp(40);
    const walker = site.stand(vec(5, 4.5, 0));
    expect(walker.mover.groundNormal.x).toBeLessThan(-0.6);
    // A move that climbed as on the slope would go over the wall ahead.
    site.block([-39, -38], [0, 0.8]);
    walker.entity.teleport(vec(-42, WAIST + 0.0005, 0));
    expectNear(walker.walk(vec(6, 0, 0), 1).feet, vec(-39 - RADIUS, 0, 0), CLOSE);
    expect(walker.mover.grounded).toBe(true);
  });
});
