import { createCrossings, createHit } from 'portalcast';
import { describe, expect, it } from 'vitest';
import { accuracyOf, expectHit, expectMiss, expectNear, expectSame } from '../support/expectations.js';
import { negate, ORIGIN, pose, range, turn, vec, X, Y, Z } from '../support/math.js';
import { at, boxProbe, capsuleProbe, PROBES, RAY, reach, VOLUMES } from '../support/probes.js';
import { doorScene, openPortal, place, placeWall } from '../support/scenes.js';
import { BLOCKS, box, sphere, UNIT_SHAPES, UNIT_SOLIDS } from '../support/shapes.js';

const TURNED_TO_X = pose(vec(100), turn(Y, Math.PI / 2));

/** A door that leads from z = 5 back to z = -5. */
function loopScene() {
  const scene = doorScene();
  scene.link.setFar({ scope: scene.scope, position: vec(0, 0, -5) });
  return scene;
}

describe.each(PROBES)('a $kind cast at a door', (probe) => {
  const ahead = reach(probe, Z);
  const accuracy = accuracyOf(probe);

  it.each(UNIT_SHAPES)('goes on to a $type beyond, turned with the link', (shape) => {
    const { far, link, portal, cast } = doorScene({ farPose: TURNED_TO_X });
    const collider = place(far, shape, vec(104));
    const hit = cast(probe, Z);
    expectHit(hit, { collider, entity: collider.entity, scope: far, link, portal, portalCount: 1, tick: 0 });
    expectHit(
      hit,
      { flags: ['ThroughPortal'], distance: 8 - ahead, normal: negate(Z), normalInScope: negate(X) },
      accuracy,
    );
    expectNear(hit.point.z, 8, accuracy);
    expectNear(hit.pointInScope, vec(103, hit.point.y, -hit.point.x), accuracy);
  });

  it('has only the distance that is left', () => {
    const { far, cast } = doorScene();
    placeWall(far, 108, 109);
    expectMiss(cast(probe, Z, 7.99 - ahead));
    expectHit(cast(probe, Z, 8.01 - ahead), { distance: 8 - ahead });
    expectHit(cast(probe, Z, Infinity), { distance: 8 - ahead });
  });

  it('stops at a collider before the face', () => {
    const { scope, cast } = doorScene();
    const collider = placeWall(scope, 4.9, 4.95);
    expectHit(cast(probe, Z), { collider, distance: 4.9 - ahead, flags: [], link: null, portal: null, portalCount: 0 });
  });

  it('does not test what is behind either face', () => {
    const { scope, far, cast } = doorScene();
    placeWall(scope, 5.1, 7);
    placeWall(far, 102, 104.9);
    expectMiss(cast(probe, Z));
  });

  it('writes the portals passed and the tick on a miss', () => {
    const { world, cast } = doorScene();
    const hit = createHit();
    world.step();
    expectMiss(cast(probe, Z, 100, { hit }));
    expectHit(hit, { portalCount: 1, tick: 1 });
    expectMiss(cast(probe, X, 100, { hit }));
    expectHit(hit, { portalCount: 0, tick: 1 });
  });

  it('hits a closed one where its centre meets the plane', () => {
    const { scope, far, link, portal, cast } = doorScene();
    placeWall(far, 105.1, 106);
    link.close();
    const point = vec(0.5, 0, 5);
    const hit = cast(probe, point);
    expectHit(hit, {
      flags: ['Aperture'],
      scope,
      collider: null,
      entity: null,
      link,
      portal,
      triangle: -1,
      portalCount: 0,
    });
    expectHit(
      hit,
      { distance: Math.hypot(0.5, 5), point, pointInScope: point, normal: negate(Z), normalInScope: negate(Z) },
      1e-9,
    );
    expectMiss(cast(probe, Z, 4.99));
    expectHit(cast(probe, Z, 5), { distance: 5 });
  });

  it('hits a closed one whatever its layers and filter', () => {
    const { link, cast } = doorScene();
    link.close();
    expectHit(cast(probe, Z, 100, { layers: 0, filter: () => false }), { flags: ['Aperture'] });
  });

  it('is stopped by the face after its last allowed portal', () => {
    const { world, far, link, portal, cast } = doorScene({ farPose: TURNED_TO_X });
    const second = openPortal(
      world,
      { ...TURNED_TO_X, scope: far, position: vec(103) },
      { scope: world.createScope('third') },
    );
    expectHit(cast(probe, Z, 100, { maxPortals: 0 }), { flags: ['Aperture', 'DepthLimit'], distance: 5, link, portal });
    const atSecond = {
      ...second,
      scope: far,
      distance: 8,
      portalCount: 1,
      point: vec(0, 0, 8),
      pointInScope: vec(103),
    };
    expectHit(cast(probe, Z), { ...atSecond, flags: ['ThroughPortal', 'Aperture', 'DepthLimit'], normal: negate(Z) });
    expectMiss(cast(probe, Z, 100, { maxPortals: 2 }));
    second.link.close();
    expectHit(cast(probe, Z), { ...atSecond, flags: ['ThroughPortal', 'Aperture'], normalInScope: negate(X) });
  });

  it('maps its hit back through two turned portals', () => {
    const { world, far, cast } = doorScene({ farPose: TURNED_TO_X });
    const third = world.createScope('third');
    const exit = { scope: third, position: vec(0, 50), rotation: turn(X, -Math.PI / 2) };
    const second = openPortal(world, { ...TURNED_TO_X, scope: far, position: vec(103) }, exit);
    place(third, sphere(1), vec(0, 54));
    const inScope = { pointInScope: vec(0, 53), normalInScope: negate(Y) };
    const expected = {
      ...second,
      ...inScope,
      portalCount: 2,
      distance: 11 - ahead,
      point: vec(0, 0, 11),
      normal: negate(Z),
    };
    expectHit(cast(probe, Z, 100, { maxPortals: 2 }), expected);
  });

  it('ends in a loop of portals', () => {
    const { cast } = loopScene();
    const hit = createHit();
    expectMiss(cast(probe, Z, 32, { hit, maxPortals: 8 }));
    expect(hit.portalCount).toBe(3);
    const limited = { distance: 325, portalCount: 32, flags: ['ThroughPortal', 'Aperture', 'DepthLimit'] };
    expectHit(cast(probe, Z, Infinity, { maxPortals: 32 }), limited);
  });

  it('never hits its asker, even round a loop', () => {
    const { scope, cast } = loopScene();
    const collider = place(scope, sphere(1), vec(0, 0, -2));
    expectHit(cast(probe, Z, 12), { collider, distance: 7 - ahead });
    expectMiss(cast(probe, Z, 12, { asker: collider.entity }));
  });

  it.each(BLOCKS)('meets a %s just beyond the far face as soon as it reaches it', (_, block) => {
    const { far, cast } = doorScene();
    const collider = placeWall(far, 105.2, 106, block);
    const expected = { collider, scope: far, distance: 5.2 - ahead, flags: ['ThroughPortal'], portalCount: 1 };
    expectHit(cast(probe, Z), expected, accuracy);
    expectHit(cast(probe, Z, 5.21 - ahead), expected, accuracy);
    expectMiss(cast(probe, Z, 5.19 - ahead));
  });

  describe.each(['hit', 'ignore'])("with startedInside '%s'", (startedInside) => {
    it.each(UNIT_SOLIDS)('hits a $type that it comes out in', (shape) => {
      const { far, cast } = doorScene();
      const collider = place(far, shape, vec(0, 0, 105));
      const hit = cast(probe, Z, 100, { startedInside });
      expectHit(hit, { collider, normal: negate(Z) });
      expect(hit.distance).toBeGreaterThanOrEqual(5 - ahead - accuracy);
      expect(hit.distance).toBeLessThanOrEqual(5 + accuracy);
    });
  });

  it('passes a face that it starts on', () => {
    const { far, cast } = doorScene();
    const collider = placeWall(far, 108, 109);
    expectHit(cast(at(probe, vec(0, 0, 5)), Z), { collider, distance: 3 - ahead });
  });
});

