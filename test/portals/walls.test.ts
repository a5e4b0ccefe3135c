import { describe, expect, it } from 'vitest';
import { accuracyOf, expectHit, expectMiss } from '../support/expectations.js';
import {
  along,
  negate,
  ORIGIN,
  pose,
  poseToOuter,
  range,
  rotate,
  toOuter,
  turn,
  unit,
  vec,
  X,
  Y,
  Z,
} from '../support/math.js';
import { at, boxProbe, capsuleProbe, PROBES, RAY, reach, sphereProbe, VOLUMES } from '../support/probes.js';
import { queriesIn } from '../support/queries.js';
import { Random, seeds } from '../support/random.js';
import { doorScene, emptyScene, openPortal, place, placeWall } from '../support/scenes.js';
import { BLOCKS, box, boxMesh, cylinder, quadMesh, sphere } from '../support/shapes.js';

/** The shape of a wall, and how far its middle is behind its surface. */
const WALLS = [...BLOCKS.map(([name, block]) => [name, block(20, 20, 0.5), 0.5]), ['sheet', quadMesh(20), 0]];

describe.each(WALLS)('with a %s wall behind each face', (_, shape, depth) => {
  /** The door with a ball of radius 1 at z = 109. The walls stand `proud` of the faces. */
  function walledDoor(proud = 0) {
    const scene = doorScene();
    const nearWall = place(scene.scope, shape, vec(0, 0, 5 + depth - proud));
    place(scene.far, shape, vec(0, 0, 105 - depth + proud));
    return { ...scene, nearWall, ball: place(scene.far, sphere(1), vec(0, 0, 109)) };
  }

  describe.each(PROBES)('a $kind', (probe) => {
    const ahead = reach(probe, Z);

    it.each([-0.01, 0, 0.0009])('passes walls that stand %f proud', (proud) => {
      const { cast, ball } = walledDoor(proud);
      expectHit(cast(probe, Z), { collider: ball, distance: 8 - ahead }, accuracyOf(probe));
    });

    it('meets a wall that stands 2 mm proud', () => {
      const { cast, nearWall } = walledDoor(0.002);
      expectHit(cast(probe, Z), { collider: nearWall, distance: 4.998 - ahead });
    });

    it('meets the wall beside the opening', () => {
      const { cast, nearWall } = walledDoor();
      expectHit(cast(at(probe, vec(1.01)), Z), { collider: nearWall, distance: 5 - ahead });
    });

    it('meets the wall from behind', () => {
      const { cast, nearWall } = walledDoor();
      expectHit(cast(at(probe, vec(0, 0, 9)), negate(Z)), { collider: nearWall, distance: 4 - 2 * depth - ahead });
    });

    it('may stop in the doorway, and go on or back from there', () => {
      const { cast, back, ball } = walledDoor();
      for (const maxDistance of [4.8, 5, 5.2]) expectMiss(cast(probe, Z, maxDistance));
      expectHit(cast(at(probe, vec(0, 0, 4.9)), Z), { collider: ball, distance: 3.1 - ahead });
      expectHit(back.cast(at(probe, vec(0, 0, 105.1)), Z), { collider: ball, distance: 2.9 - ahead });
      expectMiss(cast(at(probe, vec(0, 0, 4.9)), negate(Z)));
      expectMiss(cast(at(probe, vec(0, 0, 4.9)), X, 0.3));
    });

    it.each(seeds(1))('passes turned walls at any angle, both ways, seed %i', (seed) => {
      const random = new Random('walls', probe.kind, seed);
      for (const _ of range(40)) {
        const { world, scope } = emptyScene();
        const ends = [
          [scope, 1],
          [world.createScope('far'), -1],
        ].map(([home, behind]) => {
          const face = { scope: home, ...random.pose(200) };
          place(home, shape, toOuter(face, vec(0, 0, behind * depth)), { rotation: face.rotation });
          return { face, behind };
        });
        // Wide enough that the shape is within the opening for as long as it straddles the plane.
        openPortal(world, ends[0].face, ends[1].face, { halfWidth: 5 });
        for (const { face, behind } of ends) {
          const direction = unit({ ...random.point(random.pick([0.5, 4])), z: behind });
          const start = pose(along({ ...random.point(0.1), z: 0 }, direction, -6), random.rotation());
          const hit = queriesIn(world, face.scope).cast(
            { ...probe, ...poseToOuter(face, start) },
            rotate(face.rotation, direction),
          );
          expectMiss(hit);
        }
      }
    });
  });

  it('a ray for all hits lists neither wall', () => {
    const { castAll, ball } = walledDoor();
    const hits = castAll(RAY, vec(0.05, 0.02, 1));
    expect(hits).toHaveLength(1);
    expectHit(hits[0], { collider: ball });
  });

  it.each([
    sphereProbe(1.2),
    capsuleProbe(0.3, 0.8),
    boxProbe(1.1, 0.2, 0.2),
    at(boxProbe(0.8), ORIGIN, turn(Z, Math.PI / 4)),
  ])('a $kind too big for the opening meets the wall', (probe) => {
    const { cast, nearWall } = walledDoor();
    expectHit(cast(probe, Z), { collider: nearWall, distance: 5 - reach(probe, Z) });
  });

  it.each(VOLUMES)('a $kind passes just within the rim, and meets the wall just over it', (probe) => {
    const { cast, nearWall, ball } = walledDoor();
    expectHit(cast(at(probe, vec(0.49)), Z), { collider: ball });
    expectHit(cast(at(probe, vec(0.51)), Z), { collider: nearWall, distance: 4.5 });
  });

  it.each(seeds(1))('a closed face wins the tie with its wall, seed %i', (seed) => {
    const random = new Random('tie', seed);
    const { link, cast, castAll } = walledDoor();
    link.close();
    for (const _ of range(50)) {
      const start = random.point(3);
      const direction = along({ ...random.point(0.9), z: 5 }, start, -1);
      expectHit(cast(at(RAY, start), direction), { flags: ['Aperture'] });
      expect(castAll(at(RAY, start), direction).map((hit) => hit.collider === null)).toEqual([true]);
    }
  });
});

