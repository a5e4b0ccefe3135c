// Rays among many meshes: a tree of objects, over one tree for each distinct mesh.
import { DoubleSide, Mesh, MeshBasicMaterial, Raycaster } from 'three';
import { acceleratedRaycast, ObjectBVH } from 'three-mesh-bvh';
import { ANSWER, countBodies, MISS, NORMAL, outcome, POINT, recordVector } from '../../harness/probing.mjs';
import { buildTree } from './library.mjs';

export function raysAmongMeshes(colliders, options) {
  const material = new MeshBasicMaterial({ side: DoubleSide });
  const trees = new Map();
  const meshes = colliders.map(({ shape, position, rotation }) => {
    if (!trees.has(shape)) trees.set(shape, buildTree(shape, options));
    const boundsTree = trees.get(shape);
    const mesh = new Mesh(Object.assign(boundsTree.geometry, { boundsTree }), material);
    mesh.raycast = acceleratedRaycast;
    mesh.position.copy(position);
    mesh.quaternion.copy(rotation);
    mesh.updateMatrixWorld();
    return mesh;
  });
  const tree = new ObjectBVH(meshes);
  const raycaster = new Raycaster();
  const hits = [];
  const bodyOfHit = (index) => hits[index].object;
  const cast = ({ origin, direction, range }, firstHitOnly) => {
    raycaster.set(origin, direction);
    raycaster.far = range;
    raycaster.firstHitOnly = firstHitOnly;
    hits.length = 0;
    return tree.raycast(raycaster, hits);
  };
  return {
    ray: () => (probe) => {
      const [hit] = cast(probe, true);
      outcome[ANSWER] = hit ? hit.distance : MISS;
      if (!hit) return;
      recordVector(POINT, hit.point);
      recordVector(NORMAL, hit.face.normal.transformDirection(hit.object.matrixWorld));
    },
    rayAll: () => (probe) => countBodies(cast(probe, false).length, bodyOfHit),
  };
}
