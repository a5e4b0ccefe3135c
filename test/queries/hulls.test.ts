import { describe, expect, it } from 'vitest';
import { convexPieces } from '../support/convex-pieces.js';
import { expectHit, RAY_ACCURACY, SWEEP_ACCURACY } from '../support/expectations.js';
import {
  add,
  along,
  eachAxis,
  negate,
  ORIGIN,
  pose,
  range,
  rotate,
  subtract,
  toOuter,
  unit,
  vec,
  X,
  Y,
  Z,
} from '../support/math.js';
import { touches } from '../support/oracle.js';
import { at, boxProbe, RAY, rayFrom, sphereProbe } from '../support/probes.js';
import { Random, seeds } from '../support/random.js';
import { emptyScene, place } from '../support/scenes.js';
import { box, boxCorners, boxHull, hull } from '../support/shapes.js';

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

it('a hull 10 km across and 2 µm thick keeps all its corners', () => {
  const random = new Random('thin hulls');
  for (const _ of range(600)) {
    const points = range(8).map(() => ({ ...random.point(5000), y: random.between(-1e-6, 1e-6) }));
    const { scope, overlap } = emptyScene();
    place(scope, hull(points));
    for (const point of points) expect(overlap(at(sphereProbe(1e-3), point))).toHaveLength(1);
  }
});

it('a ray along the flat side of a sliver hits the tip that it grazes', () => {
  const { scope, cast } = emptyScene();
  const rotation = { x: 0.5, y: 0.5000000000000001, z: 0.4999999999999999, w: -0.5 };
  const sliver = hull([vec(-64), vec(64), vec(0, 1e-4), vec(0, 0, 32)]);
  place(scope, sliver, vec(-16.000000000000007, -15.999999999999986, -16), { rotation });
  expectHit(cast(rayFrom(-16, 16, -64), Z, 160), { distance: 48 }, RAY_ACCURACY);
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

it('a box whose corner glances past an edge of a hull is within 0.1 mm of it where it stops', () => {
  const random = new Random('glancing corners');
  const { scope, cast } = emptyScene();
  const [piece] = convexPieces(box(1), pose());
  place(scope, boxHull(1));
  for (const _ of range(300)) {
    const probe = at(boxProbe(0.5), ORIGIN, random.rotation());
    const [corner] = boxCorners(probe.halfExtents)
      .map((each) => toOuter(probe, each))
      .sort((a, b) => a.y - b.y);
    const direction = unit(vec(1, -random.between(0.01, 0.1), 0));
    const end = subtract(vec(-1, 1 - random.between(0, 1e-4), 0), corner);
    const start = at(probe, along(end, direction, -3));
    const { distance } = cast(start, direction);
    expect(touches(at(probe, along(start.position, direction, distance)), piece, SWEEP_ACCURACY)).toBe(true);
  }
});

it('a ray along a side of a hull of 16-bit corners that is scaled down hits it', () => {
  const { scope, cast } = emptyScene();
  const rotation = { x: 0, y: 0, z: -Math.SQRT1_2, w: -Math.SQRT1_2 };
  place(scope, boxHull(10_000), ORIGIN, { rotation, scale: vec(1.5e-4, 1.5e-4, 1.5e-4) });
  expectHit(cast(rayFrom(-2.5, 1.5, 0), X), { distance: 1 }, RAY_ACCURACY);
});
