import { describe, expect, it } from 'vitest';
import { expectHit, expectMiss, expectNear, expectSameTurn } from '../support/expectations.js';
import {
  NO_TURN,
  negate,
  ORIGIN,
  pose,
  poseThrough,
  range,
  rotate,
  toOuter,
  turn,
  vec,
  X,
  Y,
  Z,
} from '../support/math.js';
import { at, PROBES, RAY, rayFrom, reach } from '../support/probes.js';
import { Random, seeds } from '../support/random.js';
import { doorScene, emptyScene, openPortal, place, placeWall } from '../support/scenes.js';
import { box, sphere } from '../support/shapes.js';

describe.each(PROBES)('to a $kind, a face', (probe) => {
  const ahead = reach(probe, Z);

  it('is a rectangle with its half width along x and its half height along y', () => {
    const { world, scope, cast } = emptyScene();
    world.createPortal({ near: { scope, position: vec(0, 0, 5) }, halfWidth: 2, halfHeight: 1 });
    for (const start of [vec(1.99, 0.99), vec(-1.99, -0.99)]) expectHit(cast(at(probe, start), Z), { distance: 5 });
    for (const start of [vec(2.01), vec(-2.01), vec(0, 1.01), vec(0, -1.01)]) expectMiss(cast(at(probe, start), Z));
  });

  it('leads back from the far side', () => {
    const { scope, link, back } = doorScene();
    const collider = placeWall(scope, 0, 1);
    const expected = { collider, scope, link, distance: 7 - ahead, flags: ['ThroughPortal'] };
    expectHit(back.cast(at(probe, vec(0, 0, 108)), negate(Z)), expected);
  });

  it.each(['open', 'close'])('is not there from behind, after %s()', (change) => {
    const { scope, far, link, cast, back } = doorScene();
    link[change]();
    const inNear = placeWall(scope, 0, 1);
    const inFar = placeWall(far, 109, 110);
    expectHit(cast(at(probe, vec(0, 0, 8)), negate(Z)), { collider: inNear, distance: 7 - ahead, flags: [] });
    expectHit(back.cast(at(probe, vec(0, 0, 102)), Z), { collider: inFar, distance: 7 - ahead, flags: [] });
  });

  it('is not met by a cast along its plane', () => {
    const { link, cast } = doorScene();
    link.close();
    expectMiss(cast(at(probe, vec(-3, 0, 5)), X));
  });

  it('may lead into its own scope', () => {
    const { world, scope, cast } = emptyScene();
    openPortal(world, { scope, position: vec(0, 0, 5) }, { scope, position: vec(50), rotation: turn(Y, Math.PI / 2) });
    const collider = place(scope, box(1), vec(54));
    expectHit(cast(probe, Z), { collider, distance: 8 - ahead, normal: negate(Z), normalInScope: negate(X) });
  });

  it('can be moved at any time, within its scope or to another', () => {
    const { world, scope, portal, link, cast } = doorScene();
    const attic = world.createScope('attic');
    const collider = placeWall(attic, 3, 4);
    expectMiss(cast(probe, Z));
    link.setFar({ scope: attic });
    expectHit(cast(probe, Z), { collider, distance: 8 - ahead });
    portal.setNear({ scope, position: vec(2), rotation: turn(Y, Math.PI / 2) });
    expectMiss(cast(probe, Z));
    expectHit(cast(probe, X), { collider, distance: 5 - reach(probe, X) });
    portal.setNear({ scope: attic, position: vec(0, 0, 50) });
    expectMiss(cast(probe, X));
  });

  it('closes when its link is destroyed, and is gone when its portal is', () => {
    const { world, portal, link, cast, back } = doorScene();
    link.destroy();
    expectHit(cast(probe, Z), { flags: ['Aperture'], portal, link: null });
    expectMiss(back.cast(at(probe, vec(0, 0, 108)), negate(Z)));
    portal.destroy();
    expectMiss(cast(probe, Z));
    expect(world.portal(portal.id)).toBeUndefined();
  });

  it.each(seeds(3))('100,000 km from the origin is right to a millimetre, seed %i', (seed) => {
    const random = new Random('distant', seed);
    const { world, scope, cast } = emptyScene();
    const near = { scope, position: vec(1e8, -1e8, 1e8), rotation: random.rotation() };
    const far = { scope: world.createScope('far'), position: vec(-1e8, 3, 1e8), rotation: random.rotation() };
    openPortal(world, near, far);
    place(near.scope, box(9, 9, 1), toOuter(near, Z), { rotation: near.rotation });
    const collider = place(far.scope, sphere(0.01), toOuter(far, vec(0.1, 0, 3.01)));
    const hit = cast(at(probe, toOuter(near, vec(0.1, 0, -5)), near.rotation), rotate(near.rotation, Z));
    const spot = vec(0.1, 0, 3);
    expectHit(
      hit,
      { collider, distance: 8 - ahead, point: toOuter(near, spot), pointInScope: toOuter(far, spot) },
      1e-3,
    );
  });
});

