// Slivers, grazes and shapes with no thickness.
import { describe, expect, it } from 'vitest';
import { expectHit, expectMiss, expectNear } from '../support/expectations.js';
import { along, negate, ORIGIN, range, rotate, toOuter, unit, vec, X, Y, Z } from '../support/math.js';
import { at, boxProbe, capsuleProbe, RAY, rayFrom, sphereProbe } from '../support/probes.js';
import { Random } from '../support/random.js';
import { emptyScene, place } from '../support/scenes.js';
import { BLOCKS, box, boxHull, capsule, cylinder, hull, mesh, sphere } from '../support/shapes.js';

function sceneOf(shape, { position, rotation } = { position: ORIGIN }) {
  const scene = emptyScene();
  place(scene.scope, shape, position, { rotation });
  return scene;
}

describe.each([...BLOCKS, ['cylinder', (radius, halfHeight) => cylinder(radius, halfHeight)]])(
  'on a %s 10 km across, a ray at a slope of 1e-4',
  (name, block) => {
    function expectHits(spot, heading, maxDistance) {
      const random = new Random('grazes', name);
      for (const _ of range(100)) {
        const frame = random.pose(100);
        const direction = rotate(frame.rotation, unit(heading));
        const ray = at(RAY, along(toOuter(frame, spot), direction, -700));
        expectHit(
          sceneOf(block(5000, 10, 5000), frame).cast(ray, direction, maxDistance),
          { distance: 700 },
          1e-6 / 1e-4,
        );
      }
    }

    it('hits the edge that it grazes on its way down', () => expectHits(vec(5000, 10, 0), vec(1, -1e-4, 0), 2000));
    it('hits the edge that it grazes on its way up', () => expectHits(vec(-5000, 10, 0), vec(1, 1e-4, 0), 2000));
    it('hits the top that it ends on', () => expectHits(vec(900, 10, 70), vec(1, -1e-4, 0), 700));
  },
);

describe.each([1e-3, 1e-4, 1e-6, 1e-9])('a sliver 10 km long and %d m wide', (width) => {
  it.each([sphereProbe(0.5), capsuleProbe(0.5, 0), sphereProbe(0.01)])('stops a $kind of radius $radius', (probe) => {
    const random = new Random('slivers', width);
    for (const _ of range(200)) {
      // The corners themselves are turned, so that no coordinate is exact.
      const frame = random.pose(100);
      const corners = [vec(-5000), vec(5000), vec(random.between(-900, 900), width)].map((corner) =>
        toOuter(frame, corner),
      );
      const start = toOuter(frame, vec(random.between(-4000, 4000), random.between(0, width / 10), 3));
      const hit = sceneOf(mesh(corners)).cast(at(probe, start), rotate(frame.rotation, negate(Z)));
      expectHit(hit, { distance: 3 - probe.radius, flags: [] }, 1e-6);
    }
  });
});

describe.each([
  ['a bare segment', capsuleProbe(0, 1)],
  ['a flat box', boxProbe(1, 1, 0)],
])('%s that stands on a solid', (_, probe) => {
  it.each([box(3, 1, 3), boxHull(3, 1, 3), cylinder(3, 1)])(
    'slides over a $type, lifts off it, and cannot dig in',
    (shape) => {
      const { cast } = sceneOf(shape);
      const standing = at(probe, vec(0.3, 2, 0.2));
      expectMiss(cast(standing, X));
      expectMiss(cast(standing, Y));
      expectHit(cast(standing, vec(1, -1, 0)), { distance: 0, normal: Y, flags: [] });
      expectHit(cast(at(probe, vec(0.3, 1.999, 0.2)), Y), { distance: 0, flags: ['StartedInside'] });
    },
  );
});

it('a ray meets a capsule of no radius with a normal that is square to it', () => {
  const { cast } = sceneOf(capsule(0, 2));
  expectHit(cast(rayFrom(-1, -1, 0), vec(1, 1, 0)), { distance: Math.SQRT2, normal: negate(X) });
  expectHit(cast(rayFrom(0, 5, 0), negate(Y)), { distance: 3, normal: Y });
  expectNear(cast(rayFrom(0, 1, 0), Y).distance, 0);
  expect(cast(rayFrom(0, 2.1, 0), Y)).toBeNull();
});

it('a speck that starts on a cylinder hits it where it is', () => {
  const { cast } = sceneOf(cylinder(0.5, 1), { position: vec(0.5) });
  expectHit(cast(at(sphereProbe(1e-6), vec(1e-6)), X), { distance: 0, point: ORIGIN, normal: negate(X) }, 1e-5);
});

it('a ray that starts on the end of a hair-thin hull and runs along it hits it', () => {
  expectHit(sceneOf(boxHull(512, 1e-4, 1e-6)).cast(rayFrom(-512, 0, 0), X), { distance: 0 });
});

it('a ray that runs into the knife edge of a hull is right to a micrometre', () => {
  const wedge = hull([vec(-2048), vec(2048), vec(-2048, 0.001), vec(0, 0, 1536)]);
  const rotation = { x: -0.4999999999999999, y: -0.5, z: -0.5000000000000001, w: -0.5 };
  const { cast } = sceneOf(wedge, { position: vec(-3072, 1024, -4096), rotation });
  expectHit(cast(rayFrom(-2560, 5120, -4096), negate(Y), 3072), { distance: 8192 / 3 }, 1e-6);
});

