import { describe, expect, it } from 'vitest';
import { expectColliders, expectHit } from '../support/expectations.js';
import { negate, ORIGIN, pose, turn, vec, X, Y, Z } from '../support/math.js';
import { at, boxProbe, capsuleProbe, sphereProbe } from '../support/probes.js';
import { doorScene, openPortal, place, placeWall } from '../support/scenes.js';
import { box, capsule, mesh, sphere, UNIT_SHAPES } from '../support/shapes.js';

// Each reaches 4 along x and z from a centre that is 1 before the door.
const BLASTS = [sphereProbe(4), capsuleProbe(4, 0.5), boxProbe(4)].map((probe) => at(probe, vec(0, 0, 4)));

describe.each(BLASTS)('a $kind overlap at a door', (blast) => {
  it.each(UNIT_SHAPES)('finds a $type beyond, and reports it in both spaces', (shape) => {
    const { far, link, portal, overlap } = doorScene({ farPose: pose(vec(100), turn(Y, Math.PI / 2)) });
    const collider = place(far, shape, vec(103));
    const hits = overlap(blast);
    expectColliders(hits, [collider]);
    expectHit(hits[0], { scope: far, link, portal, portalCount: 1, flags: ['ThroughPortal'], distance: 3 });
    expectHit(hits[0], { point: vec(0, 0, 7), normal: negate(Z), pointInScope: vec(102), normalInScope: negate(X) });
  });

  it('keeps all of its own scope, even behind the face', () => {
    const { scope, overlap } = doorScene();
    const own = [place(scope, sphere(0.5), vec(0, 0, 2)), place(scope, sphere(0.5), vec(0, 0, 7))];
    expectColliders(overlap(blast), own);
  });

  it('adds only what is in the shape, beyond the face and over the opening', () => {
    const { far, overlap } = doorScene();
    for (const spot of [vec(0, 0, 104), vec(1.6, 0, 106), vec(0, -1.6, 106), vec(0, 0, 108.6)])
      place(far, sphere(0.5), spot);
    const atRim = place(far, sphere(0.5), vec(1.4, 0, 106));
    expectColliders(overlap(blast), [atRim]);
  });

  it('goes by real shapes, not by their bounds', () => {
    const { far, overlap } = doorScene();
    place(far, sphere(0.5), vec(1.4, 1.4, 106));
    for (const shape of [capsule(0.1, 1.5), box(0.1, 1.5, 0.1)])
      place(far, shape, vec(1.3, 1.3, 106), { rotation: turn(Z, Math.PI / 4) });
    expectColliders(overlap(blast), []);
  });

  it('takes a mesh triangle by triangle', () => {
    const { far, overlap } = doorScene();
    const triangleAt = (x, z) => [vec(x - 0.2, -0.2, z), vec(x + 0.2, -0.2, z), vec(x, 0.2, z)];
    const decoys = [...triangleAt(1.5, 105.5), ...triangleAt(0, 120), ...triangleAt(0, 104.5)];
    place(far, mesh(decoys));
    const collider = place(far, mesh([...decoys, ...triangleAt(0, 107)]));
    const hits = overlap(blast);
    expectColliders(hits, [collider]);
    expectHit(hits[0], { triangle: 3, distance: 3 });
  });

  it('leaves out the wall that the far face is on', () => {
    const { far, overlap } = doorScene();
    placeWall(far, 104, 105);
    expectColliders(overlap(blast), []);
  });

  it.each(['open', 'close'])('ignores a face that it is behind or does not touch, after %s()', (change) => {
    const { far, link, overlap } = doorScene();
    link[change]();
    placeWall(far, 105.1, 106);
    for (const center of [vec(0, 0, 5.1), vec(5.1, 0, 4), vec(0, 0, 0.9)])
      expectColliders(overlap(at(blast, center)), []);
  });

  it('reaches through a face that its centre is beside', () => {
    const { far, overlap } = doorScene();
    const collider = place(far, sphere(0.5), vec(0.5, 0, 106));
    expectColliders(overlap(at(blast, vec(3, 0, 4))), [collider]);
  });

  it('reaches back through a far face', () => {
    const { scope, back } = doorScene();
    place(scope, sphere(0.5), vec(0, 0, 6));
    const collider = place(scope, sphere(0.5), vec(0, 0, 3));
    expectColliders(back.overlap(at(blast, vec(0, 0, 106))), [collider]);
  });

  it('reports a closed face at its nearest point', () => {
    const { scope, far, link, portal, overlap } = doorScene();
    placeWall(far, 105.1, 106);
    link.close();
    const hits = overlap(at(blast, vec(2, 0, 4)));
    expectColliders(hits, [null]);
    expectHit(hits[0], {
      flags: ['Aperture'],
      scope,
      portal,
      link,
      entity: null,
      point: vec(1, 0, 5),
      distance: Math.SQRT2,
    });
  });

  it('goes as deep as it is allowed', () => {
    const { world, far, overlap } = doorScene();
    const third = world.createScope('third');
    const { link } = openPortal(world, { scope: far, position: vec(0, 0, 106) }, { scope: third });
    const collider = place(third, sphere(0.5), vec(0, 0, 1.5));
    const onlyHit = (maxPortals) => {
      const hits = overlap(blast, { maxPortals });
      expect(hits).toHaveLength(1);
      return hits[0];
    };
    expectHit(onlyHit(0), { flags: ['Aperture', 'DepthLimit'], distance: 1 });
    expectHit(onlyHit(1), { flags: ['ThroughPortal', 'Aperture', 'DepthLimit'], distance: 2 });
    expectHit(onlyHit(2), { collider, link, portalCount: 2, distance: 3, point: vec(0, 0, 7) });
  });

  it('reports a collider once, by the shortest way to it', () => {
    const { scope, link, overlap } = doorScene();
    link.setFar({ scope, position: vec(0, 0, -1) });
    const collider = place(scope, sphere(0.5), ORIGIN);
    const hits = overlap(blast);
    expectColliders(hits, [collider]);
    expectHit(hits[0], { distance: 1.5 });
  });

  it('passes every face that it touches', () => {
    const { world, scope, far, overlap } = doorScene();
    const cellar = world.createScope('cellar');
    openPortal(world, { scope, position: vec(2, 0, 4), rotation: turn(Y, Math.PI / 2) }, { scope: cellar });
    expectColliders(overlap(blast), []);
    const colliders = [place(far, sphere(0.5), vec(0, 0, 106)), place(cellar, sphere(0.5), Z)];
    expectColliders(overlap(blast), colliders);
  });

  it('gives a short buffer the nearest of both scopes', () => {
    const { scope, far, overlap } = doorScene();
    place(scope, sphere(0.1), vec(0, 0, 1));
    place(far, sphere(0.1), vec(0, 0, 107.5));
    const nearest = [place(scope, sphere(0.1), vec(0, 0, 2)), place(far, sphere(0.1), vec(0, 0, 105.5))];
    expectColliders(overlap(blast, { capacity: 2 }), nearest);
  });
});
