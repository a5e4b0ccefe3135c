import { describe, expect, it } from 'vitest';
import { expectHit, expectMiss, expectNear } from '../support/expectations.js';
import { along, negate, range, rotate, turn, unit, vec, X, Y, Z } from '../support/math.js';
import { at, BALL, boxProbe, RAY, rayFrom, sphereProbe, VOLUMES } from '../support/probes.js';
import { doorScene, emptyScene, openPortal, place, placeWall } from '../support/scenes.js';
import { BLOCKS, box, capsule, mesh, sphere } from '../support/shapes.js';

describe.each(BLOCKS)('a ray that starts on a face in a %s wall and heads away', (_, block) => {
  it('is clear of the wall while the face is open, in both scopes', () => {
    const { scope, far, cast, back } = doorScene();
    placeWall(scope, 5, 6, block);
    placeWall(far, 104, 105, block);
    const collider = placeWall(scope, 0, 1, block);
    expectHit(cast(rayFrom(0.3, 0.2, 5), negate(Z)), { collider, distance: 4 });
    expectMiss(back.cast(rayFrom(0.3, 0.2, 105), vec(1, 0, 0.01)));
  });
});

describe.each(VOLUMES)('a $kind swept at a shallow angle to a face', (probe) => {
  it.each([0.012, 0.004])('meets what stands beyond it at any range that reaches there, slope %d', (slope) => {
    const { world, scope, cast } = emptyScene();
    const far = world.createScope('far');
    openPortal(world, { scope }, { scope: far }, { halfWidth: 2, halfHeight: 3 });
    const collider = place(far, box(0.5), vec(-30, 0, 0.52));
    const [start, direction] = [at(probe, vec(-60, 0, -60 * slope)), vec(1, 0, slope)];
    const { distance } = cast(start, direction, Infinity);
    expect(distance).toBeLessThan(30);
    for (const extra of [0.001, 1, 10]) expectHit(cast(start, direction, distance + extra), { collider, distance });
  });
});

it('a shape too large for an opening is stopped at a point of what is flush beyond it', () => {
  const { far, cast } = doorScene();
  place(far, sphere(0.5), vec(1.5, 0.5, 105));
  const hit = cast(at(boxProbe(2, 2, 0.5), vec(0, 0, 0)), Z);
  expectHit(hit, { distance: 4.5, normal: negate(Z) });
  expectNear(
    Math.hypot(hit.point.x - 1.5, hit.point.y - 0.5, hit.point.z - 5),
    0.25,
    0.2501,
    "the point's distance from the ball's centre",
  );
});

it.each([-1, 1])(
  'a shape that is stopped at the plane by a mesh names the triangle under its point, side %d',
  (side) => {
    const { far, cast } = doorScene();
    const corners = [-4, 0, 4].flatMap((x) => [vec(side * x, 0, -4), vec(side * x, 0, 4)]);
    const collider = place(far, mesh(corners, [0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4]), vec(side * 1.5, 0, 104));
    const hit = cast(at(boxProbe(2, 2, 0.5), vec(0, 0, 0)), Z);
    expectHit(hit, { collider, distance: 4.5, point: vec(0, 0, 5), triangle: 1 });
  },
);

it('a box in a doorway that meets a rod level with the lintel gets the normal of the rod', () => {
  const { world, scope, cast } = emptyScene();
  const near = { scope, position: vec(1, 0.5, 1), rotation: turn(Y, Math.PI) };
  openPortal(world, near, { scope: world.createScope('far') }, { halfWidth: 3, halfHeight: 1 });
  place(scope, capsule(0, 1.5), vec(0.5000000000000001, 1, 2.5), { rotation: turn(Z, Math.PI) });
  const hit = cast(at(boxProbe(1, 0.5, 1.5), vec(2, 0.5, 1.5)), vec(-1, 1, 0), 2);
  expectHit(hit, { distance: Math.SQRT1_2, normal: X });
});

it('a sweep down a long row of doors stops at the first closed one', () => {
  const { world, scope, cast } = emptyScene();
  const portals = range(500).map((index) =>
    world.createPortal({ near: { scope, position: vec(0, 0, 503 - index) }, halfWidth: 1, halfHeight: 1 }),
  );
  expectHit(cast(at(BALL, vec()), Z, Infinity), { portal: portals.at(-1), distance: 4 });
  expectMiss(cast(at(BALL, vec()), Z, 3.9));
});

