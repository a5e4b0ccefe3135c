import { createHits } from 'portalcast';
import { describe, expect, it } from 'vitest';
import { expectHit, RAY_ACCURACY } from '../support/expectations.js';
import { add, along, combineTurns, range, rotate, times, toOuter, turn, unit, vec, X, Y } from '../support/math.js';
import { at, capsuleProbe, RAY } from '../support/probes.js';
import { emptyScene, place } from '../support/scenes.js';
import { cylinder, hull, mesh } from '../support/shapes.js';

describe('a ray meets a flat hull', () => {
  it.each([64, 2048])('on the edge of one that is a hair wide and reaches %d m to each side', (half) => {
    const { scope, cast } = emptyScene();
    place(scope, hull([vec(-half), vec(half), vec(0.3 * half, 1e-6), vec()]), vec(), { scale: vec(-1, 0.5, -0.25) });
    for (const x of [0, 0.3 * half, -0.5 * half]) {
      for (const direction of [vec(0, -1, 1), vec(0.04, -0.6, -1)]) {
        const hit = cast(at(RAY, along(vec(x), unit(direction), -64)), direction, Infinity);
        expectHit(hit, { distance: 64 }, RAY_ACCURACY);
      }
    }
  });

  it.each([1, 0.02, 1e-3])('by ending on it at a slope of %d, far from the origin', (slope) => {
    for (const radians of range(40)) {
      const { scope, cast } = emptyScene();
      const pose = { position: vec(2 ** 20, 0, 0), rotation: turn(vec(1, 2, 3), radians) };
      const collider = place(scope, hull([vec(-4, -4), vec(4, -4), vec(0, 4)]), pose.position, pose);
      const direction = rotate(pose.rotation, unit(vec(1, 0, slope)));
      expectHit(cast(at(RAY, along(pose.position, direction, -1)), direction, 1), { collider, distance: 1 }, 2e-4);
    }
  });
});

describe.each([1, 32])('on the rim of a cylinder of radius %d', (radius) => {
  const tangents = range(200).map((radians) => {
    const { world, scope, cast } = emptyScene();
    const pose = { position: vec(3, 5, 7), rotation: turn(vec(1, 2, 3), radians) };
    place(scope, cylinder(radius, radius), pose.position, pose);
    const outward = vec(Math.cos(radians), 0, Math.sin(radians));
    const point = toOuter(pose, add(times(outward, radius), vec(0, radius)));
    return { world, scope, cast, point, tangent: rotate(pose.rotation, vec(-outward.z, 0, outward.x)) };
  });

  it('a ray along the tangent hits, and is not inside if it starts there', () => {
    for (const { cast, point, tangent } of tangents) {
      expectHit(cast(at(RAY, along(point, tangent, -3)), tangent), { distance: 3, flags: [] }, 1e-5);
      expectHit(cast(at(RAY, point), tangent), { distance: 0, flags: [] }, RAY_ACCURACY);
    }
  });

  it('a rod along the tangent overlaps', () => {
    for (const { world, scope, point, tangent } of tangents) {
      const [from, to] = [-radius, 2 * radius].map((reach) => along(point, tangent, reach));
      expect(world.queries.overlapCapsule(null, scope, from, to, 0, createHits(1))).toBe(1);
    }
  });
});

it('a bare segment that crosses the edge of a triangle kilometres long gets the normal that is square to both', () => {
  const { scope, cast } = emptyScene();
  const rotation = turn(vec(1, 2, 3), 1);
  place(scope, mesh([vec(-4000), vec(4000), vec(0, -4000)]), vec(), { rotation });
  for (const index of range(50)) {
    const direction = rotate(rotation, unit(vec(0.3, -1, 0.2)));
    const start = along(rotate(rotation, vec(70.1 * index)), direction, -2500);
    const rod = at(capsuleProbe(0, 2000), start, combineTurns(rotation, turn(X, Math.PI / 2)));
    expectHit(cast(rod, direction, Infinity), { distance: 2500, normal: rotate(rotation, Y) }, 1e-8);
  }
});
