import { describe, expect, it } from 'vitest';
import { expectNear, expectSame } from '../support/expectations.js';
import { pose, range, turn, vec, X } from '../support/math.js';
import { openPortal } from '../support/scenes.js';
import { box } from '../support/shapes.js';
import { CLOSE, MATERIALS, RADIUS, Site } from './course.js';

describe('a slanting walk', () => {
  function door(halfWidth, make = box) {
    const near = new Site(make).floor();
    const far = new Site(near.make, near.world.createScope('far')).floor();
    const faces = [near, far].map(({ scope }) => ({ scope, position: vec(0, 1.2, 0) }));
    openPortal(near.world, ...faces, { halfWidth, halfHeight: 1.2 });
    return { near, far };
  }

  function doorInWall(halfWidth, make = box) {
    const { near, far } = door(halfWidth, make);
    near.block([-9, 9], [0, 5], [0, 0.3]);
    far.block([-9, 9], [0, 5], [-0.3, 0]);
    return { near, far };
  }

  it.each([0.01, 0.02, 0.03])('passes a door exactly as wide as the capsule, at %f sideways', (aside) => {
    const { near, far } = doorInWall(RADIUS);
    for (const x of [-0.3, -0.2, -0.1, 0]) {
      const walker = near.stand(vec(x, 0, -0.6)).walk(vec(aside, 0, 0.15), 20);
      expect(walker.entity.scope === far.scope, `from ${x}`).toBe(true);
      walker.entity.destroy();
    }
  });

  describe.each(MATERIALS)('between jambs of %s', (_, make) => {
    it.each([0.0002, 0.0005, 0.0009])('stays on the floor with %f too little room to each side', (lack) => {
      const { near, far } = doorInWall(RADIUS - lack, make);
      for (const i of range(40)) {
        const walker = near.stand(vec(i / 100 - 0.2, 0, -0.6));
        walker.walk(vec(((i % 5) - 2) * 0.003, 0, 0.03), 60, ({ feet }) => expectNear(feet.y, 0, CLOSE));
        if (lack <= 0.0005) expect(walker.entity.scope === far.scope, `walk ${i}`).toBe(true);
        walker.entity.destroy();
      }
    });

    it('creeps along one and through', () => {
      const { near, far } = doorInWall(0.5, make);
      for (const i of range(40)) {
        const walker = near.stand(vec(-0.1 - i / 400, 0, -0.42)).walk(vec(-0.0002 * (1 + (i % 7)), 0, 0.01), 100);
        expect(walker.entity.scope === far.scope, `walk ${i}`).toBe(true);
        walker.entity.destroy();
      }
    });
  });

  it('slides round the rim of a freestanding door into a corridor', () => {
    const { near, far } = door(1);
    far.block([1, 9], [0, 5], [0, 9]);
    expect(near.stand(vec(1.7, 0, -1)).walk(vec(-0.04, 0, 0.04), 60).entity.scope === far.scope).toBe(true);
  });

  it.each([1, -1])('slides past the rim on side %i of a freestanding door whose corridor it would clip', (side) => {
    const { near, far } = door(1);
    far.block([1, 9], [0, 5], [0, 9]);
    far.block([-9, -1], [0, 5], [0, 9]);
    const walker = near.stand(vec(2.2 * side, 0, -1)).walk(vec(-0.05 * side, 0, 0.04), 60);
    expectSame(walker.entity.scope, near.scope);
    expect(walker.feet.z).toBeGreaterThan(1);
  });

  describe.each(MATERIALS)('at a freestanding door into a corridor of %s', (_, make) => {
    function doorToCorridor() {
      const { near, far } = door(0.5, make);
      far.block([0.5, 9], [0, 9], [0, 9]);
      far.block([-9, -0.5], [0, 9], [0, 9]);
      far.block([-9, 9], [2.4, 9], [0, 9]);
      return near;
    }

    it.each([0, 0.002, 0.02, 0.06])('falls past the top rim to the floor, at %f forward', (forward) => {
      const near = doorToCorridor();
      for (const i of range(20)) {
        const walker = near.spawn(vec((i % 4) * 0.15, 2.5, -0.05 - i * 0.03));
        expectNear(walker.walk(vec(0, 0, forward), 70).feet.y, 0, CLOSE);
        walker.entity.destroy();
      }
    });

    it.each([0.45, 0.49, 0.55, 0.7])('is not held once it has sidled across the plane to x = %f', (x) => {
      const walker = doorToCorridor()
        .stand(vec(2, 0, -0.3))
        .walk(vec(x - 2, 0, 0), 1);
      const { feet } = walker.walk(vec(-0.018, 0, 0.009), 100);
      expect(Math.hypot(feet.x - x, feet.z + 0.3)).toBeGreaterThan(0.4);
      expect(walker.mover.grounded).toBe(true);
    });
  });

  it('falls past a freestanding door that leans toward it, with a wall beyond', () => {
    const near = new Site().floor();
    const face = pose(vec(0, 1.2, 0), turn(X, -0.14));
    const far = new Site(box, near.world.createScope('far'), face);
    far.block([-9, 9], [1.2, 9], [0, 9]);
    const faces = [near, far].map(({ scope }) => ({ scope, ...face }));
    openPortal(near.world, ...faces, { halfWidth: 1, halfHeight: 1.2 });
    for (const i of range(20)) {
      const walker = near.spawn(vec(0, 2, -0.7 - i * 0.03));
      for (let tick = 0; tick < 60 && walker.links.length === 0; tick++) walker.walk(vec(0, 0, 0.015), 1);
      expect(walker.feet.y, `fall ${i}`).toBeLessThan(0.5);
      walker.entity.destroy();
    }
  });

  describe.each(MATERIALS)('in a wall of %s with doors that overlap', (_, make) => {
    it.each([0.01, -0.01, 0.07, -0.07, 0.2].flatMap((speed) => [0.001, 0.2].map((gap) => [speed, gap])))(
      'sidles out of the overlap and back at %f a tick, %f before the plane',
      (speed, gap) => {
        const { near } = doorInWall(1, make);
        const other = new Site(make, near.world.createScope('other')).floor();
        other.block([-9, 9], [0, 5], [-0.3, 0]);
        const faces = [near, other].map(({ scope }) => ({ scope, position: vec(1.8, 1.2, 0) }));
        openPortal(near.world, ...faces, { halfWidth: 1, halfHeight: 1.2 });
        let x = 0.9;
        const walker = near.stand(vec(x, 0, -gap));
        // Not so far that it is clear of the jamb, which would then bar the way back.
        for (const stride of [speed, -speed])
          walker.walk(vec(stride, 0, 0), Math.round(0.2 / Math.abs(speed)), ({ feet }) => {
            x += stride;
            expectNear(feet, vec(x, 0, -gap), CLOSE);
          });
        expect(walker.airTicks).toBe(0);
      },
    );
  });

  it.each([0.02, -0.02])('slides on to where it fits, at %f sideways between doors that overlap', (aside) => {
    const { near, far } = doorInWall(1);
    const other = new Site(box, near.world.createScope('other')).floor();
    other.block([-9, 9], [0, 5], [-0.3, 0]);
    const faces = [near, other].map(({ scope }) => ({ scope, position: vec(1, 1.2, 0) }));
    openPortal(near.world, ...faces, { halfWidth: 1, halfHeight: 1.2 });
    const walker = near.stand(vec(0.8 - 10 * aside, 0, -0.6)).walk(vec(aside, 0, 0.06), 40);
    expectSame(walker.entity.scope, (aside > 0 ? other : far).scope);
  });
});