it('a ray meets a solid that begins just past the far face where it begins', () => {
  const { far, cast } = doorScene();
  const collider = placeWall(far, 105.0005, 106);
  expectHit(cast(rayFrom(0, 0, 0), Z), { collider, distance: 5.0005, flags: ['ThroughPortal'] }, 1e-6);
});

it("a ray that meets the floor between a door's wall and its face keeps the floor and drops the wall", () => {
  const { scope, cast, castAll } = doorScene();
  placeWall(scope, 4.9992, 6);
  const floor = place(scope, box(5, 0.5, 5), vec(0, -0.5, 5));
  const [start, direction] = [rayFrom(0, 0.49996, 0), vec(0, -0.1, 1)];
  expectHit(cast(start, direction), { collider: floor, normal: Y });
  expect(castAll(start, direction).map(({ collider }) => collider)).toEqual([floor]);
});

describe.each(BLOCKS)('a ray that ends between a %s wall and the face that is sunk into it', (_, block) => {
  it.each([Z, vec(1, 0, 0.01)])('misses the wall unless the face is closed, heading %o', (direction) => {
    const { scope, link, cast } = doorScene();
    const collider = placeWall(scope, 4.9992, 6, block);
    const ray = at(RAY, along(vec(0, 0, 4.9996), unit(direction), -3));
    expectMiss(cast(ray, direction, 3));
    link.close();
    expectHit(cast(ray, direction, 3), { collider });
  });
});

it('a shape too large for an opening slides along its plane, and leaves it, with a wall flush beyond', () => {
  const { far, cast } = doorScene();
  const collider = placeWall(far, 104, 105);
  const resting = at(boxProbe(2, 2, 0.5), vec(0, 0, 4.5));
  for (const direction of [X, vec(1, 0, -1)]) expectMiss(cast(resting, direction, 3));
  expectHit(cast(resting, vec(1, 0, 0.1), 3), { collider, distance: 0, normal: negate(Z), flags: ['ThroughPortal'] });
});

it('a flat box in a doorway gets the answer that it would get anywhere from what is wholly in front of the face', () => {
  const { scope, cast } = doorScene();
  place(scope, mesh([vec(-6, 0, 4.5), vec(6, 0, 4.5), vec(0, 0, 4.50001)]));
  expectHit(cast(at(boxProbe(0.5, 0, 0.5), vec(0, 0, 4.5)), X, 3), { distance: 0, flags: ['StartedInside'] });
});

describe.each(BLOCKS)('a ball that starts across a face in each %s wall of a small room', (_, block) => {
  const turns = [
    ...range(4).map((quarters) => turn(Y, (quarters * Math.PI) / 2)),
    turn(X, Math.PI / 2),
    turn(X, -Math.PI / 2),
  ];

  it.each(range(6))('is held by none of the walls, and meets what is beyond face %i', (chosen) => {
    const { world, scope, cast } = emptyScene();
    const rooms = turns.map((rotation, index) => {
      const far = world.createScope(`far ${index}`);
      openPortal(
        world,
        { scope, position: rotate(rotation, vec(0, 0, 0.9)), rotation },
        { scope: far },
        { halfWidth: 1.5 },
      );
      place(scope, block(3, 3, 0.1), rotate(rotation, vec(0, 0, 1)), { rotation });
      return far;
    });
    const ball = at(sphereProbe(1), vec());
    const sideways = rotate(turns[chosen], X);
    expectMiss(cast(ball, sideways, 0.2));
    const collider = place(rooms[chosen], sphere(0), vec(0.38, 0, 0.06));
    expectHit(cast(ball, sideways, 0.2), { collider, distance: 0.1 });
  });
});

describe.each(BLOCKS)('a ray through a door on a wall of %s tiles', (_, block) => {
  it.each([0, 0.0005])('passes their seams on both sides, with the tiles %d m proud', (proud) => {
    const { scope, far, cast } = doorScene();
    for (const [x, y] of [-1, 1].flatMap((side) => [-1, 1].map((level) => [side, level]))) {
      place(scope, block(1), vec(x, y, 6 - proud));
      place(far, block(1), vec(x, y, 104 + proud));
    }
    const collider = placeWall(far, 110, 111);
    for (const x of [-1, -0.3, 0, 0.3, 1])
      for (const y of [-0.5, 0, 0.2])
        for (const aside of [0, proud / 2])
          expectHit(cast(rayFrom(aside - 2 * x, -2 * y, 3), vec(x, y, 1)), { collider });
  });
});
