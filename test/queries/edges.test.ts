import { describe, expect, it } from 'vitest';
import { accuracyOf, expectColliders, expectHit, expectMiss, expectNear } from '../support/expectations.js';
import {
  add,
  along,
  distance,
  eachAxis,
  length,
  lerp,
  negate,
  ORIGIN,
  range,
  scaleTurn,
  subtract,
  toOuter,
  turn,
  unit,
  vec,
  X,
  Y,
  Z,
} from '../support/math.js';
import {
  at,
  BALL,
  boxProbe,
  capsuleProbe,
  PROBES,
  RAY,
  rayFrom,
  reach,
  sphereProbe,
  VOLUMES,
} from '../support/probes.js';
import { Random, seeds } from '../support/random.js';
import { emptyScene, place } from '../support/scenes.js';
import {
  BLOCKS,
  box,
  boxCorners,
  boxHull,
  boxMesh,
  capsule,
  cylinder,
  gridMesh,
  hull,
  mesh,
  quadMesh,
  sphere,
  UNIT_SHAPES,
  UNIT_SOLIDS,
} from '../support/shapes.js';

function sceneOf(...placement) {
  const scene = emptyScene();
  return { ...scene, collider: place(scene.scope, ...placement) };
}

describe('a ray', () => {
  it.each(UNIT_SOLIDS)('that grazes a $type hits it, and misses 2 µm further out', (shape) => {
    const { cast } = sceneOf(shape);
    for (const side of [X, negate(X), Y, negate(Y)]) {
      const hit = cast(at(RAY, add(side, vec(0, 0, -5))), Z);
      expectHit(hit, { flags: [] });
      expectNear(length(hit.normal), 1);
      expect(hit.normal.z).toBeLessThanOrEqual(0);
      expectMiss(cast(at(RAY, along(vec(0, 0, -5), side, 1 + 2e-6)), Z));
    }
  });

  it.each(BLOCKS)('hits a %s that it meets only at an edge or a corner', (_, block) => {
    const { cast } = sceneOf(block(1));
    expectHit(cast(rayFrom(-1, 3, 0), vec(1, -1)), { point: vec(1, 1) }, 1e-6);
    expectHit(cast(rayFrom(-1, 3, 0), vec(2, -2, 1)), { point: vec(1, 1, 1) }, 1e-6);
    expectHit(cast(rayFrom(1, 1, -5), Z), { distance: 4 }, 1e-6);
  });

  it("hits a cylinder's rim, and runs along its side and a capsule's", () => {
    expectHit(sceneOf(cylinder(1, 1)).cast(rayFrom(-1, 3, 0), vec(1, -1)), { point: vec(1, 1) }, 1e-6);
    for (const shape of [cylinder(1, 1), capsule(1, 1)]) {
      expectHit(sceneOf(shape).cast(rayFrom(1, 5, 0), negate(Y)), { distance: 4 }, 1e-6);
    }
  });

  it.each(UNIT_SHAPES)('that ends exactly on a $type hits it', (shape) => {
    const { cast, castAll } = sceneOf(shape, vec(0, 0, 5));
    expectHit(cast(RAY, Z, 4), { distance: 4 }, 1e-9);
    expect(castAll(RAY, Z, 4)).toHaveLength(1);
    expectMiss(cast(RAY, Z, 4 - 2e-6));
  });

  it.each(BLOCKS)('parallel to an axis gets a real answer from a %s', (_, block) => {
    const { cast } = sceneOf(block(0.5), vec(0.5, 0.5, 0.5));
    for (const down of [vec(0, -1, 0), vec(-0, -1, -0)]) {
      expectHit(cast(rayFrom(0, 5, 0.5), down), { distance: 4, normal: Y }, 1e-6);
      expectMiss(cast(rayFrom(2, 5, 0.5), down));
    }
  });

  it.each([1e-3, 1e-6])('is exact on a turned sliver 10 km long and %d m wide', (width) => {
    const random = new Random('sliver', width);
    for (const _ of range(100)) {
      const frame = random.pose(0);
      const { cast } = sceneOf(mesh([vec(-5000), vec(5000), vec(0, width)].map((corner) => toOuter(frame, corner))));
      const start = toOuter(frame, vec(random.between(-4000, 4000), width / 10, -5));
      expectHit(cast(at(RAY, start), toOuter(frame, Z)), { distance: 5 }, 1e-7);
    }
  });

  it("never slips through a quad's diagonal", () => {
    const { cast } = sceneOf(quadMesh(5));
    for (const s of range(999).map((index) => (index - 499) / 100)) {
      expectHit(cast(rayFrom(0, 0, 10), vec(s, s, -10)), { distance: Math.sqrt(100 + 2 * s * s), normal: Z }, 1e-6);
    }
  });

  it.each(seeds(3))('never slips through the edges and vertices of a turned, scaled terrain, seed %i', (seed) => {
    const random = new Random('leaks', seed);
    const shape = gridMesh(12, 6, () => random.between(-0.1, 0.1));
    const frame = random.pose(1000);
    const scale = vec(-1.3, 0.7, 2.1);
    const { cast, castAll } = sceneOf(shape, frame.position, { rotation: frame.rotation, scale });
    const vertex = (index) => eachAxis((axis) => shape.positions[3 * index + 'xyz'.indexOf(axis)] * scale[axis]);
    for (const _ of range(1000)) {
      const corner = 13 * (1 + random.below(10)) + 1 + random.below(10);
      const seam = lerp(vertex(corner), vertex(corner + random.pick([0, 1, 13, 14])), random.next());
      const start = toOuter(frame, add(seam, { ...random.point(5), y: random.pick([-9, 9]) }));
      const aim = toOuter(frame, seam);
      expectHit(cast(at(RAY, start), subtract(aim, start)), { distance: distance(aim, start) }, 1e-6);
      expect(castAll(at(RAY, start), subtract(aim, start))).toHaveLength(1);
    }
  });

  it.each(seeds(1))('cannot leave a closed mesh by a corner, seed %i', (seed) => {
    const random = new Random('corners', seed);
    const frame = random.pose(50);
    const { cast } = sceneOf(boxMesh(1, 2, 3), frame.position, { rotation: frame.rotation });
    for (const corner of range(50).flatMap(() => boxCorners(vec(1, 2, 3)))) {
      const [start, aim] = [random.point(0.9), corner].map((point) => toOuter(frame, point));
      expectHit(cast(at(RAY, start), subtract(aim, start)), { point: aim }, 1e-6);
    }
  });
});

