// One tree per primitive, shared by its copies and built with the library's quickest split, its default.
import { DoubleSide, Ray } from 'three';
import { ANSWER, MISS, outcome } from '../../harness/probing.mjs';
import { readParts } from '../../scenes/gltf.mjs';
import { buildTree } from './library.mjs';

export const start = () => async (path) => {
  const trees = new Map();
  const placed = (await readParts(path)).map(({ mesh, matrix }) => {
    if (!trees.has(mesh)) trees.set(mesh, buildTree(mesh));
    return { tree: trees.get(mesh), matrix, inverse: matrix.clone().invert() };
  });

  const ray = new Ray();
  return ({ origin, direction, range }) => {
    let nearest = Infinity;
    for (const { tree, matrix, inverse } of placed) {
      const hit = tree.raycastFirst(ray.set(origin, direction).applyMatrix4(inverse), DoubleSide);
      if (hit) nearest = Math.min(nearest, hit.point.applyMatrix4(matrix).distanceTo(origin));
    }
    outcome[ANSWER] = nearest < range ? nearest : MISS;
  };
};