describe.each(VOLUMES)('a $kind that straddles an open face', (probe) => {
  /** A post, clear of the plane by 0.1, whose near side is at x = 0.7. */
  const placePost = (scope, z) => place(scope, box(0.05, 1, 0.1), vec(0.75, 0, z));
  const DRIFT = vec(0.5, 0, 0.1);

  /** The same cast where no portal is near, against a post 0.2 from its start along z. */
  const plainDistance = (side, direction) => {
    const { scope, cast } = doorScene();
    placePost(scope, side * 0.22);
    return cast(probe, direction).distance;
  };

  it('meets what is beyond before its centre crosses', () => {
    const { far, cast } = doorScene();
    const collider = placePost(far, 105.2);
    const direction = vec(0.5, 0, 0.02);
    expectHit(cast(at(probe, vec(0, 0, 4.98)), direction), { collider, distance: plainDistance(1, direction) });
  });

  it('meets what it left behind after its centre has crossed', () => {
    const { scope, cast } = doorScene();
    const collider = placePost(scope, 4.77);
    expectHit(cast(at(probe, vec(0, 0, 4.99)), DRIFT), { collider, scope, distance: plainDistance(-1, DRIFT) });
  });

  it.each([
    ['along the plane', X],
    ['away from the plane', vec(1, 0, -0.05)],
  ])('meets what is beyond while it moves %s', (_, direction) => {
    const { far, cast } = doorScene();
    const collider = placePost(far, 105.2);
    expectHit(cast(at(probe, vec(0, 0, 4.98)), direction), { collider, distance: plainDistance(1, direction) });
  });

  it('starts inside what it cuts beyond', () => {
    const { far, cast } = doorScene();
    const collider = placeWall(far, 105.2, 106);
    expectHit(cast(at(probe, vec(0, 0, 4.9)), Z), { collider, distance: 0, flags: ['ThroughPortal', 'StartedInside'] });
  });

  it('stays in its scope when the line of its centre misses the opening', () => {
    const { far, cast } = doorScene();
    placeWall(far, 105.2, 106);
    expectMiss(cast(at(probe, vec(1.1)), Z));
  });
});