describe.each(PROBES)('a $kind cast', (probe) => {
  const ahead = reach(probe, Z);
  const accuracy = accuracyOf(probe);

  it.each([10, 1e-3, 1e-200, 1e200])('is not scaled by a direction %d long', (size) => {
    const { cast } = sceneOf(box(1), vec(20));
    expectHit(cast(probe, vec(size)), { distance: 19 - ahead, normal: negate(X) }, accuracy);
    expectMiss(cast(probe, vec(size), 18));
  });

  it.each(UNIT_SHAPES)('may go no distance, or any, toward a $type', (shape) => {
    const { cast } = sceneOf(shape, vec(0, 0, 5000));
    expectMiss(cast(probe, Z, 0));
    expectHit(cast(probe, Z, Infinity), { distance: 4999 - ahead }, accuracy);
    for (const direction of [negate(Z), X, vec(1, 1, 1)]) expectMiss(cast(probe, direction, Infinity));
  });

  it.each([sphere(5000), box(5000), capsule(2500, 2500), cylinder(5000, 5000), boxHull(5000), boxMesh(5000)])(
    'keeps its accuracy on a $type 10 km across',
    (shape) => {
      const { cast } = sceneOf(shape, vec(0, -5000));
      expectHit(cast(at(probe, vec(0, 3)), negate(Y)), { distance: 3 - reach(probe, Y), normal: Y }, accuracy);
    },
  );

  it.each(BLOCKS)('lands on a %s 10 km across at a very shallow angle', (_, block) => {
    const { cast } = sceneOf(block(5000, 1, 5000), vec(0, -1));
    const direction = unit(vec(1, -1e-4, 0.3));
    const hit = cast(at(probe, vec(-4000, 0.5 + reach(probe, Y), -1000)), direction, Infinity);
    expectHit(hit, { normal: Y });
    expectNear(hit.distance * -direction.y, 0.5, accuracy);
  });

  it.each([quadMesh(2), boxHull(2, 2, 0), box(2, 2, 0)])(
    'meets a flat $type from both sides, and not beside it',
    (shape) => {
      const { cast } = sceneOf(shape);
      for (const side of [Z, negate(Z)]) {
        expectHit(
          cast(at(probe, along(vec(1, -1), side, 5)), negate(side)),
          { distance: 5 - ahead, normal: side },
          accuracy,
        );
        expectMiss(cast(at(probe, along(vec(2.6), side, 5)), negate(side)));
      }
    },
  );

  it('meets a flat hull edge on, and not beyond its rim', () => {
    const { cast } = sceneOf(hull([vec(0, 0, 2), vec(0, 0, -2), vec(2), vec(-2), ORIGIN]));
    expectHit(cast(at(probe, vec(0, 0, -5)), Z), { distance: 3 - ahead }, accuracy);
    expectMiss(cast(at(probe, vec(1.6, 5, 1.6)), negate(Y)));
  });

  it('is not misled by inner and repeated points of a hull', () => {
    const corners = boxCorners(vec(1, 1, 1));
    const { cast } = sceneOf(
      hull([ORIGIN, X, Z, ...corners, vec(0.3, 0.2, -0.9), ...corners, vec(1, 1)]),
      vec(0, 0, 5),
    );
    expectHit(cast(probe, Z), { distance: 4 - ahead, normal: negate(Z) }, accuracy);
  });

  it('skips degenerate triangles, and still counts them in the index', () => {
    const slivers = [ORIGIN, ORIGIN, ORIGIN, negate(X), ORIGIN, X, Y, Y, negate(Y)];
    const { scope, cast } = sceneOf(mesh([...slivers, vec(-3, -3, 2), vec(3, -3, 2), vec(0, 3, 2)]), vec(0, 0, 3));
    place(scope, mesh(slivers), vec(0, 0, 2));
    expectHit(cast(probe, Z), { distance: 5 - ahead, triangle: 3 }, accuracy);
  });

  it('misses in an empty scope', () => {
    expectMiss(emptyScene().cast(probe, Z, Infinity));
  });
});

