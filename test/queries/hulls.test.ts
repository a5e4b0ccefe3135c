import { describe, it } from 'vitest';
import { expectHit, RAY_ACCURACY } from '../support/expectations.js';
import { add, eachAxis, negate, range, rotate, vec, X, Y, Z } from '../support/math.js';
import { at, RAY, rayFrom } from '../support/probes.js';
import { Random, seeds } from '../support/random.js';
import { emptyScene, place } from '../support/scenes.js';
import { hull } from '../support/shapes.js';

/** Five points a side, filling the cube from -1 to 1. */
const LATTICE = range(125).map((index) =>
  eachAxis((axis) => (Math.floor(index / { x: 1, y: 5, z: 25 }[axis]) % 5) / 2 - 1),
);

describe.each([0, 1e-12, 1e-11, 1e-10, 1e-9, 1e-8])('a hull of points that are coplanar to within %d', (noise) => {
  it.each(seeds(3))('keeps all its sides, seed %i', (seed) => {
    const random = new Random('lattice', noise, seed);
    const rotation = random.rotation();
    const { scope, cast } = emptyScene();
    place(scope, hull(LATTICE.map((point) => add(rotate(rotation, point), random.point(noise)))));
    for (const side of [X, Y, Z].flatMap((axis) => [axis, negate(axis)])) {
      const start = eachAxis((axis) => 5 * side[axis] || random.between(-0.99, 0.99));
      const normal = rotate(rotation, side);
      expectHit(cast(at(RAY, rotate(rotation, start)), negate(normal)), { distance: 4, normal }, RAY_ACCURACY);
    }
  });
});

it('builds a drum with thousands of corners on each flat end', () => {
  const corners = 5000;
  const points = range(corners).flatMap((index) => {
    const angle = (2 * Math.PI * index) / corners;
    return [-1, 1].map((y) => vec(Math.cos(angle), y, Math.sin(angle)));
  });
  const { scope, cast } = emptyScene();
  place(scope, hull(points));
  expectHit(cast(rayFrom(0.3, 5, 0.2), negate(Y)), { distance: 4, normal: Y }, RAY_ACCURACY);
  expectHit(cast(rayFrom(5, 0, 0), negate(X)), { distance: 4 }, RAY_ACCURACY);
});
