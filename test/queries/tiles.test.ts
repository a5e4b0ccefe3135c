import { describe, expect, it } from 'vitest';
import { createHit, World } from '../../src/index.js';
import { expectHit } from '../support/expectations.js';
import { along, pose, poseToOuter, range, rotate, subtract, toOuter, turn, unit, vec, Y } from '../support/math.js';
import { at, boxProbe, RAY } from '../support/probes.js';
import { Random, seeds } from '../support/random.js';
import { emptyScene, place } from '../support/scenes.js';
import { box, boxCorners, boxHull, cylinder, hull } from '../support/shapes.js';

const TILE = 16;

/** A row of tiles of unlike thickness whose tops are at y = 0, made in the order given. */
function tiledFloor(dimensions, columns) {
  const world = new World();
  const scope = world.createScope('main', { dimensions });
  const half = TILE / 2;
  for (const column of columns) {
    const halfHeight = column < 0 ? 0.3 : half;
    const shape =
      dimensions === 2
        ? { type: 'rectangle', halfWidth: half, halfHeight }
        : { type: 'box', halfExtents: { x: half, y: halfHeight, z: half } };
    scope.createEntity({ position: { x: column * TILE + half, y: -halfHeight, z: 0 } }).addCollider({ shape });
  }
  return { queries: world.queries, scope };
}

const velocities = [-5, -3, -2, -1, 1, 2, 3, 5].flatMap((x) => [1, 2, 3, 7].map((fall) => ({ x, y: -fall, z: 0 })));

describe.each([2, 3])('a floor of tiles in %iD', (dimensions) => {
  describe.each([[[-1, 0]], [[0, -1]]])('made in the order %j', (columns) => {
    const { queries, scope } = tiledFloor(dimensions, columns);
    const hit = createHit();

    it('gives a ray that lands on a seam the normal of its top', () => {
      for (const way of velocities) {
        expect(queries.raycast(null, scope, { x: -4 * way.x, y: -4 * way.y, z: 0 }, way, 100, hit)).toBe(true);
        expect({ ...hit.normal }, JSON.stringify(way)).toEqual({ x: 0, y: 1, z: 0 });
      }
    });

    it('gives the same to a box whose leading corner lands there', () => {
      const half = { x: 3, y: 6, z: 3 };
      const upright = dimensions === 2 ? 0 : { x: 0, y: 0, z: 0, w: 1 };
      for (const way of velocities) {
        const center = { x: -4 * way.x - Math.sign(way.x) * half.x, y: -4 * way.y + half.y, z: 0 };
        expect(queries.sweepBox(null, scope, center, half, upright, way, 100, hit)).toBe(true);
        expect({ ...hit.normal }, JSON.stringify(way)).toEqual({ x: 0, y: 1, z: 0 });
      }
    });
  });
});

it.each([1, -1])("gives the floor's normal to a turned box that lands where four tiles meet, in order %i", (order) => {
  const world = new World();
  const scope = world.createScope('main');
  const shape = { type: 'box', halfExtents: { x: 4, y: 0.5, z: 4 } };
  for (const x of [4 * order, -4 * order])
    for (const z of [4 * order, -4 * order]) scope.createEntity({ position: { x, y: -0.5, z } }).addCollider({ shape });
  const hit = createHit();
  const center = { x: -1 - Math.SQRT2 / 4, y: 3.5, z: -1 - Math.SQRT2 / 4 };
  const yawed = { x: 0, y: Math.sin(Math.PI / 8), z: 0, w: Math.cos(Math.PI / 8) };
  world.queries.sweepBox(null, scope, center, { x: 0.5, y: 0.5, z: 0.5 }, yawed, { x: 1, y: -3, z: 1 }, 9, hit);
  expect(hit.normal.y).toBeCloseTo(1, 9);
});

/** A tile that reaches 1 each way at its top, and narrows downward. */
const tapered = hull(boxCorners(vec(1, 1, 1)).map(({ x, y, z }) => (y > 0 ? vec(x, 1, z) : vec(x / 2, -1, z / 2))));

/** The smallest share of a landing's direction that is downward. */
const LEAST_FALL = 1 / Math.hypot(3, 1, 3);

const TILES = {
  boxes: (_, depth) => [box(1, depth, 1)],
  hulls: (_, depth) => [boxHull(1, depth, 1)],
  'mirrored hulls': (_, depth) => [boxHull(1), vec(-1, depth, 1)],
  'tapered hulls': (_, depth) => [tapered, vec(1, depth, 1)],
  'flat hulls': (_, depth) => [hull(boxCorners(vec(1, 0, 1)).map((corner) => ({ ...corner, y: depth })))],
  'overlapping cylinders': (_, depth) => [cylinder(Math.SQRT2, depth)],
  'boxes and hulls': (random, depth) => [random.pick([box, boxHull])(1, depth, 1)],
};

describe.each(Object.keys(TILES))('where four %s meet', (name) => {
  describe.each([
    ['level', pose()],
    ['sloped', pose(vec(31.7, -8.3, 12.9), turn(vec(1, 0.3, 0.6), 0.5))],
  ])('in a %s floor', (_, frame) => {
    function landings(seed, makeProbe) {
      const random = new Random('tiles', name, seed);
      return range(40).flatMap(() => {
        const { scope, cast } = emptyScene();
        const [flipX, flipZ] = range(2).map(() => random.pick([1, -1]));
        for (const index of range(4)) {
          const depth = random.pick([0.05, 0.5, 3]);
          const [shape, scale] = TILES[name](random, depth);
          const middle = vec(index & 1 ? flipX : -flipX, -depth, index & 2 ? flipZ : -flipZ);
          place(scope, shape, toOuter(frame, middle), { rotation: frame.rotation, scale });
        }
        return range(25).map(() => {
          const direction = unit(vec(random.below(7) - 3, -1 - random.below(4), random.below(7) - 3));
          const spot = () => random.pick([0, 0, 0, 3e-5, -3e-5, 1.5e-4, -1.5e-4, 0.3]);
          const probe = makeProbe(random);
          const corners = boxCorners(probe.halfExtents).map((corner) => rotate(probe.rotation, corner));
          const lowest = Math.min(...corners.map(({ y }) => y));
          const corner = random.pick(corners.filter(({ y }) => y < lowest + 1e-12));
          const start = at(probe, along(subtract(vec(spot(), 0, spot()), corner), direction, -2));
          return cast({ ...start, ...poseToOuter(frame, start) }, rotate(frame.rotation, direction));
        });
      });
    }

    describe.each([
      ['a ray', () => RAY],
      ['an upright box', () => boxProbe(0.25)],
      ['a yawed box', (random) => at(boxProbe(0.25), vec(), turn(Y, random.between(0, 7)))],
      ['a box turned any way', (random) => at(boxProbe(0.25), vec(), random.rotation())],
    ])('%s that lands on or beside a seam', (_, makeProbe) => {
      it.each(seeds(1))("gets the floor's normal, seed %i", (seed) => {
        const normal = rotate(frame.rotation, Y);
        for (const hit of landings(seed, makeProbe)) {
          expectHit(hit, { normal }, 1e-7);
          // A tile that is only grazed is passed, so the next may be met a little later.
          expectHit(hit, { distance: 2 }, 1e-4 / LEAST_FALL);
        }
      });
    });
  });
});
