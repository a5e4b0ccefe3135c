import { describe, expect, it } from 'vitest';
import { expectHit, expectNear, SWEEP_ACCURACY } from '../support/expectations.js';
import { dot, range, subtract, unit, vec } from '../support/math.js';
import { Random, seeds } from '../support/random.js';
import { place } from '../support/scenes.js';
import { capsule } from '../support/shapes.js';
import { cast, overlap, POINT } from './ask.js';
import { circle, figureOf, firstTouch, flatScene, polygon, rectangle, xy } from './plane.js';

const from = (x, y) => ({ position: xy(x, y) });

function scopeWith(points) {
  const { scope } = flatScene();
  place(scope, polygon(points));
  return scope;
}

it('a polygon that crosses itself is met on its near side in both halves', () => {
  const scope = scopeWith([xy(-2, -1), xy(2, 1), xy(2, -1), xy(-2, 1)]);
  for (const x of [-1, 1]) expectHit(cast(scope, POINT, from(x, 3), xy(0, -1), 9), { distance: 2.5 });
});

it('a ray that leaves either half of it at once hits nothing', () => {
  const scope = scopeWith([xy(-2, -1), xy(2, 1), xy(2, -1), xy(-2, 1)]);
  for (const x of [-2, 2]) expect(cast(scope, POINT, from(x, 0), xy(x, 1), 9)).toBeNull();
});

/** The notch in its top is so deep that it comes out of the bottom, as a spike that reaches y = -2. */
const NOTCHED = [xy(-4, 0), xy(4, 0), xy(4, 2), xy(2, 2), xy(0, -2), xy(-2, 2), xy(-4, 2)];

describe.each([
  ['counter-clockwise', NOTCHED],
  ['clockwise', NOTCHED.toReversed()],
])('a corner that pokes through another edge of a polygon wound %s', (_, points) => {
  it('stops a ray at its side, and one that starts there', () => {
    const normal = unit(vec(-2, -1));
    expectHit(cast(scopeWith(points), POINT, from(-3, -1), xy(1, 0), 9), { distance: 2.5, normal });
    expectHit(cast(scopeWith(points), POINT, from(-0.5, -1), xy(1, 0), 9), { distance: 0, normal });
  });

  it('lets go of a ray that starts on its side and leaves', () => {
    expect(cast(scopeWith(points), POINT, from(-0.5, -1), xy(-1, 0), 9)).toBeNull();
  });

  it.each([0, 5e-5])('stops a rectangle that slides along that edge, %f deep in it', (depth) => {
    for (const side of [-1, 1]) {
      const hit = cast(scopeWith(points), rectangle(0.25), from(3 * side, depth - 0.25), xy(-side, 0), 9);
      expectNear(hit?.distance, 1.75, SWEEP_ACCURACY);
    }
  });

  it('lets a line that lies along its side leave, but not go in', () => {
    const [scope, line] = [scopeWith(points), capsule(0, 0.25)];
    const pose = { ...from(-0.5, -1), rotation: Math.atan(0.5) };
    expect(cast(scope, line, pose, xy(1, 0), 9)?.distance).toBe(0);
    expect(cast(scope, line, pose, xy(-1, 0), 9)).toBeNull();
  });

  it.each([circle(0.5), rectangle(0.5), capsule(0.25, 0.25)])('stops a $type at its tip', (shape) => {
    for (const distance of [0, 2]) {
      const hit = cast(scopeWith(points), shape, from(0, -2.5 - distance), xy(0, 1), 9);
      expectHit(hit, { distance, normal: vec(0, -1), point: vec(0, -2) });
    }
  });
});

it.each(seeds(2))('casts from outside a tangled polygon stop at its first edge, seed %i', (seed) => {
  const random = new Random('tangled', seed);
  const anywhere = (reach) => ({ ...random.point(reach), z: 0 });
  let hits = 0;
  for (const points of range(40).map(() => range(4 + random.below(6)).map(() => anywhere(3)))) {
    const scope = scopeWith(points);
    const edges = points.map((point, index) => ({ radius: 0, loop: [points.at(index - 1), point] }));
    for (const shape of [POINT, circle(0.2), rectangle(0.3, 0.1), capsule(0.1, 0.2)]) {
      const pose = { position: anywhere(4), rotation: random.between(0, 7) };
      if (overlap(scope, circle(0.4), pose).length > 0) continue;
      const direction = unit(subtract(anywhere(2), pose.position));
      const expected = Math.min(...edges.map((edge) => firstTouch(figureOf(shape, pose), direction, 9, edge)));
      const hit = cast(scope, shape, pose, direction, 9);
      expect(hit !== null).toBe(expected < Infinity);
      if (hit === null) continue;
      expectNear(hit.distance, expected, SWEEP_ACCURACY / -dot(hit.normal, direction));
      hits++;
    }
  }
  expect(hits).toBeGreaterThan(40);
});