describe.each(VOLUMES)('a $kind in a doorway', (probe) => {
  it.each([...BLOCKS, ['cylinder', cylinder]])('slides along %s floors that run through both faces', (_, block) => {
    const { scope, far, cast } = doorScene();
    place(scope, block(9, 1, 9), vec(0, -2, 5));
    place(far, block(9, 1, 9), vec(0, -2, 105));
    placeWall(scope, 5, 6);
    placeWall(far, 104, 105);
    for (const sunk of [0, 5e-5]) expectMiss(cast(at(probe, vec(0, reach(probe, Y) - 1 - sunk)), Z));
  });

  it('meets the part of a collider that stands before the face', () => {
    const { scope, cast } = doorScene();
    const collider = place(scope, box(0.2, 1, 1), vec(0, 0, 5.5));
    expectHit(cast(probe, Z), { collider, distance: 4 });
  });

  it('ignores the flush wall of a mesh, but not the rest of that mesh', () => {
    const { far, cast } = doorScene();
    const collider = placeWall(far, 105, 109, boxMesh);
    expectHit(cast(probe, Z), { collider, distance: 8.5 });
  });
});

it.each([sphereProbe(1.5), boxProbe(1.5)])('a $kind too big for the door meets a wall on the far side', (probe) => {
  const { far, cast } = doorScene();
  const collider = placeWall(far, 104, 105);
  const direction = unit(vec(0.1, 0, 1));
  const hit = cast(probe, direction);
  expectHit(hit, { collider, distance: 3.5 / direction.z, normal: negate(Z), flags: ['ThroughPortal'] });
  expectHit(hit, { point: vec(0.35, 0, 5) });
});

it('a closed face wins the tie with its wall for a flat sweep, and for the last place in an overlap', () => {
  const { scope, link, cast, overlap } = doorScene();
  placeWall(scope, 5, 6);
  link.close();
  expectHit(cast(boxProbe(0.5, 0.5, 0), Z), { distance: 5, flags: ['Aperture'] });
  expectHit(overlap(at(sphereProbe(0.5), vec(0, 0, 4.75)), { capacity: 1 })[0], { flags: ['Aperture'] });
});

it('a ray that ends just past a portal hits the solid that it comes out in', () => {
  const { far, cast } = doorScene();
  const collider = placeWall(far, 104, 106);
  expectHit(cast(RAY, Z, 5.0005), { collider, distance: 5, flags: ['ThroughPortal', 'StartedInside'] });
});

it('a slanting sweep meets a far collider however soon after that it ends', () => {
  const { far, cast } = doorScene();
  const collider = place(far, box(0.25), vec(-3, 0, 105.26));
  const [probe, direction] = [at(sphereProbe(0.5), vec(-8, 0, 4)), vec(8, 0, 1)];
  const { distance } = cast(probe, direction);
  expectHit(cast(probe, direction, distance + 0.01), { collider, distance });
});

it.each(PROBES)('a $kind meets a large face around a smaller one in the same place', (probe) => {
  const { world, scope, cast } = doorScene();
  const portal = world.createPortal({ near: { scope, position: vec(0, 0, 5) }, halfWidth: 3, halfHeight: 3 });
  expectHit(cast(at(probe, vec(1.3)), Z), { portal, distance: 5, flags: ['Aperture'] });
  expectMiss(cast(probe, Z));
});

it.each([0, 1])(
  'a shape that starts across two doorways in a corner counts in all three scopes, target %d',
  (which) => {
    const { world, scope, cast } = emptyScene();
    const turns = [turn(Y, 0), turn(Y, Math.PI / 2)];
    const spots = [vec(0, 0, 0.3), vec(0.3, 0, 0)];
    const rooms = turns.map((rotation, index) => {
      const room = world.createScope(`room ${index}`);
      const face = { position: spots[index], rotation };
      openPortal(world, { scope, ...face }, { scope: room, ...face }, { halfWidth: 2, halfHeight: 5 });
      return room;
    });
    // Each pokes 0.2 through its face, where this scope's own contents must not count.
    const beyond = [vec(-0.2, 2, 0.45), vec(0.45, 2, -0.2)];
    for (const spot of beyond) place(scope, box(0.1), spot);
    expectMiss(cast(at(boxProbe(0.5), vec()), Y, 3));
    const collider = place(rooms[which], box(0.1), beyond[which]);
    expectHit(cast(at(boxProbe(0.5), vec()), Y, 3), { collider, distance: 1.4 });
  },
);

it('a shape that starts across a room thinner than itself counts in the room after that', () => {
  const { world, scope, cast } = emptyScene();
  const [porch, hall] = ['porch', 'hall'].map((id) => world.createScope(id));
  const size = { halfWidth: 2, halfHeight: 5 };
  openPortal(world, { scope, position: vec(0, 0, 0.1) }, { scope: porch }, size);
  openPortal(world, { scope: porch, position: vec(0, 0, 0.2) }, { scope: hall }, size);
  place(porch, box(0.05), vec(0, 1, 0.35));
  const collider = place(hall, box(0.05), vec(0, 2, 0.15));
  expectHit(cast(boxProbe(0.5), Y, 3, { maxPortals: 2 }), { collider, distance: 1.45, portalCount: 2 });
  expectHit(cast(boxProbe(0.5), Y, 3, { maxPortals: 1 }), { scope: porch, distance: 0.45 });
});