describe('among a thousand faces', () => {
  it('a ray takes the first that it meets, also after they move', () => {
    const { world, scope, cast } = emptyScene();
    const spot = (index, z) => vec(3 * (index % 100), 0, z + Math.floor(index / 100));
    const portals = range(1000).map((index) =>
      world.createPortal({ near: { scope, position: spot(index, 5) }, halfWidth: 1, halfHeight: 1 }),
    );
    for (const index of range(100)) {
      expectHit(cast(rayFrom(3 * index, 0, 0), Z), { portal: portals[index], distance: 5 });
      portals[index].setNear({ scope, position: spot(index, 50) });
      expectHit(cast(rayFrom(3 * index, 0, 0), Z), { portal: portals[index + 100], distance: 6 });
    }
  });
});

describe('a link', () => {
  it('starts closed, and opens and closes at once', () => {
    const { world, scope, cast } = emptyScene();
    const portal = world.createPortal({ near: { scope, position: Z }, halfWidth: 1, halfHeight: 1 });
    const link = portal.createLink({ far: { scope: world.createScope('far') } });
    const state = () => [link.isOpen, cast(RAY, Z) === null];
    expect(state()).toEqual([false, false]);
    link.open();
    expect(state()).toEqual([true, true]);
    link.close();
    expect(state()).toEqual([false, false]);
  });

  describe.each([10, 1e8])('between faces up to %d m out', (spread) => {
    it.each(seeds(2))('maps points, directions and rotations both ways, seed %i', (seed) => {
      const random = new Random('mapping', seed);
      const { world, scope } = emptyScene();
      const [near, far] = range(2).map(() => ({ scope, ...random.pose(spread) }));
      const { link } = openPortal(world, near, far);
      for (const [side, entry, exit] of [
        ['Far', near, far],
        ['Near', far, near],
      ]) {
        const given = pose(toOuter(entry, random.point(2)), random.rotation());
        const mapped = poseThrough(entry, exit, given);
        const [point, direction, rotation] = [vec(), rotate(given.rotation, vec(3)), { ...NO_TURN }];
        link[`pointTo${side}`](given.position, point);
        link[`directionTo${side}`](direction, direction);
        link[`rotationTo${side}`](given.rotation, rotation);
        expectNear(point, mapped.position, 1e-6);
        expectNear(direction, rotate(mapped.rotation, vec(3)));
        expectSameTurn(rotation, mapped.rotation);
      }
    });
  });

  it('maps the centre of a distant face exactly', () => {
    const position = vec(1e8 + 0.1, -1e8, 0.3);
    const { link } = doorScene({ farPose: pose(position, turn(vec(1, 2, 3), 1)) });
    const mapped = { ...ORIGIN };
    link.pointToNear(position, mapped);
    expectNear(mapped, vec(0, 0, 5), 1e-12);
  });
});