describe('shapes of no size', () => {
  const SPECKS = [sphere(0), box(0), capsule(0, 0), cylinder(0, 0), hull([ORIGIN])];
  const THREADS = [box(0, 2, 0), capsule(0, 2), cylinder(0, 2), hull([vec(0, -2), Y, vec(0, 2)])];

  describe.each([...SPECKS, ...THREADS])('as a target: %j', (shape) => {
    it.each(VOLUMES)('stop a $kind, and are found by it', (probe) => {
      const { cast, overlap, collider } = sceneOf(shape, vec(0, 0, 5));
      expectHit(cast(probe, Z), { distance: 4.5, normal: negate(Z) });
      expectMiss(cast(at(probe, vec(0.51)), Z));
      expectColliders(overlap(at(probe, vec(0, 0, 4.6))), [collider]);
    });

    it('give a ray a real answer', () => {
      const { cast } = sceneOf(shape, vec(0, 0, 5));
      expectHit(cast(RAY, Z), { distance: 5, normal: negate(Z) }, 1e-6);
      expectMiss(cast(rayFrom(0.001, 0, 0), Z));
    });
  });

  describe.each([sphereProbe(0), capsuleProbe(0, 0), boxProbe(0)])('as a $kind that asks', (probe) => {
    it.each(UNIT_SHAPES)('meet a $type as a ray does', (shape) => {
      const { cast, overlap, collider } = sceneOf(shape, vec(0, 0, 5));
      expectHit(cast(probe, Z), { distance: 4, normal: negate(Z) });
      expectColliders(overlap(at(probe, vec(0, 0, 3.99))), []);
      expectColliders(overlap(at(probe, vec(0, 0, 4.01))), shape.type === 'mesh' ? [] : [collider]);
    });
  });
});

describe('a sweep', () => {
  it.each(BLOCKS)('finds a long thin %s', (_, block) => {
    const { cast } = sceneOf(block(244.5, 0.5, 1), vec(884.5, 188.5));
    expectHit(cast(at(BALL, vec(380, 241)), vec(1004 - 380, 137 - 241), 1000), { distance: 313.26227 }, 1e-3);
  });

  describe.each(VOLUMES)('of a $kind', (probe) => {
    it.each(UNIT_SHAPES)('clips a $type by a millimetre, or clears it by one', (shape) => {
      const { cast, collider } = sceneOf(shape, vec(0, 0, 500));
      expectHit(cast(at(probe, vec(1.499)), Z, 1000), { collider });
      expectMiss(cast(at(probe, vec(1.501)), Z, 1000));
    });
  });

  it.each(BLOCKS)('that ends with a sharp edge on a %s hits it', (_, block) => {
    const { cast } = sceneOf(block(1), vec(0, 0, 6));
    const contact = 5 - Math.SQRT2;
    expectHit(cast(at(boxProbe(1), ORIGIN, turn(Y, Math.PI / 4)), Z, contact + 1e-6), { distance: contact });
  });

  it('takes an orientation of any length', () => {
    const { cast } = sceneOf(box(9, 9, 1), vec(0, 0, 6));
    expectHit(cast(at(boxProbe(1), ORIGIN, scaleTurn(turn(Y, Math.PI / 4), 7)), Z), { distance: 5 - Math.SQRT2 });
  });
});