describe('a long shape', () => {
  it.each([capsuleProbe(0.1, 0.8), boxProbe(0.1, 0.9, 0.1)])('is turned with the link: $kind', (probe) => {
    const { far, cast } = doorScene({ farPose: pose(ORIGIN, turn(Z, Math.PI / 2)) });
    place(far, box(0.1), vec(0, 0.8, 2));
    const collider = place(far, box(0.1), vec(0.7, 0, 4));
    expectHit(cast(probe, Z), { collider, distance: 8.8 });
  });
});

describe('the crossings of a ray', () => {
  const record = ({ world, scope }, maxDistance, crossings) =>
    world.queries.raycast(null, scope, vec(0.5), vec(0, 0, 2), maxDistance, createHit(), { maxPortals: 8 }, crossings);

  it.each([false, true])("are each in their own scope's space (hit: %s)", (hasTarget) => {
    const scene = doorScene({ farPose: TURNED_TO_X });
    if (hasTarget) place(scene.far, box(1), vec(104));
    const crossings = createCrossings(2);
    expect(record(scene, 100, crossings)).toBe(hasTarget);
    expectSame(crossings[0].link, scene.link);
    const expected = { distance: 5, entryPoint: vec(0.5, 0, 5), exitPoint: vec(100, 0, -0.5), exitDirection: X };
    for (const [field, value] of Object.entries(expected)) expectNear(crossings[0][field], value, 1e-9, field);
  });

  it.each([0, 2, 3])('fill a buffer of %i as far as it goes, with distances summed', (size) => {
    const crossings = createCrossings(size);
    record(loopScene(), 32, crossings);
    expect(Array.from(crossings, ({ distance }) => distance)).toEqual(range(size).map((lap) => 5 + 10 * lap));
  });
});

describe('all the hits of a ray', () => {
  it('run through the legs in order, and end with the aperture', () => {
    const { world, scope, far, castAll } = doorScene();
    const [first, second] = [place(scope, sphere(0.5), vec(0, 0, 2)), place(far, sphere(0.5), vec(0, 0, 107))];
    place(scope, sphere(0.5), vec(0, 0, 6));
    place(far, sphere(0.5), vec(0, 0, 112));
    const portal = world.createPortal({ near: { scope: far, position: vec(0, 0, 110) }, halfWidth: 1, halfHeight: 1 });
    const expected = [
      { collider: first, distance: 1.5, flags: [], portalCount: 0, link: null },
      { collider: second, distance: 6.5, flags: ['ThroughPortal'], portalCount: 1, point: vec(0, 0, 6.5) },
      { collider: null, distance: 10, flags: ['ThroughPortal', 'Aperture'], portal },
    ];
    for (const capacity of range(5)) {
      const hits = castAll(RAY, Z, 100, { capacity });
      expect(hits).toHaveLength(Math.min(capacity, 3));
      for (const [index, hit] of hits.entries()) expectHit(hit, expected[index]);
    }
  });

  it('hold a collider once for each leg that meets it', () => {
    const { scope, castAll } = loopScene();
    place(scope, sphere(1), vec(0, 0, 3));
    const hits = castAll(RAY, Z, 100, { maxPortals: 2 });
    expect(hits.map((hit) => hit.distance)).toEqual([2, 12, 22, 25].map((distance) => expect.closeTo(distance, 6)));
  });
});
