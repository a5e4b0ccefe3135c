import { describe, expect, it } from 'vitest';
import { createHit, World } from '../../src/index.js';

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
