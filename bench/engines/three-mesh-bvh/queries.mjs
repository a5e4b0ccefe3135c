// The library has no sweeps. Its overlaps are for one mesh, and stop at the first triangle.
import { Box3, DoubleSide, Matrix4, Quaternion, Ray, Sphere, Vector3 } from 'three';
import { ANSWER, countingNearest, MISS, NORMAL, outcome, POINT, recordVector } from '../../harness/probing.mjs';
import { raysAmongMeshes } from './instances.mjs';
import { buildTree, capsuleTest } from './library.mjs';

const OVERLAPS = {
  sphere(tree, { radius }) {
    const sphere = new Sphere();
    return ({ origin }) => tree.intersectsSphere(sphere.set(origin, radius));
  },
  capsule(tree, { radius }) {
    const touches = capsuleTest(tree, radius);
    return ({ ends }) => touches(ends[0], ends[1]);
  },
  box(tree, { halfExtents }) {
    const box = new Box3(new Vector3().sub(halfExtents), new Vector3().add(halfExtents));
    const [matrix, turn, unscaled] = [new Matrix4(), new Quaternion(), new Vector3(1, 1, 1)];
    return ({ origin, rotation }) => tree.intersectsBox(box, matrix.compose(origin, turn.copy(rotation), unscaled));
  },
};

export const start = (options) => (scene) => {
  if (scene.hasMeshes) return raysAmongMeshes(scene.colliders, options);
  const tree = buildTree(scene.colliders[0].shape, options);
  const ray = new Ray();
  const raycast = ({ origin, direction, range }) => {
    const hit = tree.raycastFirst(ray.set(origin, direction), DoubleSide, 0, range);
    outcome[ANSWER] = hit ? hit.distance : MISS;
    if (!hit) return;
    recordVector(POINT, hit.point);
    recordVector(NORMAL, hit.face.normal);
  };
  return {
    ray: () => raycast,
    rayAll: () => countingNearest(raycast),
    overlap(shape) {
      const touches = OVERLAPS[shape.type](tree, shape);
      return (probe) => {
        outcome[ANSWER] = touches(probe) ? 1 : 0;
      };
    },
  };
};
