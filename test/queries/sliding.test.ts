import { describe, it } from 'vitest';
import { expectHit, expectMiss } from '../support/expectations.js';
import {
  along,
  length,
  negate,
  ORIGIN,
  pose,
  poseToOuter,
  range,
  rotate,
  toOuter,
  turn,
  vec,
  X,
  Y,
  Z,
} from '../support/math.js';
import { at, boxProbe, reach, VOLUMES } from '../support/probes.js';
import { Random, seeds } from '../support/random.js';
import { emptyScene, openPortal, place } from '../support/scenes.js';
import { BLOCKS, box, cylinder, gridMesh, UNIT_SHAPES } from '../support/shapes.js';

const DEPTHS = [0, 1e-9, 1e-6, 5e-5, 9.9e-5];

/** Tiles 2 m apart whose tops, at y = 0, make a floor from -5 to 5. */
const tilesOf = (shape, middle = -0.5) =>
  range(25).map((index) => [shape, vec(2 * (index % 5) - 4, middle, 2 * Math.floor(index / 5) - 4)]);

const FLOORS = [
  ...BLOCKS.map(([name, block]) => [`${name} tiles`, tilesOf(block(1, 0.5, 1))]),
  ['overlapping cylinders', tilesOf(cylinder(1.5, 0.5))],
  ['sheets', tilesOf(gridMesh(1, 1), 0)],
  ['one mesh', [[gridMesh(10, 5), ORIGIN]]],
  ['one box 10 km across', [[box(5000, 0.5, 5000), vec(0, -0.5)]]],
];

const SLOPES = [
  ['level', pose()],
  ['sloped', pose(vec(31.7, -8.3, 12.9), turn(vec(1, 0.3, 0.6), 0.5))],
];

describe.each(FLOORS)('on a floor of %s', (floorName, tiles) => {
  describe.each(SLOPES)('that is %s', (_, frame) => {
    /** Casts in the floor's own space, with a probe sunk `depth` into it. */
    function floorScene() {
      const { scope, cast } = emptyScene();
      const placeOnFloor = (shape, position) =>
        place(scope, shape, toOuter(frame, position), { rotation: frame.rotation });
      for (const [shape, position] of tiles) placeOnFloor(shape, position);
      const slide = (probe, depth, direction, maxDistance, options) => {
        const resting = at(probe, { ...probe.position, y: reach(probe, Y) - depth });
        return cast(
          { ...probe, ...poseToOuter(frame, resting) },
          rotate(frame.rotation, direction),
          maxDistance,
          options,
        );
      };
      return { placeOnFloor, slide };
    }

    describe.each(VOLUMES)('a resting $kind', (probe) => {
      it('slides along the seams and across them, lifts off, and cannot sink', () => {
        const { slide } = floorScene();
        for (const depth of DEPTHS) {
          for (const start of [ORIGIN, vec(1), vec(1, 0, 1), vec(-0.5, 0, 0.25)]) {
            const resting = at(probe, start);
            for (const direction of [X, negate(Z), vec(1, 0, 1), Y, vec(1, 1e-4)]) {
              expectMiss(slide(resting, depth, direction, 20), JSON.stringify({ depth, start, direction }));
            }
            for (const startedInside of ['hit', 'ignore']) {
              const push = (direction) => slide(resting, depth, direction, 20, { startedInside });
              expectHit(push(negate(Y)), { distance: 0, flags: [], normal: rotate(frame.rotation, Y) });
              expectHit(push(vec(1, -0.2)), { distance: 0, flags: [] });
            }
          }
        }
      });

      it.each(seeds(1))('slides any way, however it is turned, seed %i', (seed) => {
        const random = new Random('sliding', floorName, probe.kind, seed);
        const { slide } = floorScene();
        for (const _ of range(200)) {
          const rotation = random.pick([random.rotation(), turn(Y, random.between(0, 7)), turn(X, Math.PI / 2)]);
          const query = [
            at(probe, random.point(4), rotation),
            random.pick(DEPTHS),
            { ...random.direction(), y: 0 },
            20,
          ];
          expectMiss(slide(...query), JSON.stringify(query));
        }
      });

      it('is stopped by a wall and by a kerb', () => {
        const { placeOnFloor, slide } = floorScene();
        const wall = placeOnFloor(box(0.5, 3, 1), vec(3.5));
        const kerb = placeOnFloor(box(0.5, 0.002, 1), vec(-3.5));
        for (const depth of DEPTHS) {
          expectHit(slide(probe, depth, X, 20), {
            collider: wall,
            distance: 2.5,
            normal: rotate(frame.rotation, negate(X)),
          });
          expectHit(slide(probe, depth, negate(X), 20), { collider: kerb });
        }
      });

      it('cannot creep in at a shallow angle', () => {
        const { slide } = floorScene();
        // It sinks 0.1 mm in 0.1 m.
        for (const depth of DEPTHS) expectHit(slide(probe, depth, vec(1, -0.001), 4), { distance: 0 }, 0.101);
      });
    });
  });
});

describe.each(VOLUMES)('a $kind', (probe) => {
  describe.each(UNIT_SHAPES)('that touches the side of a $type', (shape) => {
    it.each(DEPTHS)('%d deep hits only when it moves inward', (depth) => {
      const { scope, cast } = emptyScene();
      place(scope, shape);
      const touching = at(probe, vec(1.5 - depth));
      for (const direction of [X, Y, Z, vec(0, 1, -1)]) expectMiss(cast(touching, direction));
      expectHit(cast(touching, vec(-1, 0, 1)), { distance: 0, normal: X, flags: [] });
    });
  });

  it.each(UNIT_SHAPES)('can go on from where a $type stopped it', (shape) => {
    const random = new Random('going on', probe.kind, shape.type);
    const { scope, cast } = emptyScene();
    place(scope, shape, ORIGIN, { rotation: random.rotation() });
    for (const _ of range(100)) {
      const outward = random.direction();
      const start = at(probe, along(random.point(0.4), outward, 5), random.rotation());
      const hit = cast(start, negate(outward));
      const stopped = at(start, along(start.position, outward, -hit.distance));
      expectMiss(cast(stopped, outward), JSON.stringify(stopped));
      expectHit(cast(stopped, negate(outward)), { distance: 0, flags: [] }, 1e-3);
    }
  });
});

describe.each([false, true])('a box that lands with an edge on a seam of a mesh, in a doorway: %s', (hasDoor) => {
  it.each([vec(-3, -4, 3), vec(3, -8, 0), vec(3, -4, 2)])('gets the normal of the floor, heading %o', (direction) => {
    const { world, scope, cast } = emptyScene();
    place(scope, gridMesh(10, 5));
    if (hasDoor) openPortal(world, { scope }, { scope: world.createScope('far') }, { halfWidth: 20 });
    for (const index of range(15)) {
      const landing = vec((index % 5) / 2, 0.5, -Math.floor(index / 5) / 2);
      const hit = cast(at(boxProbe(0.5), along(landing, direction, -0.5)), direction);
      expectHit(hit, { distance: length(direction) / 2, normal: Y });
    }
  });
});