it.each([-1, 1])('a ray from the tip of a bare segment hits it only if it heads in, at the end %d', (end) => {
  const { cast } = sceneOf(capsule(0, 2));
  expectMiss(cast(rayFrom(0, 2 * end, 0), vec(0, end, 0)));
  expectHit(cast(rayFrom(0, 2 * end, 0), vec(0, -end, 0)), { distance: 0, normal: vec(0, end, 0), flags: [] });
});

it('a box 0.2 mm thick overlaps a hull that is 12 km long and half as thick', () => {
  const corners = [vec(-6144, 0, 0), vec(6144, 0, 0), vec(1843.1999999999998, 1e-4, 0), vec(0, 0, 1536)];
  const rotation = {
    x: Math.SQRT1_2,
    y: -4.329780281177466e-17,
    z: 0.7071067811865475,
    w: 4.329780281177467e-17,
  };
  const { overlap } = sceneOf(hull(corners), { position: vec(-2560, -512, -1536), rotation });
  const turned = { x: 0, y: Math.SQRT1_2, z: 0, w: -0.7071067811865475 };
  expect(overlap(at(boxProbe(512, 1e-4, 1024), vec(-1536, -512, -512), turned))).toHaveLength(1);
});

it('a ray along the rim of a vast quad, in its plane, names a triangle that holds the point', () => {
  const { scope, cast } = emptyScene();
  const corners = [vec(-2048, -2048, 0), vec(2048, -2048, 0), vec(2048, 2048, 0), vec(-2048, 2048, 0)];
  const rotation = {
    x: 4.329780281177466e-17,
    y: Math.SQRT1_2,
    z: -0.7071067811865475,
    w: 4.329780281177467e-17,
  };
  const position = vec(-1024, -512, -1.2540383223268897e-13);
  place(scope, mesh(corners, [0, 1, 2, 0, 2, 3]), position, { rotation, scale: vec(0.5, -1, -0.25) });
  const hit = cast(rayFrom(0, -512, -2048), Z, Infinity);
  const isOffItsTriangle = hit?.triangle === 0 && hit.distance > 1e-6;
  expect(isOffItsTriangle).toBe(false);
});

it.each([0, 1e-9, 1e-7, 1e-6])('a box with no thickness meets a small triangle near its rim, tilted by %d', (tilt) => {
  const { cast } = sceneOf(mesh([vec(0, 0, 0), vec(0.1 * tilt, 0.1, 0), vec(0, 0, 0.1)]), { position: vec(0, 14, 0) });
  expectHit(cast(at(boxProbe(0, 16, 16), vec(-5, 0, 0)), X), { distance: 5 }, 1e-4);
});

it('a rod that skims a vast flat hull is stopped at a point on both', () => {
  const { scope, cast } = emptyScene();
  const corners = [vec(-6144, 0, 0), vec(6144, 0, 0), vec(1843.1999999999998, 1e-4, 0), vec(0, 0, 1024)];
  const rotation = { x: 1, y: 0, z: 0, w: 6.123233995736766e-17 };
  place(scope, hull(corners), vec(-3072, -1536, 3072), { rotation, scale: vec(1, -1, 0.5) });
  const hit = cast(at(capsuleProbe(0, 512), vec(-2560, -2048, 0)), Z, Infinity);
  expectHit(hit, { distance: 2602 + 2 / 3, point: vec(-2560, -1536, 2602 + 2 / 3) }, 1e-3);
});

it('a vast box that meets a tiny ball far away gets a normal of unit length', () => {
  const { cast } = sceneOf(sphere(0.001), { position: vec(1536, -2560, 1536) });
  const { x, y, z } = cast(at(boxProbe(1024, 512, 1536), vec(-4096, -2560, -4096)), vec(1, 0, 1), 8192).normal;
  expect(Math.hypot(x, y, z)).toBeCloseTo(1, 14);
});

it('a ray misses a knife-edged hull that it passes a few centimetres beyond the edge', () => {
  const { cast } = sceneOf(hull([vec(-2000, 0, 0), vec(2000, 0, 0), vec(600, 1e-6, 0), vec(0, 0, 1000)]));
  expectMiss(cast(rayFrom(1000, 5, 500.05), negate(Y)));
  expectHit(cast(rayFrom(1000, 5, 499.95), negate(Y)), { distance: 5 });
});

it('a hull that is scaled flat is hit only within its outline', () => {
  const { scope, cast } = emptyScene();
  place(scope, hull([X, Y, Z].flatMap((axis) => [axis, negate(axis)])), ORIGIN, { scale: vec(0, 1, 1) });
  expectMiss(cast(rayFrom(-5, 0.9, 0.9), X));
  expectHit(cast(rayFrom(-5, 0.3, 0.3), X), { distance: 5 });
});

it('a ray hits the long edge of a flat hull that is a micrometre wide', () => {
  const { cast } = sceneOf(hull([vec(-128, 0, 0), vec(128, 0, 0), vec(0, 1e-6, 0)]));
  expectHit(cast(rayFrom(0, 96, -96), vec(0, -1, 1), 224), { distance: 96 * Math.SQRT2 }, 1e-6);
});
