import { describe, expect, it } from 'vitest';
import { expectColliders, expectHit, expectMiss, expectSame } from '../support/expectations.js';
import { negate, ORIGIN, turn, vec, X, Y, Z } from '../support/math.js';
import { at, PROBES, RAY, rayFrom } from '../support/probes.js';
import { emptyScene, FINDERS, place } from '../support/scenes.js';
import { box, boxHull, capsule, cylinder, hull, mesh, quadMesh, sphere, UNIT_SHAPES } from '../support/shapes.js';

describe('a collider', () => {
  it("has its entity's layer unless it is given one", () => {
    const entity = emptyScene().scope.createEntity({ layer: 5 });
    const plain = entity.addCollider({ shape: sphere(1), data: 'head' });
    expectSame(plain.entity, entity);
    expect([plain.layer, plain.enabled, plain.isTrigger, plain.data]).toEqual([5, true, false, 'head']);
    expect(entity.addCollider({ shape: sphere(1), layer: 0 }).layer).toBe(0);
  });

  it("is posed in its entity's space", () => {
    const { scope, cast } = emptyScene();
    const entity = scope.createEntity({ position: vec(0, 0, 10), rotation: turn(Y, Math.PI / 2) });
    entity.addCollider({ shape: capsule(0.5, 2), position: vec(3), rotation: turn(Z, Math.PI / 2) });
    expectHit(cast(RAY, Z), { distance: 4.5 }, 1e-6);
  });

  it.each([
    [capsule(0.5, 2), 2.5],
    [cylinder(0.5, 2), 2],
  ])('of shape %j stands along y, up to %f', (shape, top) => {
    const { scope, cast } = emptyScene();
    place(scope, shape);
    expectHit(cast(rayFrom(0, 5, 0), negate(Y)), { point: vec(0, top), normal: Y }, 1e-6);
    expectHit(cast(rayFrom(5, 1.9, 0), negate(X)), { point: vec(0.5, 1.9), normal: X }, 1e-6);
  });

  it('takes hulls and meshes as typed arrays', () => {
    const { scope, castAll } = emptyScene();
    const { positions, indices } = quadMesh(1);
    place(
      scope,
      { type: 'mesh', positions: Float32Array.from(positions), indices: Uint16Array.from(indices) },
      vec(0, 0, 3),
    );
    place(scope, { type: 'hull', positions: Float64Array.from(boxHull(1).positions) }, vec(0, 0, 8));
    expect(castAll(RAY, Z).map((hit) => hit.distance)).toEqual([expect.closeTo(3, 6), expect.closeTo(7, 6)]);
  });

  it('keeps its own scale when it shares a shape', () => {
    for (const shape of UNIT_SHAPES.filter((each) => each.positions)) {
      const { scope, cast } = emptyScene();
      const small = place(scope, shape, vec(0, 0, 10), { scale: vec(1, 1, 0.5) });
      place(scope, shape, vec(5, 0, 10), { scale: vec(1, 1, -3) });
      expectHit(cast(RAY, Z), { distance: 9.5 }, 1e-6);
      small.destroy();
      expectHit(cast(rayFrom(5, 0, 0), Z), { distance: 7, normal: negate(Z) }, 1e-6);
    }
  });

  describe.each([mesh, hull])('that is a mirrored %o', (make) => {
    it.each(PROBES)('meets a $kind on the mirrored side', (probe) => {
      const { scope, cast } = emptyScene();
      place(scope, make([vec(1, -1), vec(3, -1), vec(2, 1)]), ORIGIN, { scale: vec(-1, 1, 1) });
      expectHit(cast(at(probe, vec(-2, 0, 5)), negate(Z)), { distance: probe === RAY ? 5 : 4.5, normal: Z });
      expectMiss(cast(at(probe, vec(2, 0, 5)), negate(Z)));
    });
  });

  it('is seen when added and when moved, with no step', () => {
    const { scope, cast } = emptyScene();
    expectMiss(cast(rayFrom(0, 5, 0), negate(Y)));
    const { entity } = place(scope, box(1));
    expectHit(cast(rayFrom(0, 5, 0), negate(Y)), { distance: 4 }, 1e-6);
    entity.moveTo(vec(7));
    expectHit(cast(rayFrom(7, 5, 0), negate(Y)), { distance: 4 }, 1e-6);
  });
});

describe.each(FINDERS)('%s sees at once', (_, find) => {
  describe.each(['resting', 'moving'])('on a %s entity', (state) => {
    function sceneWith(shape) {
      const scene = emptyScene();
      const collider = place(scene.scope, shape, state === 'moving' ? X : ORIGIN);
      scene.world.step();
      if (state === 'moving') collider.entity.moveTo(ORIGIN);
      find(scene, ORIGIN);
      return { ...scene, collider };
    }

    it.each(UNIT_SHAPES)('a $type switched off, on, and destroyed', (shape) => {
      const { collider, ...scene } = sceneWith(shape);
      collider.enabled = false;
      expectColliders(find(scene, ORIGIN), []);
      collider.enabled = true;
      expectColliders(find(scene, ORIGIN), [collider]);
      collider.destroy();
      collider.destroy();
      expectColliders(find(scene, ORIGIN), []);
      expect(collider.entity.colliders).toHaveLength(0);
    });

    it('a shape that grows and shrinks', () => {
      const { collider, ...scene } = sceneWith(sphere(1));
      collider.setShape(box(30, 1, 1));
      expectColliders(find(scene, vec(25)), [collider]);
      collider.setShape(sphere(1));
      expectColliders(find(scene, vec(25)), []);
    });

    it('a new layer', () => {
      const { collider, ...scene } = sceneWith(sphere(1));
      collider.layer = 9;
      expectColliders(find(scene, ORIGIN, { layers: 1 }), []);
      expectColliders(find(scene, ORIGIN, { layers: 1 << 9 }), [collider]);
    });

    it('a second collider far from the first', () => {
      const { collider, ...scene } = sceneWith(sphere(1));
      const second = collider.entity.addCollider({ shape: sphere(1), position: vec(40) });
      expectColliders(find(scene, vec(40)), [second]);
    });
  });
});
